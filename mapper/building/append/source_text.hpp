#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/xml/events.hpp"

namespace xmlmap::building {

/// The bytes around the tag that a reader is at, for what its events do not say.
class SourceText {
 public:
  /// Before the events of each piece.
  void move_to(std::string_view piece, std::uint64_t offset);
  /// After them, while the piece still lasts.
  void leave();

  /// The line break and indentation just before `offset`; empty if other things stand between them and it.
  [[nodiscard]] std::string_view margin_before(std::uint64_t offset) const;

  struct AttributeExtent {
    std::uint64_t begin = 0;  ///< of the space before it
    std::uint64_t quote = 0;
    std::uint64_t end = 0;
  };
  /// Nothing for an attribute that only the DTD supplies.
  [[nodiscard]] std::optional<AttributeExtent> find_attribute(XmlPosition::Extent tag, std::string_view name) const;
  [[nodiscard]] std::uint64_t end_of_tag(std::uint64_t begin) const;
  [[nodiscard]] bool is_empty_tag(XmlPosition::Extent tag) const { return piece_[tag.end - offset_ - 2] == '/'; }

 private:
  std::string_view piece_;
  std::uint64_t offset_ = 0;
  std::string margin_before_piece_;
};

}  // namespace xmlmap::building
