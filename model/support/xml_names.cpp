#include "model/support/xml_names.hpp"

namespace xmlmap {
namespace {

constexpr bool is_name_character(char32_t c, bool first) {
  const auto holds = [c](CharacterRange range) { return range.holds(c); };
  return std::ranges::any_of(name_starts, holds) || (!first && std::ranges::any_of(name_followers, holds));
}

constexpr auto ascii_in_names = [] {
  std::array<bool, 128> table{};
  for (char32_t c = 0; c < table.size(); ++c) table[c] = is_name_character(c, false);
  return table;
}();

}  // namespace

std::string_view leading_name_token(std::string_view text) {
  std::size_t size = 0;
  while (size < text.size()) {
    const auto byte = static_cast<unsigned char>(text[size]);
    if (byte < ascii_in_names.size()) {
      if (!ascii_in_names[byte]) break;
      ++size;
    } else {
      const std::string_view character = leading_character(text.substr(size));
      if (!is_name_character(code_point_of(character), false)) break;
      size += character.size();
    }
  }
  return text.substr(0, size);
}

std::string_view leading_name(std::string_view text) {
  const bool starts_well = !text.empty() && is_name_character(code_point_of(leading_character(text)), true);
  return starts_well ? leading_name_token(text) : text.substr(0, 0);
}

}  // namespace xmlmap
