#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <string_view>

// The characters of names in XML 1.0, fifth edition. All text here is valid UTF-8.

namespace xmlmap {

struct CharacterRange {
  char32_t first;
  char32_t last;

  [[nodiscard]] constexpr bool holds(char32_t c) const { return c >= first && c <= last; }
};

inline constexpr CharacterRange name_starts[] = {
    {'a', 'z'},       {'A', 'Z'},       {'_', '_'},       {':', ':'},        {0xC0, 0xD6},     {0xD8, 0xF6},
    {0xF8, 0x2FF},    {0x370, 0x37D},   {0x37F, 0x1FFF},  {0x200C, 0x200D},  {0x2070, 0x218F}, {0x2C00, 0x2FEF},
    {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
/// What a name may hold besides, after its first character.
inline constexpr CharacterRange name_followers[] = {
    {'0', '9'}, {'-', '.'}, {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}};

/// The first character of a text that is not empty.
[[nodiscard]] inline std::string_view leading_character(std::string_view text) {
  return text.substr(0, std::max(std::countl_one(static_cast<unsigned char>(text[0])), 1));
}

[[nodiscard]] inline char32_t code_point_of(std::string_view character) {
  char32_t code = static_cast<unsigned char>(character[0]) & (character.size() == 1 ? 0x7F : 0x7F >> character.size());
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3F);
  return code;
}

/// The name that `text` starts with, colons included; empty if there is none.
[[nodiscard]] std::string_view leading_name(std::string_view text);
/// The same for a name token, which may start with any character of a name.
[[nodiscard]] std::string_view leading_name_token(std::string_view text);

}  // namespace xmlmap
