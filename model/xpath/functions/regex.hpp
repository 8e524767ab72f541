#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>

namespace xmlmap::xpath {

/// A regular expression of XPath: one of XML Schema, with anchors, groups, reluctant repeats and flags. One thread.
///
/// RE2 runs it, in linear time. ICU runs one that RE2 cannot, such as one with a back-reference, within a limit.
class Regex {
 public:
  /// These throw `XPathError`.
  [[nodiscard]] static std::unique_ptr<Regex> compile(std::string_view pattern, std::string_view flags);
  /// It is quicker than `compile`.
  static void check(std::string_view pattern, std::string_view flags);

  virtual ~Regex() = default;

  /// Looks for the first match at or after the byte `from`. Fills `groups` with the whole match and then the groups.
  virtual bool find(std::string_view text, std::size_t from, std::span<std::string_view> groups) = 0;

  std::size_t group_count = 0;
  bool matches_empty_text = false;
};

}  // namespace xmlmap::xpath
