#include "model/load/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "model/deletes.hpp"
#include "model/load/control_records.hpp"
#include "model/load/draft.hpp"
#include "model/load/text_keys.hpp"
#include "model/names.hpp"
#include "model/support/nearest.hpp"
#include "model/work/read_work.hpp"

namespace xmlmap {
namespace {

std::vector<ScopeId> read_loops(const Keys& keys, const Mapping& mapping) {
  std::vector<ScopeId> loops;
  for (const Yaml& name : keys.items("loop")) {
    const ScopeId loop = loop_named(mapping, name.text, name.place);
    if (std::ranges::count(loops, loop) > 0) fail_at(name.place, name.text + " is named twice");
    if (!loops.empty() && mapping.enclosing_loop(loop) != mapping.enclosing_loop(loops.front())) {
      fail_at(
          name.place,
          fmt::format("{} and {} do not lie side by side in one loop", mapping.scopes[loops.front()].name, name.text),
          "a table can list the columns of the loops around it without combining them");
    }
    loops.push_back(loop);
  }
  if (loops.empty()) fail_at(keys.place("loop"), "loop needs the name of a loop");
  return loops;
}

std::string_view key_of(Direction direction) { return direction == Direction::flatten ? "flatten" : "build"; }

std::optional<Keys> work_keys(const Keys& table, Direction direction) {
  const Yaml* const work = table.find(key_of(direction));
  return work != nullptr ? std::optional(Keys(Section::row_work, *work)) : std::nullopt;
}

const Yaml* summarize_in(const Keys& table, Direction direction) {
  const std::optional<Keys> work = work_keys(table, direction);
  return work ? work->find("summarize") : nullptr;
}

TableId find_or_add_table(const YamlEntry& entry, const Keys& keys, Mapping& mapping) {
  const auto is_own = [&](const Scope& scope) { return scope.table && scope.is_in_tree && scope.name == entry.key; };
  const bool own = std::ranges::any_of(mapping.scopes, is_own);
  if (!keys.find("loop")) {
    for (const Direction direction : {Direction::flatten, Direction::build}) {
      const Yaml* const summarize = own ? nullptr : summarize_in(keys, direction);
      if (summarize != nullptr) return add_summary_table(entry, *summarize, std::nullopt, mapping);
    }
    return mapping.table_named(mapping.scopes[loop_named(mapping, entry.key, entry.place)].name);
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

/// Listed names that the tree lacks are there for build's expressions.
void add_inputs(const std::vector<ColumnEntry>& columns, TableId id, bool has_build, WorkCompiler& build) {
  Mapping& mapping = build.mapping;
  const ColumnNames flatten_names(mapping, id, Direction::flatten);
  for (const ColumnEntry& column : columns) {
    const std::optional<FieldId> known = ColumnNames(mapping, id, Direction::build).find(column.from, column.place);
    if (known && mapping.fields[*known].role == Field::Role::row_number) build.listed_row_numbers.insert(*known);
    const std::optional<FieldId> computed = flatten_names.find(column.from, column.place);
    if (column.from.empty() || known || column.from.find('.') != std::string::npos) continue;
    if (!has_build && (computed || column.from.find(' ') != std::string::npos)) continue;
    check_name(column.from, "column", column.place);
    const Yaml* type = column.keys.find("type");
    Table& table = mapping.tables[id];
    table.inputs.push_back(mapping.fields.size());
    mapping.fields.push_back({.name = column.from,
                              .type = type       ? parse_type(type->text, type->place)
                                      : computed ? mapping.fields[*computed].type
                                                 : Type{},
                              .role = Field::Role::input,
                              .scope = table.loops.front(),
                              .place = column.place,
                              .needs = Needs::input});
  }
}

/// An input that nothing uses is a slip if it comes near another name, and else a column to pass over.
void check_inputs(TableId id, bool has_build, const WorkCompiler& build) {
  Mapping& mapping = build.mapping;
  const Table& table = mapping.tables[id];
  const ColumnNames flatten_names(mapping, id, Direction::flatten);
  const ColumnNames build_names(mapping, id, Direction::build);
  for (const FieldId input : table.inputs) {
    const Field& field = mapping.fields[input];
    const bool is_used = build.is_used(input) || build_names.latest(input) != input;
    if (is_used || flatten_names.find(field.name, field.place)) continue;
    if (!has_build) {
      fail_at(field.place, fmt::format("{} has no column {}", table.name, in_quotes(field.name)),
              suggestion(field.name, flatten_names.all()));
    }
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

std::span<const YamlEntry> entries_of(const Yaml* map) {
  return map != nullptr ? std::span(map->entries) : std::span<const YamlEntry>();
}

class TablesReader {
 public:
  TablesReader(const Keys& top, Mapping& mapping) : mapping_(mapping) {
    for (const YamlEntry& entry : entries_of(top.find("tables"))) add_entry(entry);
    for (const YamlEntry& entry : entries_of(top.find("lookups"))) {
      if (is_summary_lookup(entry)) add_lookup(entry);
    }
    check_table_names(mapping);
    for (const auto& [id, keys] : entries_) check_otherwise(mapping.tables[id], mapping);
  }

  void compile(const Draft& document) {
    WorkCompiler flatten(mapping_, Direction::flatten);
    compile_tables(flatten);
    WorkCompiler build(mapping_, Direction::build);
    compile_tables(build);
    compile_node_values(document, build);
    compile_conditions(document, build);
    compile_checks(document, flatten, build);
    flatten.finish();
    build.finish();
    for (const auto& [id, keys] : entries_) {
      check_inputs(id, keys.find("build") != nullptr, build);
      if (keys.find("columns")) list_columns(columns_[id], id, mapping_);
    }
    for (const auto& [id, keys] : entries_) {
      if (const Yaml* const deletes = keys.find("deletes")) set_deletes(mapping_, id, deletes->text, deletes->place);
    }
    for (const auto& [id, keys] : lookups_) {
      const Table& table = mapping_.tables[id];
      if (table.flatten.summarize || table.build.summarize) continue;
      mapping_.warnings.push_back(fmt::format("{}: no table joins the lookup {}", table.place.text(), table.name));
    }
  }

 private:
  void add_entry(const YamlEntry& entry) {
    const Keys keys(Section::table, entry.value);
    if (is_header_or_trailer(keys)) return check_name_of_header_or_trailer(entry, mapping_);
    const TableId id = find_or_add_table(entry, keys, mapping_);
    entries_.emplace(id, keys);
    Table& table = mapping_.tables[id];
    const Scope& loop = mapping_.scopes[table.loops.front()];
    const bool flattens = loop.is_in_tree || loop.table != id || summarize_in(keys, Direction::flatten) != nullptr;
    table.otherwise = keys.flag("otherwise").value_or(false);
    table.output = flattens && keys.flag("output").value_or(true);
    read_table_layout(keys, table);
    for (const Yaml& item : keys.items("columns")) columns_[id].emplace_back(item);
    if (keys.find("columns") && columns_[id].empty() && !keys.find("record")) {
      fail_at(keys.place("columns"), "columns is empty");
    }
  }

  void add_lookup(const YamlEntry& entry) {
    const Keys keys(Section::lookup, entry.value);
    for (const YamlEntry* key : keys.entries()) {
      if (key->key == "summarize" || key->key == "compute") continue;
      fail_at(key->place, key->key + " cannot stand beside summarize", "a summary is of the mapping's own tables");
    }
    const TableId id = add_summary_table(entry, keys.required("summarize"), document_scope, mapping_);
    mapping_.tables[id].output = false;
    lookups_.emplace(id, keys);
  }

  void compile_tables(WorkCompiler& compiler) {
    std::vector<TableId> declared;
    // Outer tables come first, since inner ones see what they compute.
    for (const auto& [id, keys] : entries_) {
      const std::optional<Keys> work = work_keys(keys, compiler.direction);
      const Scope& loop = mapping_.scopes[mapping_.tables[id].loops.front()];
      if (compiler.direction == Direction::build && loop.table == id && loop.is_in_tree) {
        add_inputs(columns_[id], id, work.has_value(), compiler);
      }
      if (work) declare_row_work(*work, declared.emplace_back(id), compiler);
    }
    for (const auto& [id, keys] : lookups_) {
      const auto joins_it = [&, &name = mapping_.tables[id].name](const Table& table) {
        return std::ranges::count(table.work(compiler.direction).joins, name, &Join::lookup) > 0;
      };
      if (std::ranges::any_of(mapping_.tables, joins_it)) declare_row_work(keys, declared.emplace_back(id), compiler);
    }
    for (const TableId id : declared) compile_row_work(id, compiler);
  }

  Mapping& mapping_;
  std::map<TableId, Keys> entries_;
  std::map<TableId, Keys> lookups_;  ///< those that are summaries
  std::map<TableId, std::vector<ColumnEntry>> columns_;
};

}  // namespace

void read_tables(const Keys& top, const Draft& document, Mapping& mapping) {
  TablesReader(top, mapping).compile(document);
}

void read_listed_columns(const Keys& table, TableId id, Mapping& mapping) {
  const std::span<const Yaml> items = table.items("columns");
  list_columns(std::vector<ColumnEntry>(items.begin(), items.end()), id, mapping);
}

bool is_summary_lookup(const YamlEntry& lookup) {
  return Keys(Section::lookup, lookup.value).find("summarize") != nullptr;
}

}  // namespace xmlmap
