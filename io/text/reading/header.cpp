#include "io/text/reading/header.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <memory>
#include <unordered_map>
#include <utility>

#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// Equal for headings that differ only in case, outer blanks, kinds of space, or a space for `_`.
std::string heading_key(const std::string& heading) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_CASEFOLD | UTF8PROC_COMPAT | UTF8PROC_COMPOSE |
                                                      UTF8PROC_IGNORE | UTF8PROC_STRIPCC);
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(heading.c_str()),
                                 static_cast<utf8proc_ssize_t>(heading.size()), &mapped, options);
  const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
  std::string key = size < 0 ? heading : std::string(reinterpret_cast<const char*>(mapped), size);
  key.erase(key.find_last_not_of(' ') + 1);
  key.erase(0, key.find_first_not_of(' '));
  std::ranges::replace(key, ' ', '_');
  return key;
}

std::string quoted_list(std::span<const std::string> names) {
  constexpr std::size_t most_shown = 12;
  std::vector<std::string> quoted(names.size());
  std::ranges::transform(names, quoted.begin(), in_quotes);
  return some_of(quoted, most_shown);
}

std::vector<std::string> unused_headings(const HeaderMatch& match) {
  std::vector<bool> used(match.headings.size());
  for (const auto& position : match.positions) {
    if (position) used[*position] = true;
  }
  std::vector<std::string> unused;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i] && !match.headings[i].empty()) unused.push_back(match.headings[i]);
  }
  return unused;
}

/// Two columns such as "unit price" and "unit_price" need a heading each.
void settle_shared_headings(HeaderMatch& match, std::span<const ColumnLayout> columns) {
  std::vector<std::optional<std::size_t>> takers(match.headings.size());
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::optional<std::size_t> position = match.positions[column];
    if (!position) continue;
    std::optional<std::size_t>& taker = takers[*position];
    const bool takes_it = !taker || columns[column].name == match.headings[*position];
    const std::optional<std::size_t> loser = takes_it ? std::exchange(taker, column) : column;
    if (!loser) continue;
    match.positions[*loser].reset();
    --match.found;
    if (!columns[*loser].optional) match.missing.push_back(columns[*loser].name);
  }
}

/// True if one letter is added, left out or changed, or two change places. A digit makes another name, as in phone2.
bool is_typo_of(std::string_view name, std::string_view heading) {
  const std::size_t same_start = std::ranges::mismatch(name, heading).in1 - name.begin();
  name.remove_prefix(same_start);
  heading.remove_prefix(same_start);
  for (; !name.empty() && heading.ends_with(name.back()); name.remove_suffix(1)) heading.remove_suffix(1);
  const auto has_digit = [](std::string_view text) { return text.find_first_of("0123456789") != std::string::npos; };
  const bool is_swap = name.size() == 2 && std::ranges::is_permutation(name, heading);
  return (is_swap || (name.size() <= 1 && heading.size() <= 1)) && !has_digit(name) && !has_digit(heading);
}

/// A column that may be absent is missing all the same if its heading is only misspelt, or its values would be lost.
void find_misspelt_columns(HeaderMatch& match, std::span<const ColumnLayout> columns) {
  constexpr std::size_t shortest_name = 5;
  std::vector<std::string> unused = unused_headings(match);
  std::ranges::transform(unused, unused.begin(), heading_key);
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const std::string& name = columns[column].name;
    if (match.positions[column] || columns[column].generated || name.size() < shortest_name) continue;
    if (std::ranges::any_of(unused, std::bind_front(is_typo_of, heading_key(name)))) match.missing.push_back(name);
  }
}

std::string missing_column_hint(const HeaderMatch& match) {
  const std::vector<std::string> unused = unused_headings(match);
  for (const std::string& name : match.missing) {
    if (const auto near = nearest_word(name, unused)) {
      return fmt::format("if {0} is meant, rename it, or list it in the table's columns as {{name: {0}, from: {1}}}",
                         in_quotes(*near), name);
    }
  }
  if (match.found > 0) return "add what is missing, give it a $default, or list the table's columns without it";
  return fmt::format(
      "no line among the first {} names the columns; for other headings give the table `rename: {{COLUMN: HEADING}}`, "
      "for another separator state text.delimiter, and for a file with no header text.header: false",
      header_search_lines);
}

}  // namespace

HeaderMatch match_header(std::span<const ColumnLayout> columns, std::vector<std::string> headings) {
  HeaderMatch match{.headings = std::move(headings)};
  std::unordered_map<std::string, std::vector<std::size_t>> places;
  for (std::size_t i = 0; i < match.headings.size(); ++i) places[heading_key(match.headings[i])].push_back(i);

  for (const ColumnLayout& column : columns) {
    std::optional<std::size_t>& position = match.positions.emplace_back();
    if (column.name == "_") continue;
    std::vector<std::size_t> fitting = places[heading_key(column.name)];
    const auto is_exact = [&](std::size_t i) { return match.headings[i] == column.name; };
    if (std::ranges::any_of(fitting, is_exact)) std::erase_if(fitting, std::not_fn(is_exact));
    if (fitting.empty()) {
      if (!column.optional) match.missing.push_back(column.name);
      continue;
    }
    if (fitting.size() > 1) match.twice.push_back(column.name);
    position = fitting.front();
    ++match.found;
  }
  settle_shared_headings(match, columns);
  if (match.is_header()) find_misspelt_columns(match, columns);
  return match;
}

void HeaderMatch::check(const Place& place) const {
  if (!is_header()) {
    std::string cause = missing.empty()
                            ? "found none of the table's columns"
                            : fmt::format("missing column{} {}", missing.size() > 1 ? "s" : "", quoted_list(missing));
    if (!headings.empty()) cause += "; the headings are " + quoted_list(headings);
    throw Error(ErrorCode::data, place, cause, missing_column_hint(*this));
  }
  if (!twice.empty()) {
    throw Error(ErrorCode::data, place, "more than one heading fits the column " + quoted_list(twice),
                "rename or remove the one that is not meant");
  }
}

std::optional<std::string> HeaderMatch::note(const std::string& source) const {
  const std::vector<std::string> unused = unused_headings(*this);
  if (unused.empty()) return std::nullopt;
  return fmt::format("{}: passed over the column{} {}", source, unused.size() > 1 ? "s" : "", quoted_list(unused));
}

}  // namespace xmlmap
