#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "io/text/words.hpp"
#include "model/layout.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// True if the padded `text` is ASCII with no byte up to CR, so that its size is its width and it ends no line.
[[nodiscard]] inline bool is_plain_ascii(std::string_view text) {
  return !words::any(text, [](std::uint64_t word) { return word | (word - words::repeated('\r' + 1)); });
}

/// Measures UTF-8 in characters, or in the bytes of the file's encoding. Immutable.
class Ruler {
 public:
  explicit Ruler(const TextFormat& text);

  struct Reach {
    std::size_t bytes = 0;
    std::size_t width = 0;  ///< less than asked for if the text ends, more if the last character goes past it
  };
  /// The start of `text` that fills `width`.
  [[nodiscard]] Reach reach(std::string_view text, std::size_t width) const;
  [[nodiscard]] std::size_t width(std::string_view text) const { return reach(text, SIZE_MAX).width; }

 private:
  bool in_bytes_;
  std::vector<std::uint8_t> encoded_sizes_;  ///< by code point; empty for UTF-8
};

/// The value in a field that is not blank, and whose pad is not a blank; null if there is only padding.
[[nodiscard]] Cell without_filling(std::string_view field, const FixedWidth& fixed, const Type& type, Arena& arena);

/// The value in a padded field, without its padding; null if it is blank.
[[nodiscard]] inline Cell without_padding(std::string_view field, const FixedWidth& fixed, const Type& type,
                                          Arena& arena) {
  const bool is_left = fixed.align == FixedWidth::Align::left;
  const std::string_view value = is_left ? words::without_trailing(field, ' ') : words::without_leading(field, ' ');
  if (value.empty()) return {};
  return fixed.pad == ' ' ? Cell::padded(value) : without_filling(field, fixed, type, arena);
}

/// With two implied decimals, "1050" stands for 10.50. Unset if `digits` are not a whole number.
[[nodiscard]] std::optional<Cell> with_decimal_point(std::string_view digits, int places, Arena& arena);
/// The reverse. Unset if a digit other than 0 would be lost.
[[nodiscard]] std::optional<Cell> without_decimal_point(std::string_view number, int places, Arena& arena);

/// Zeros in a date are digits and not padding, and a date of zeros is null.
[[nodiscard]] inline bool is_zero_filled_date(const FixedWidth& fixed, const Type& type) {
  return fixed.pad == '0' && type.is_temporal();
}

}  // namespace xmlmap
