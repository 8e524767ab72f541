#include "io/xml/characters.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace xmlmap {
namespace {

struct CharacterRange {
  char32_t first;
  char32_t last;
};

constexpr CharacterRange name_starts[] = {{'a', 'z'},       {'A', 'Z'},       {'_', '_'},       {':', ':'},
                                          {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x2FF},    {0x370, 0x37D},
                                          {0x37F, 0x1FFF},  {0x200C, 0x200D}, {0x2070, 0x218F}, {0x2C00, 0x2FEF},
                                          {0x3001, 0xD7FF}, {0xF900, 0xFDCF}, {0xFDF0, 0xFFFD}, {0x10000, 0xEFFFF}};
constexpr CharacterRange name_followers[] = {{'0', '9'}, {'-', '.'}, {0xB7, 0xB7}, {0x300, 0x36F}, {0x203F, 0x2040}};

constexpr bool is_name_character(char32_t c, bool first) {
  const auto holds = [c](CharacterRange range) { return c >= range.first && c <= range.last; };
  return std::ranges::any_of(name_starts, holds) || (!first && std::ranges::any_of(name_followers, holds));
}

constexpr auto ascii_in_names = [] {
  std::array<bool, 128> table{};
  for (char32_t c = 0; c < table.size(); ++c) table[c] = is_name_character(c, false);
  return table;
}();

char32_t code_point_of(std::string_view character) {
  char32_t code = static_cast<unsigned char>(character[0]) & (character.size() == 1 ? 0x7F : 0x7F >> character.size());
  for (const char byte : character.substr(1)) code = code << 6 | (byte & 0x3F);
  return code;
}

}  // namespace

std::string_view leading_character(std::string_view text) {
  return text.substr(0, std::max(std::countl_one(static_cast<unsigned char>(text[0])), 1));
}

std::string_view leading_name(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const auto byte = static_cast<unsigned char>(text[size]);
    if (size > 0 && byte < ascii_in_names.size()) {
      if (!ascii_in_names[byte]) break;
      ++size;
    } else {
      const std::string_view character = leading_character(text.substr(size));
      if (!is_name_character(code_point_of(character), size == 0)) break;
      size += character.size();
    }
  }
  return text.substr(0, size);
}

std::size_t copy_with_unix_newlines(std::string_view text, char* out) {
  std::size_t size = 0;
  for (std::size_t stop = 0; (stop = text.find('\r')) != std::string_view::npos;) {
    size += text.copy(out + size, stop);
    text.remove_prefix(stop + 1);
    if (!text.starts_with('\n')) out[size++] = '\n';
  }
  return size + text.copy(out + size, text.size());
}

}  // namespace xmlmap
