#include "model/load/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/load/draft.hpp"
#include "model/load/text_keys.hpp"
#include "model/names.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

std::optional<ScopeId> find_loop(std::string_view name, const Mapping& mapping) {
  const auto found =
      std::ranges::find_if(mapping.scopes, [&](const Scope& scope) { return scope.table && scope.name == name; });
  return found == mapping.scopes.end() ? std::nullopt : std::optional<ScopeId>(found - mapping.scopes.begin());
}

[[noreturn]] void refuse_unknown_loop(std::string_view name, const Place& place, const Mapping& mapping) {
  std::vector<std::string> names;
  for (const Scope& scope : mapping.scopes) {
    if (scope.table) names.push_back(scope.name);
  }
  fail_at(place, "the tree has no loop " + in_quotes(name), suggestion(name, names));
}

std::vector<ScopeId> read_loops(const Keys& keys, const Mapping& mapping) {
  std::vector<ScopeId> loops;
  for (const Yaml& name : keys.items("loop")) {
    const std::optional<ScopeId> loop = find_loop(name.text, mapping);
    if (!loop) refuse_unknown_loop(name.text, name.place, mapping);
    if (std::ranges::count(loops, *loop) > 0) fail_at(name.place, name.text + " is named twice");
    if (!loops.empty() && mapping.enclosing_loop(*loop) != mapping.enclosing_loop(loops.front())) {
      fail_at(
          name.place,
          fmt::format("{} and {} do not lie side by side in one loop", mapping.scopes[loops.front()].name, name.text),
          "a table can list the columns of the loops around it without combining them");
    }
    loops.push_back(*loop);
  }
  if (loops.empty()) fail_at(keys.place("loop"), "loop needs the name of a loop");
  return loops;
}

TableId find_or_add_table(const YamlEntry& entry, const Keys& keys, Mapping& mapping) {
  const std::optional<ScopeId> own = find_loop(entry.key, mapping);
  if (!keys.find("loop")) {
    if (!own) refuse_unknown_loop(entry.key, entry.place, mapping);
    return mapping.table_named(entry.key);
  }
  if (own) {
    fail_at(keys.place("loop"), fmt::format("{} is a loop of the tree, so it cannot take another's rows", entry.key));
  }
  if (keys.find("build")) fail_at(keys.place("build"), "build reads only the loops' own tables");
  return add_table(mapping, {.name = entry.key, .loops = read_loops(keys, mapping), .place = entry.place});
}

/// One entry of `columns`, as a name or a map.
struct ColumnEntry {
  explicit ColumnEntry(const Yaml& item)
      : keys(item.is_scalar() ? Keys(Section::column) : Keys(Section::column, item)), place(item.place) {
    const std::string name = item.is_scalar() ? item.text : keys.required("name").text;
    if (name.empty()) fail_at(place, "a column's name cannot be empty");
    from = keys.text("from").value_or(name == "_" ? "" : name);
    heading = keys.find("from") ? name : name.substr(name.find('.') + 1);
  }

  Keys keys;
  Place place;
  std::string heading;
  std::string from;
};

/// Listed names that the tree lacks are there for the expressions of `build`.
void add_inputs(const std::vector<ColumnEntry>& columns, TableId id, Mapping& mapping) {
  const ColumnNames flatten_names(mapping, id, Direction::flatten);
  for (const ColumnEntry& column : columns) {
    if (column.from.empty() || ColumnNames(mapping, id, Direction::build).find(column.from, column.place)) continue;
    if (column.from.find('.') != std::string::npos) continue;
    check_name(column.from, "column", column.place);
    const std::optional<FieldId> computed = flatten_names.find(column.from, column.place);
    const Yaml* type = column.keys.find("type");
    Table& table = mapping.tables[id];
    table.inputs.push_back(mapping.fields.size());
    mapping.fields.push_back({.name = column.from,
                              .type = type       ? parse_type(type->text, type->place)
                                      : computed ? mapping.fields[*computed].type
                                                 : Type{},
                              .role = Field::Role::input,
                              .scope = table.loops.front(),
                              .place = column.place});
  }
}

