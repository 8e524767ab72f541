#pragma once

#include <cstddef>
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

[[nodiscard]] constexpr bool is_xml_character(char32_t c) {
  if (c < 0x20) return c == '\t' || c == '\n' || c == '\r';
  return c < 0xD800 || (c >= 0xE000 && c < 0xFFFE) || (c >= 0x10000 && c <= 0x10FFFF);
}

/// Turns CR LF and a lone CR into LF. Returns how many bytes it wrote to `out`, at most the size of `text`.
std::size_t copy_with_unix_newlines(std::string_view text, char* out);

}  // namespace xmlmap
