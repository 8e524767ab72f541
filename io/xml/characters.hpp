#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "model/support/xml_names.hpp"

// The character classes of XML 1.0, fifth edition.

namespace xmlmap {

[[nodiscard]] constexpr bool is_xml_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

[[nodiscard]] constexpr bool is_blank(std::string_view text) {
  for (const char c : text) {
    if (!is_xml_space(c)) return false;
  }
  return true;
}

/// `is_blank` for padded text with no forbidden characters, in which any byte up to the space is white space.
[[nodiscard]] inline bool is_blank_padded(std::string_view text) {
  for (std::size_t at = 0; at < text.size(); at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data() + at, sizeof word);
    const std::uint64_t above_space = ((word + 0x5F5F'5F5F'5F5F'5F5F) | word) & 0x8080'8080'8080'8080;
    if (above_space != 0) return at + std::countr_zero(above_space) / 8 >= text.size();
  }
  return true;
}

[[nodiscard]] constexpr bool is_xml_character(char32_t c) {
  if (c < 0x20) return c == '\t' || c == '\n' || c == '\r';
  return c < 0xD800 || (c >= 0xE000 && c < 0xFFFE) || (c >= 0x10000 && c <= 0x10FFFF);
}

/// Turns CR LF and a lone CR into LF. Returns how many bytes it wrote to `out`, at most the size of `text`.
std::size_t copy_with_unix_newlines(std::string_view text, char* out);

}  // namespace xmlmap
