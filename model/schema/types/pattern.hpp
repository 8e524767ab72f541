#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "model/schema/types/pattern_syntax.hpp"

namespace re2 {
class RE2;
}

namespace xmlmap {

/// Regular expressions of XML Schema, one of which a text must match as a whole. Threads may share it.
///
/// Most values match when each repeat takes all that it can, and a walk that never goes back proves that. RE2 decides
/// the others, in linear time; it is set up only when the first of them comes.
class Pattern {
 public:
  /// Throws `WrongFacet`.
  explicit Pattern(std::span<const std::string> alternatives);
  ~Pattern();

  [[nodiscard]] bool matches(std::string_view text) const {
    return (text.size() <= longest_greedy_ && matches_greedily(text)) || matches_exactly(text);
  }
  /// The two halves of `matches`. The first may miss a match, but never finds a wrong one.
  [[nodiscard]] bool matches_greedily(std::string_view text) const;
  [[nodiscard]] bool matches_exactly(std::string_view text) const;

  /// As the schema spells it.
  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string text_;
  PatternNode root_{.kind = PatternNode::Kind::choice};
  std::size_t longest_greedy_ = 0;
  mutable std::once_flag compiling_;
  mutable std::unique_ptr<re2::RE2> compiled_;
};

}  // namespace xmlmap
