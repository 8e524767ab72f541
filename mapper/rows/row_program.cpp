#include "mapper/rows/row_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text/text.hpp"
#include "mapper/rows/table_program.hpp"

namespace xmlmap {
namespace {

/// The fields that a table's rows bring along under build.
std::set<FieldId> fields_of_own_row(const Mapping& mapping, TableId table) {
  std::set<FieldId> fields;
  const Medium medium = mapping.has_record_codes() ? Medium::records : Medium::files;
  const std::vector<TableShape> shapes = table_shapes(mapping, {&table, 1}, Direction::build, medium);
  for (const std::optional<FieldId>& field : shapes[0].fields) {
    if (field) fields.insert(*field);
  }
  const ScopeId loop = mapping.tables[table].loops.front();
  for (const FieldId field : mapping.tables[table].build.reads) {
    if (mapping.fields[field].scope == loop) fields.insert(field);
  }
  return fields;
}

/// Which columns of outer rows a table carries depends on its layout, which the loader does not know yet.
void find_outer_needs(const Mapping& mapping, TableId id, TableProgram& table) {
  const std::set<FieldId> own = fields_of_own_row(mapping, id);
  const auto add_to = [&](Needs& needs, std::span<const OperationId> results) {
    for (const FieldId field : table.program.fields_behind(results)) {
      if (!own.contains(field)) needs |= Needs::outer_rows;
    }
  };
  const Program& program = table.program;
  for (std::size_t i = 0; i < program.joins.size(); ++i) add_to(table.join_needs[i], program.joins[i].keys);
  for (std::size_t i = 0; i < program.computed.size(); ++i) add_to(table.computed_needs[i], {&program.computed[i], 1});
  if (program.where) add_to(table.where_needs, {&*program.where, 1});
}

void set_spellings(const Mapping& mapping, TableProgram& table) {
  Program& program = table.program;
  for (OperationId source = 0; source < program.operations.size(); ++source) {
    const Operation& operation = program.operations[source];
    if (operation.kind == Operation::Kind::lookup && !table.work.joins[operation.join].rows) {
      program.set_spelling(source, table.lookups[operation.join].spellings[operation.index]);
    }
    if (operation.kind != Operation::Kind::field) continue;
    const Field& field = mapping.fields[operation.index];
    if (field.role == Field::Role::input && field.type.is_verbatim()) {
      program.set_spelling(source, spelling_in(mapping.tables[*mapping.scopes[field.scope].table].text));
    }
  }
}

}  // namespace

TableProgram::TableProgram(const Mapping& mapping, std::string the_name, const RowWork& the_work,
                           const RunOptions& options)
    : name(std::move(the_name)),
      work(the_work),
      program(work.program ? *work.program : Program()),
      table_joins(work.joins.size()),
      missed(work.joins.size()),
      where_needs(work.where_needs) {
  for (const std::string& parameter : program.unset_parameters) static_cast<void>(mapping.parameter(parameter));
  for (const Computation& computation : work.compute) {
    computed_names.push_back(mapping.fields[computation.field].name);
    computed_needs.push_back(computation.needs);
  }
  for (std::size_t i = 0; i < work.joins.size(); ++i) {
    lookups.push_back(load_lookup(mapping, work.joins[i], program.joins[i], options));
    join_needs.push_back(work.joins[i].needs);
  }
  set_spellings(mapping, *this);
}

struct RowPrograms::Compiled {
  std::vector<TableProgram> tables;
  std::vector<TableProgram> scopes;
  std::vector<TableJoin> table_joins;
  std::map<FieldId, Needs> field_needs;
};

RowPrograms::RowPrograms(const Mapping& mapping, Direction direction, const RunOptions& options)
    : compiled_(std::make_unique<Compiled>()) {
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const RowWork& work = mapping.tables[id].work(direction);
    TableProgram& table = compiled_->tables.emplace_back(mapping, mapping.tables[id].name, work, options);
    if (direction == Direction::build && !work.empty()) find_outer_needs(mapping, id, table);
    for (std::size_t i = 0; i < work.compute.size(); ++i) {
      compiled_->field_needs[work.compute[i].field] = table.computed_needs[i];
    }
    for (std::size_t i = 0; i < work.joins.size(); ++i) {
      if (!work.joins[i].rows) continue;
      table.table_joins[i] = compiled_->table_joins.size();
      compiled_->table_joins.push_back({.table = id, .join = &work.joins[i], .keys = table.lookups[i].our_keys});
    }
  }
  for (ScopeId id = 0; id < mapping.scopes.size(); ++id) {
    compiled_->scopes.emplace_back(mapping, mapping.scopes[id].name, mapping.groups(direction).scopes[id], options);
  }
}

