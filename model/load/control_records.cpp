#include "model/load/control_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "model/control_records.hpp"
#include "model/expression/syntax.hpp"
#include "model/load/tables.hpp"
#include "model/load/text_keys.hpp"
#include "model/names.hpp"
#include "model/support/nearest.hpp"
#include "model/work/read_work.hpp"

namespace xmlmap {
namespace {

/// The tables that have lines. A further output of a loop counts only if it stands in for the loop's own table.
std::vector<TableId> tables_with_lines(const Mapping& mapping) {
  const auto has_lines = [](const Table& table) { return table.output && (table.record || table.rules.repeat); };
  std::vector<TableId> tables;
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const TableId own = *mapping.scopes[mapping.tables[id].loops.front()].table;
    if (has_lines(mapping.tables[id]) && (own == id || !has_lines(mapping.tables[own]))) tables.push_back(id);
  }
  return tables;
}

ScopeId add_record_type(Table table, ScopeId parent, Mapping& file) {
  const ScopeId id = file.scopes.size();
  file.scopes.push_back({.kind = Scope::Kind::loop,
                         .name = table.name,
                         .parent = parent,
                         .place = table.place,
                         .table = file.tables.size()});
  table.loops = {id};
  file.tables.push_back(std::move(table));
  return id;
}

/// The record types of `shapes` have the scopes from 1, in that order.
Mapping file_as_mapping(const Mapping& mapping, std::span<const TableShape> shapes) {
  Mapping file{
      .source = mapping.source, .limits = mapping.limits, .text = mapping.text, .parameters = mapping.parameters};
  file.scopes.push_back({.place = mapping.scopes.front().place});
  for (const TableShape& shape : shapes) {
    const Table& table = mapping.tables[shape.table];
    const ScopeId id = add_record_type({.name = table.name,
                                        .place = table.place,
                                        .columns = table.columns,
                                        .text = table.text,
                                        .record = table.record,
                                        .rules = table.rules},
                                       shape.layout.parent ? *shape.layout.parent + 1 : document_scope, file);
    for (std::size_t column = 0; column < shape.fields.size(); ++column) {
      const std::optional<FieldId> source = shape.fields[column];
      const ColumnLayout& layout = shape.layout.columns[column];
      const bool is_own = source && std::ranges::count(table.loops, mapping.fields[*source].scope) > 0;
      file.scopes[id].fields.push_back(file.fields.size());
      file.fields.push_back({.name = is_own ? mapping.fields[*source].name : layout.name,
                             .type = layout.type,
                             .scope = id,
                             .place = table.place});
    }
  }
  return file;
}

class ControlReader {
 public:
  ControlReader(const Mapping& mapping, ControlRecords& controls)
      : mapping_(mapping),
        controls_(controls),
        file_(controls.file),
        shapes_(table_shapes(mapping, tables_with_lines(mapping), Direction::flatten, Medium::records)) {
    file_ = file_as_mapping(mapping, shapes_);
  }

  void add(const YamlEntry& entry, const Keys& keys) {
    if (!mapping_.has_record_codes() || !keys.find("record")) {
      fail_at(entry.place,
              entry.key + " is a line of a multi-record file, so it and the other tables need record codes",
              fmt::format("add tables.{}.record", entry.key));
    }
    entries_.push_back({.table = keys});
    ControlRecord record = is_header_or_trailer(keys) ? header_or_trailer(entry, keys) : stated_record(entry, keys);
    record.place = entry.place;
    record.work = file_.tables.size();
    file_.tables.push_back({.name = entry.key, .loops = {record.subject}, .place = entry.place, .output = false});
    controls_.records.push_back(std::move(record));
  }