/// An input that nothing uses is a slip if it comes near another name, and else a column to pass over.
void check_inputs(TableId id, Mapping& mapping) {
  const Table& table = mapping.tables[id];
  const ColumnNames flatten_names(mapping, id, Direction::flatten);
  const ColumnNames build_names(mapping, id, Direction::build);
  for (const FieldId input : table.inputs) {
    const Field& field = mapping.fields[input];
    const bool is_used = std::ranges::count(table.build.reads, input) > 0 || build_names.latest(input) != input;
    if (is_used || flatten_names.find(field.name, field.place)) continue;
    const std::string cause = fmt::format("the column {} is neither in the tree nor in an expression", field.name);
    if (const auto nearest = nearest_word(field.name, flatten_names.all())) {
      fail_at(field.place, cause, "did you mean " + *nearest + "? A field to skip is named _");
    }
    mapping.warnings.push_back(field.place.text() + ": " + cause);
  }
}

void list_columns(const std::vector<ColumnEntry>& columns, TableId id, Mapping& mapping) {
  const ColumnNames flatten_names(mapping, id, Direction::flatten);
  const ColumnNames build_names(mapping, id, Direction::build);
  std::vector<ListedColumn>& listed = mapping.tables[id].columns.emplace();
  for (const ColumnEntry& column : columns) {
    ColumnLayout layout{column.heading};
    std::optional<FieldId> field = flatten_names.find(column.from, column.place);
    if (!field) field = build_names.find(column.from, column.place);
    if (!field && !column.from.empty()) {
      fail_at(column.place, fmt::format("{} has no column {}", mapping.tables[id].name, in_quotes(column.from)),
              suggestion(column.from, flatten_names.all()));
    }
    if (field) layout.type = mapping.fields[*field].type;
    if (const Yaml* type = column.keys.find("type");
        type && field && parse_type(type->text, type->place) != layout.type) {
      fail_at(type->place, fmt::format("{} is {} already", column.from, layout.type.name()),
              "change its type at " + mapping.fields[*field].place.text());
    }
    read_column_layout(column.keys, layout);
    listed.push_back({std::move(layout), column.from, column.place});
  }
}

void check_otherwise(const Table& table, const Mapping& mapping) {
  const auto shares_rows = [&](const Table& other) {
    return &other != &table && other.loops == table.loops && !other.otherwise;
  };
  if (table.otherwise && std::ranges::none_of(mapping.tables, shares_rows)) {
    fail_at(table.place,
            fmt::format("{} takes the rows that no other table took, but its loop has no other table", table.name));
  }
}

}  // namespace

void read_tables(const Yaml& tables, Mapping& mapping) {
  std::map<TableId, Keys> entries;
  for (const YamlEntry& entry : tables.entries) {
    const Keys keys(Section::table, entry.value);
    const TableId id = find_or_add_table(entry, keys, mapping);
    entries.emplace(id, keys);
    Table& table = mapping.tables[id];
    table.otherwise = keys.flag("otherwise").value_or(false);
    table.output = keys.flag("output").value_or(true);
    read_table_layout(keys, table);
  }
  check_table_names(mapping);
  std::map<TableId, std::vector<ColumnEntry>> columns;
  // Outer tables come first, since inner ones see what they compute.
  for (const auto& [id, keys] : entries) {
    check_otherwise(mapping.tables[id], mapping);
    for (const Yaml& item : keys.items("columns")) columns[id].emplace_back(item);
    if (keys.find("columns") && columns[id].empty() && !keys.find("record")) {
      fail_at(keys.place("columns"), "columns is empty");
    }
    if (const Yaml* work = keys.find("flatten")) read_row_work(*work, id, Direction::flatten, mapping);
    if (const Yaml* work = keys.find("build")) {
      add_inputs(columns[id], id, mapping);
      read_row_work(*work, id, Direction::build, mapping);
      check_inputs(id, mapping);
    }
    if (keys.find("columns")) list_columns(columns[id], id, mapping);
  }
  link_totals(mapping);
}

}  // namespace xmlmap