RowPrograms::~RowPrograms() = default;

std::size_t RowPrograms::fan_out() const {
  std::size_t most = 1;
  for (const TableProgram& table : compiled_->tables) {
    std::size_t rows = 1;
    for (std::size_t i = 0; i < table.work.joins.size(); ++i) {
      if (table.work.joins[i].match != Join::Match::all) continue;
      rows = std::min<std::size_t>(rows * table.lookups[i].index.most_matches(), UINT32_MAX);
    }
    most = std::max(most, rows);
  }
  return most;
}

std::span<const FieldId> RowPrograms::inputs(TableId table) const { return compiled_->tables[table].work.reads; }
Needs RowPrograms::field_needs(FieldId computed) const { return compiled_->field_needs.at(computed); }
std::span<const TableJoin> RowPrograms::table_joins() const { return compiled_->table_joins; }

Needs RowPrograms::needs(TableId id) const {
  const TableProgram& table = compiled_->tables[id];
  Needs all = table.where_needs;
  for (const Needs needs : table.join_needs) all |= needs;
  for (const Needs needs : table.computed_needs) all |= needs;
  return all;
}

std::vector<std::string> RowPrograms::notes() const {
  std::vector<std::string> notes;
  for (const TableProgram& table : compiled_->tables) {
    for (std::size_t i = 0; i < table.missed.size(); ++i) {
      const std::string example = table.missed[i].example();
      if (example.empty()) continue;
      const bool drops = table.work.joins[i].missing == Join::Missing::drop;
      notes.push_back(fmt::format("{}: {} rows with no match in {}, such as {}", table.name, drops ? "dropped" : "kept",
                                  table.lookups[i].source, example));
    }
  }
  return notes;
}

struct RowPrograms::Runner::State {
  const Compiled& compiled;
  std::vector<std::unique_ptr<TableRunner>> tables;
  std::vector<std::unique_ptr<TableRunner>> scopes;
  const JoinedRows* joined_rows = nullptr;
};

RowPrograms::Runner::Runner(const RowPrograms& programs) : state_(std::make_unique<State>(State{*programs.compiled_})) {
  state_->tables.resize(state_->compiled.tables.size());
  state_->scopes.resize(state_->compiled.scopes.size());
}

RowPrograms::Runner::~Runner() = default;

void RowPrograms::Runner::join_with(const JoinedRows* rows) { state_->joined_rows = rows; }

void RowPrograms::Runner::run(TableId table, std::span<const Cell> cells, std::size_t count, Arena& arena,
                              Result& result, Needs known) {
  std::unique_ptr<TableRunner>& runner = state_->tables[table];
  if (!runner) runner = std::make_unique<TableRunner>(state_->compiled.tables[table]);
  runner->run(cells, count, arena, result, known, state_->joined_rows);
}

void RowPrograms::Runner::run_scope(ScopeId scope, std::span<const Cell> cells, Arena& arena, Result& result,
                                    Needs known) {
  std::unique_ptr<TableRunner>& runner = state_->scopes[scope];
  if (!runner) runner = std::make_unique<TableRunner>(state_->compiled.scopes[scope]);
  runner->run(cells, 1, arena, result, known, nullptr);
}

}  // namespace xmlmap
