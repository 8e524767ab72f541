#include "mapper/inference/extend/yaml_editor.hpp"

#include <algorithm>

namespace xmlmap::inference {

YamlEditor::YamlEditor(std::string_view text) {
  while (!text.empty()) {
    lines_.emplace_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines_.back().size());
  }
}

std::optional<YamlEditor::BlockMap> YamlEditor::block_of(const YamlEntry& entry) const {
  const Yaml& map = entry.value;
  if (map.entries.empty() || map.entries.front().place.line <= entry.place.line) return std::nullopt;
  for (std::size_t line = entry.place.line; line < map.entries.front().place.line; ++line) {
    const std::string_view text = lines_[line - 1];
    if (text.substr(0, text.find('#')).find_first_of("{&") != std::string_view::npos) return std::nullopt;
  }
  BlockMap block{map.entries.front().place.column - 1, map.entries.back().place.line};
  if (lines_[map.entries.front().place.line - 1].find_first_not_of(' ') != block.indent) return std::nullopt;
  for (std::size_t next = block.last_line; next < lines_.size(); ++next) {
    const std::size_t start = lines_[next].find_first_not_of(" \t\r\n");
    if (start == std::string_view::npos || (lines_[next][start] == '#' && start <= block.indent)) continue;
    if (start < block.indent) break;
    block.last_line = next + 1;
  }
  return block;
}

void YamlEditor::append(const BlockMap& block, std::string lines) { additions_.emplace_back(block, std::move(lines)); }

bool YamlEditor::starts_with(const Place& place, std::string_view text) const {
  const std::string& line = lines_[place.line - 1];
  return place.column <= line.size() && line.compare(place.column - 1, text.size(), text) == 0;
}

bool YamlEditor::prepend_in_braces(const Yaml& map, std::string_view lines) {
  if (!map.is_map() || !starts_with(map.place, "{")) return false;
  std::string& keys = insertions_[{map.place.line - 1, map.place.column}];
  for (const char c : lines) keys += c == '\n' ? ", " : std::string{c};
  return true;
}

bool YamlEditor::surround(const Yaml& scalar, const std::string& before, const std::string& after) {
  if (!scalar.is_scalar() || !starts_with(scalar.place, scalar.text)) return false;
  insertions_[{scalar.place.line - 1, scalar.place.column - 1}] = before;
  insertions_[{scalar.place.line - 1, scalar.place.column - 1 + scalar.text.size()}] = after;
  return true;
}

bool YamlEditor::add_to_list(const Yaml& list, const std::string& item) {
  const Yaml& last = list.items.empty() ? list : list.items.back();
  const std::string& line = lines_[last.place.line - 1];
  const std::size_t start = last.place.column - 1;
  const std::string quote = line.find_first_of("\"'", start) == start ? line.substr(start, 1) : "";
  const std::string spelt = quote + last.text + quote;
  if (!starts_with(last.place, spelt) || (item + last.text).find_first_of("\"\\\t\r\n") != std::string::npos)
    return false;
  const std::string quoted = '"' + item + '"';
  if (!list.items.empty() && !starts_with(list.place, "[")) {
    const std::size_t indent = line.find_first_not_of(' ');
    append({indent, last.place.line}, std::string(indent, ' ') + "- " + quoted + '\n');
    return true;
  }
  // In brackets, a comma would end a plain scalar.
  const std::string new_quote = list.items.empty() && quote.empty() ? "\"" : "";
  if (list.items.empty()) insertions_[{last.place.line - 1, start}] = '[' + new_quote;
  insertions_[{last.place.line - 1, start + spelt.size()}] =
      new_quote + ", " + quoted + (list.items.empty() ? "]" : "");
  return true;
}

std::string YamlEditor::text() const {
  std::vector<std::string> lines = lines_;
  for (auto last = insertions_.rbegin(); last != insertions_.rend(); ++last) {
    lines[last->first.first].insert(last->first.second, last->second);
  }
  auto additions = additions_;
  std::ranges::stable_sort(additions, {},
                           [](const auto& one) { return std::pair(one.first.last_line, ~one.first.indent); });
  const std::string_view line_end = lines_.front().ends_with("\r\n") ? "\r\n" : "\n";
  std::string text;
  auto next = additions.begin();
  for (std::size_t line = 0; line <= lines_.size(); ++line) {
    if (line > 0) text += lines[line - 1];
    for (; next != additions.end() && next->first.last_line == line; ++next) {
      if (!text.empty() && !text.ends_with('\n')) text += line_end;
      for (const char& c : next->second) text += c == '\n' ? line_end : std::string_view(&c, 1);
    }
  }
  return text;
}

}  // namespace xmlmap::inference
