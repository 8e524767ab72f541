#include <utf8proc.h>

#include <algorithm>

#include "model/schema/types/pattern_syntax.hpp"

namespace xmlmap {
namespace {

constexpr char32_t past_unicode = 0x110000;

/// The characters whose general category is not that of the one before.
const std::vector<char32_t>& category_borders() {
  static const std::vector<char32_t> borders = [] {
    std::vector<char32_t> found;
    int before = -1;
    for (char32_t c = 0; c < past_unicode; ++c) {
      const int category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
      if (category != before) found.push_back(c);
      before = category;
    }
    return found;
  }();
  return borders;
}

/// Adds each character at which the answer of `holds` may change.
void add_borders(const CharacterClass& characters, std::vector<char32_t>& borders, bool& has_categories) {
  for (const CharacterClass::Part& part : characters.parts) {
    for (const CharacterRange range : part.ranges) borders.insert(borders.end(), {range.first, range.last + 1});
    has_categories |= part.categories != 0;
  }
  for (const CharacterClass& inner : characters.subtracted) add_borders(inner, borders, has_categories);
}

}  // namespace

bool CharacterClass::holds(char32_t c) const {
  const auto part_holds = [c](const Part& part) {
    const bool is_listed =
        (part.categories != 0 && (part.categories >> utf8proc_category(static_cast<utf8proc_int32_t>(c)) & 1) != 0) ||
        std::ranges::any_of(part.ranges, [c](CharacterRange range) { return range.holds(c); });
    return is_listed != part.negated;
  };
  return std::ranges::any_of(parts, part_holds) != negated && (subtracted.empty() || !subtracted.front().holds(c));
}

std::vector<CharacterRange> CharacterClass::ranges() const {
  std::vector<char32_t> borders = {0, past_unicode};
  bool has_categories = false;
  add_borders(*this, borders, has_categories);
  if (has_categories) borders.insert(borders.end(), category_borders().begin(), category_borders().end());
  std::ranges::sort(borders);
  borders.erase(std::unique(borders.begin(), borders.end()), borders.end());

  std::vector<CharacterRange> held;
  for (std::size_t index = 0; borders[index] < past_unicode; ++index) {
    if (!holds(borders[index])) continue;
    if (held.empty() || held.back().last + 1 != borders[index]) held.push_back({.first = borders[index]});
    held.back().last = borders[index + 1] - 1;
  }
  return held;
}

}  // namespace xmlmap
