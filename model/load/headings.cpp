#include "model/load/headings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/folded_tables.hpp"
#include "model/names.hpp"
#include "model/support/nearest.hpp"
#include "model/support/utf8.hpp"

namespace xmlmap {
namespace {

std::vector<std::string> headings_of(const TableLayout& layout) {
  std::vector<std::string> headings;
  for (const ColumnLayout& column : layout.columns) headings.push_back(column.name);
  return headings;
}

void require_column(const TableLayout& layout, const std::string& name, const Place& place) {
  const std::vector<std::string> headings = headings_of(layout);
  if (std::ranges::count(headings, name) > 0) return;
  fail_at(place, fmt::format("{} has no column {}", layout.name, in_quotes(name)), suggestion(name, headings));
}

void find_renamed_columns(Mapping& mapping, TableId id) {
  const ColumnNames names(mapping, id, Direction::flatten);
  for (auto& [renamed, column, place] : mapping.tables[id].renamed) {
    if (!names.find(column, place) && names.find(renamed.name, place)) std::swap(column, renamed.name);
    if (!names.find(column, place)) {
      fail_at(place, fmt::format("{} has no column {}", mapping.tables[id].name, in_quotes(column)),
              suggestion(column, names.all()));
    }
    if (renamed.name.empty() || renamed.name == "_") fail_at(place, column + " needs a heading");
  }
  // A database has every default column.
  const TableLayout layout = table_shapes(mapping, {&id, 1}, Direction::flatten, Medium::database).front().layout;
  for (const ListedColumn& renamed : mapping.tables[id].renamed) {
    if (std::ranges::count(layout.columns, renamed.layout.name, &ColumnLayout::name) > 0) continue;
    fail_at(renamed.place, fmt::format("{} is not among the columns of {}", renamed.from, layout.name),
            "to take it from a loop further out, list the table's columns");
  }
}

void check_place_of_folded(const Mapping& mapping, TableId id) {
  const Table& table = mapping.tables[id];
  const auto refuse = [&](std::string_view cause) {
    fail_at(table.place, fmt::format("{} repeats within the rows of its parent, so {}", table.name, cause));
  };
  const ScopeId loop = table.loops.front();
  if (!mapping.enclosing_loop(loop) || mapping.scopes[loop].table != id) refuse("it must be a loop inside another");
  if (mapping.has_record_codes()) refuse("it needs a file with a header, and not one with record codes");
  const auto is_inside = [&](const Table& other) { return mapping.enclosing_loop(other.loops.front()) == loop; };
  if (mapping.scopes[loop].enclosing_row || std::ranges::any_of(mapping.tables, is_inside)) {
    refuse("it can have no loop inside it");
  }
}

void check_folded_columns(const Mapping& mapping, const std::vector<TableId>& tables) {
  const std::vector<TableShape> shapes = table_shapes(mapping, tables, Direction::flatten, Medium::files);
  const TableLayout& parent = shapes.front().layout;
  std::set<std::string> taken;
  for (const std::string& heading : headings_of(parent)) taken.insert(lower_case(heading));
  for (const TableShape& shape : std::span(shapes).subspan(1)) {
    const TableLayout& layout = shape.layout;
    const Place& place = mapping.tables[shape.table].place;
    if (std::ranges::any_of(parent.columns, [](const ColumnLayout& column) { return column.fixed.has_value(); })) {
      fail_at(place, fmt::format("{} is fixed width, so it has no headings for {}", parent.name, layout.name));
    }
    if (!layout.folded->after.empty()) require_column(parent, layout.folded->after, place);
    for (const auto& [column, heading] : layout.folded->headings) require_column(layout, column, place);
    if (!layout.folded->list.empty() && layout.columns.size() != 1) {
      fail_at(place,
              fmt::format("an item of a list is one value, but {} has {}", layout.name,
                          counted(layout.columns.size(), "column")),
              "use numbered headings, with repeat.times");
    }
    for (const ColumnLayout& column : folded_columns(layout)) {
      if (taken.insert(lower_case(column.name)).second) continue;
      fail_at(place, fmt::format("{} would have two columns named {}", parent.name, column.name),
              "state other headings in repeat");
    }
  }
}

}  // namespace

FoldedRows read_folded_rows(const Keys& keys) {
  constexpr std::size_t most_times = 10'000;
  for (const char* name : {"until", "counted", "when", "unless"}) {
    if (keys.find(name)) fail_at(keys.place(name), fmt::format("{} is for the lines of a multi-record file", name));
  }
  FoldedRows folded{
      .list = keys.text("in").value_or(""), .times = keys.number("times"), .after = keys.text("after").value_or("")};
  folded.separator = keys.text("separator").value_or(folded.separator);
  if (folded.times && (*folded.times == 0 || *folded.times > most_times)) {
    fail_at(keys.place("times"), fmt::format("times must be from 1 to {}", most_times));
  }
  if (keys.find("in") || keys.find("separator")) {
    if (folded.list.empty() || folded.separator.empty() || keys.find("headings")) {
      fail_at(keys.place("in"), "a list needs the heading of its cell and a separator, and has no numbered headings",
              R"(write it as in repeat: {in: tags, separator: ";"})");
    }
    return folded;
  }
  if (!folded.times)
    fail_at(keys.place("headings"), "headings needs times beside it", "say how many there are: times: 3");
  const Yaml* headings = keys.find("headings");
  for (const YamlEntry& entry : headings ? std::span(headings->entries) : std::span<const YamlEntry>()) {
    const std::string& heading = scalar_of(entry, "a heading");
    if (heading.find("{n}") == std::string::npos) {
      fail_at(entry.place, fmt::format("the heading {} has no {{n}} for its number", in_quotes(heading)));
    }
    folded.headings.emplace_back(entry.key, heading);
  }
  return folded;
}

std::string read_sheet(const Keys& keys) {
  constexpr std::size_t longest_name = 31;
  std::string sheet = keys.text("sheet").value_or("");
  const auto is_letter = [](char byte) { return starts_character(byte) && byte != '*'; };
  if (sheet.empty() || sheet.find_first_of("[]:/\\") != std::string::npos ||
      static_cast<std::size_t>(std::ranges::count_if(sheet, is_letter)) > longest_name) {
    fail_at(keys.place("sheet"), "no sheet can be named " + in_quotes(sheet),
            "a name has up to 31 characters, and none of [ ] : / \\");
  }
  return sheet;
}

void read_renames(const Keys& keys, Table& table) {
  const Yaml* map = keys.find("rename");
  if (map == nullptr) return;
  if (keys.find("columns")) {
    fail_at(keys.place("rename"), "rename cannot stand beside columns",
            "list the column as {name: HEADING, from: NAME}");
  }
  for (const YamlEntry& entry : map->entries) {
    table.renamed.push_back(
        {.layout = {.name = scalar_of(entry, "a heading")}, .from = entry.key, .place = entry.place});
  }
}

void finish_headings(Mapping& mapping) {
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    if (!mapping.tables[id].renamed.empty()) find_renamed_columns(mapping, id);
    if (mapping.tables[id].folded) check_place_of_folded(mapping, id);
  }
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const std::vector<TableId> tables = with_folded_tables(mapping, {id}, Medium::files);
    if (tables.size() > 1) check_folded_columns(mapping, tables);
  }
}

}  // namespace xmlmap