  void compile(const MappingOverrides& overrides) {
    WorkCompiler compiler(file_, Direction::flatten);
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      const TableId work = controls_.records[index].work;
      declare_row_work(entries_[index].work, work, compiler);
      compile_row_work(work, compiler);
      // Which parameters a run needs depends on whether it writes the file or reads it.
      compiler.table_unit(work).program->unset_parameters.clear();
    }
    compiler.finish();
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      ControlRecord& record = controls_.records[index];
      record.kind == ControlRecord::Kind::stated ? find_checked_columns(record) : list_columns(entries_[index], record);
      find_parameters(record);
    }
    finish_text_layouts(file_, overrides);
    for (std::size_t index = 0; index < entries_.size(); ++index) {
      if (entries_[index].own) controls_.records[index].layout.text = file_.tables[*entries_[index].own].text;
    }
  }

 private:
  struct Entry {
    Keys table;
    Keys work{Section::row_work};
    std::optional<TableId> own;  ///< of a header or trailer: the table that has its layout
  };

  ControlRecord header_or_trailer(const YamlEntry& entry, const Keys& keys) {
    const bool is_header = keys.find("header-of") != nullptr;
    const char* const key = is_header ? "header-of" : "trailer-of";
    const std::set<std::string> known = {key, "record", "has-any", "has-none", "last", "text", "columns", "flatten"};
    for (const YamlEntry* other : keys.entries()) {
      if (!known.contains(other->key)) fail_at(other->place, fmt::format("{} cannot stand beside {}", other->key, key));
    }
    if (const Yaml* work = keys.find("flatten")) entries_.back().work = Keys(Section::row_work, *work);
    for (const YamlEntry* other : entries_.back().work.entries()) {
      if (other->key != "compute")
        fail_at(other->place, "a header or trailer is always written, so it has only compute");
    }

    const ScopeId subject = subject_named(*keys.find(key));
    Table table{.name = entry.key, .place = entry.place, .text = file_.text};
    read_table_layout(keys, table);
    const ScopeId own = add_record_type(std::move(table), is_header ? file_.scopes[subject].parent : subject, file_);
    file_.scopes[own].is_in_tree = false;
    entries_.back().own = file_.scopes[own].table;
    return {.kind = is_header ? ControlRecord::Kind::header : ControlRecord::Kind::trailer, .subject = subject};
  }

  ControlRecord stated_record(const YamlEntry& entry, const Keys& keys) {
    const ScopeId own = subject_named({.kind = Yaml::Kind::scalar, .place = entry.place, .text = entry.key});
    const TableLayout& layout = shapes_.at(own - 1).layout;
    if (layout.rules.most != 1)
      fail_at(keys.place("check"), "check is for a record that a parent has once", "add occurs: 1");
    YamlEntry& compute = renamed_.emplace_back(*keys.entry("check"));
    compute.key = "compute";
    entries_.back().work.add(compute);
    return {.kind = ControlRecord::Kind::stated, .subject = file_.scopes[own].parent, .layout = layout};
  }

  [[nodiscard]] ScopeId subject_named(const Yaml& name) const {
    std::vector<std::string> names;
    for (std::size_t index = 0; index < shapes_.size(); ++index) {
      if (!shapes_[index].layout.record) continue;
      if (names.emplace_back(shapes_[index].layout.name) == name.text) return index + 1;
    }
    if (names.emplace_back("document") == name.text) return document_scope;
    fail_at(name.place, fmt::format("there is no table {} with a record code", in_quotes(name.text)),
            suggestion(name.text, names));
  }

  void find_checked_columns(ControlRecord& record) const {
    const std::vector<FieldId>& own = file_.scopes[loop_named(file_, record.layout.name, record.place)].fields;
    std::vector<std::string> names(own.size());
    std::ranges::transform(own, names.begin(), [&](FieldId field) { return file_.fields[field].name; });
    for (const Computation& computation : file_.tables[record.work].flatten.compute) {
      const Field& field = file_.fields[computation.field];
      const std::size_t index = std::ranges::find(names, field.name) - names.begin();
      if (index == names.size()) {
        fail_at(field.place, fmt::format("{} has no column {}", record.layout.name, in_quotes(field.name)),
                suggestion(field.name, names));
      }
      record.columns.push_back({.index = index, .field = computation.field});
    }
  }

  /// The computed columns, unless the table lists others.
  void list_columns(const Entry& entry, ControlRecord& record) {
    std::vector<ListedColumn> listed;
    const ColumnNames names(file_, record.work, Direction::flatten);
    if (entry.table.find("columns")) {
      read_listed_columns(entry.table, record.work, file_);
      listed = *std::exchange(file_.tables[record.work].columns, std::nullopt);
    } else {
      for (const Computation& computation : file_.tables[record.work].flatten.compute) {
        const Field& field = file_.fields[computation.field];
        if (names.latest(computation.field) != computation.field) continue;
        listed.push_back(
            {.layout = {.name = field.name, .type = field.type}, .from = field.name, .place = field.place});
      }
    }
    Table& own = file_.tables[*entry.own];
    record.layout = {.name = own.name, .record = own.record, .rules = own.rules};
    for (const ListedColumn& column : listed) {
      if (const std::optional<FieldId> field = names.find(column.from, column.place)) {
        record.columns.push_back({.index = record.layout.columns.size(), .field = *field});
      }
      record.layout.columns.push_back(column.layout);
    }
    own.columns = std::move(listed);
  }

  void find_parameters(ControlRecord& record) {
    std::map<std::string, std::set<std::string>> behind;  // by computed name
    std::map<FieldId, std::set<std::string>> by_field;
    for (const Computation& computation : file_.tables[record.work].flatten.compute) {
      std::set<std::string>& parameters = by_field[computation.field];
      add_parameters(parse_expression(computation.expression), record.subject, behind, parameters);
      behind[file_.fields[computation.field].name] = parameters;
    }
    for (ControlRecord::Column& column : record.columns) {
      const std::set<std::string>& parameters = by_field[column.field];
      const bool is_total = has_any(file_.fields[column.field].needs, Needs::totals);
      column.is_compared = parameters.empty() || is_total || record.kind == ControlRecord::Kind::stated;
      std::ranges::copy(parameters, std::back_inserter(controls_.parameters_to_write));
      if (column.is_compared) std::ranges::copy(parameters, std::back_inserter(controls_.parameters_to_read));
    }
  }

  /// Those within aggregates are left out, since the work of the rows asks for them in any run.
  void add_parameters(const Syntax& syntax, ScopeId scope, const std::map<std::string, std::set<std::string>>& behind,
                      std::set<std::string>& parameters) const {
    if (syntax.is_aggregate()) return;
    for (const Syntax& operand : syntax.operands) add_parameters(operand, scope, behind, parameters);
    if (syntax.kind != Syntax::Kind::name) return;
    const std::string name = syntax.full_name();
    if (const auto computed = behind.find(name); computed != behind.end()) {
      parameters.insert(computed->second.begin(), computed->second.end());
    } else if (file_.parameters.contains(name) &&
               !ColumnNames::in_scope(file_, scope, Direction::flatten).find(name, {})) {
      parameters.insert(name);
    }
  }

  const Mapping& mapping_;
  ControlRecords& controls_;
  Mapping& file_;
  std::vector<TableShape> shapes_;
  std::vector<Entry> entries_;     ///< for each record
  std::deque<YamlEntry> renamed_;  ///< each `check`, as a `compute`
};

}  // namespace

bool is_header_or_trailer(const Keys& table) { return table.find("header-of") || table.find("trailer-of"); }

void check_name_of_header_or_trailer(const YamlEntry& table, const Mapping& mapping) {
  check_name(table.key, "table", table.place);
  if (std::ranges::count(mapping.tables, table.key, &Table::name) == 0) return;
  fail_at(table.place, table.key + " is a loop of the tree, and a header or trailer is a line with no element",
          "to compare its columns with the other lines, state check: {COLUMN: EXPRESSION}");
}

void read_control_records(const Keys& top, const MappingOverrides& overrides, Mapping& mapping) {
  const Yaml* const tables = top.find("tables");
  if (tables == nullptr) return;
  const auto controls = std::make_shared<ControlRecords>();
  std::optional<ControlReader> reader;
  for (const YamlEntry& entry : tables->entries) {
    const Keys keys(Section::table, entry.value);
    if (!is_header_or_trailer(keys) && !keys.find("check")) continue;
    if (!reader) reader.emplace(mapping, *controls);
    reader->add(entry, keys);
  }
  if (!reader) return;
  reader->compile(overrides);
  mapping.controls = controls;
}

}  // namespace xmlmap
