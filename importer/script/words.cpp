#include "importer/script/words.hpp"

#include <boost/algorithm/string/join.hpp>

#include <algorithm>
#include <cctype>

#include "model/support/nearest.hpp"

namespace xmlmap::importing {

std::string stripped(std::string_view text) { return std::string(without_outer_space(text)); }

std::vector<std::string> parts_of(std::string_view text, std::string_view separator) {
  std::vector<std::string> parts;
  for (std::size_t at = 0; !separator.empty() && (at = text.find(separator)) != std::string_view::npos;) {
    parts.emplace_back(text.substr(0, at));
    text.remove_prefix(at + separator.size());
  }
  parts.emplace_back(text);
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return boost::join(parts, separator);
}

std::string on_one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
  return text;
}

bool is_word_character(char character) {
  return character == '_' || std::isalnum(static_cast<unsigned char>(character)) != 0;
}

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_word_character(text[at - 1])) && (end == text.size() || !is_word_character(text[end]))) {
      return true;
    }
  }
  return false;
}

std::string identifier(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::string name(text.substr(0, longest));
  std::ranges::replace_if(
      name, [](char character) { return !is_word_character(character); }, '_');
  return name.empty() || name == "_" || (name[0] >= '0' && name[0] <= '9') ? 'c' + name : name;
}

std::string Names::fresh(std::string_view wish) {
  constexpr std::string_view reserved =
      "and or not is in like ilike between case when then else end null true false cast interval escape as distinct "
      "from now work_folder";
  std::string stem = identifier(wish);
  if (stem.starts_with("context_")) stem.insert(0, "the_");
  if (has_word(reserved, lower_case(stem))) stem += '_';
  std::string name = stem;
  for (int count = 2; !in_lower_case_.insert(lower_case(name)).second; ++count)
    name = stem + '_' + std::to_string(count);
  given_.insert(name);
  return name;
}

void Names::reserve(const std::string& name) {
  given_.insert(name);
  in_lower_case_.insert(lower_case(name));
}

std::string Names::fresh_table(std::string_view wish) {
  std::string name = fresh(wish);
  while (!in_lower_case_.insert(lower_case(name) + "_row").second) name = fresh(wish);
  given_.insert(name + "_row");
  return name;
}

}  // namespace xmlmap::importing
