#include "mapper/rows/row_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/text/text.hpp"
#include "mapper/rows/table_program.hpp"

namespace xmlmap {
namespace {

using Known = RowPrograms::Known;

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

void find_needs(const Mapping& mapping, TableId id, TableProgram& table) {
  const std::set<FieldId> own = fields_of_own_row(mapping, id);
  const auto needs_of = [&](std::span<const OperationId> results) {
    Known needs = Known::own_row;
    for (const FieldId field : table.program.fields_behind(results)) {
      const bool is_total = mapping.fields[field].role == Field::Role::total;
      needs = std::max(needs, is_total ? Known::totals : own.contains(field) ? Known::own_row : Known::outer_rows);
    }
    table.all_needs = std::max(table.all_needs, needs);
    return needs;
  };
  const Program& program = table.program;
  for (std::size_t i = 0; i < program.joins.size(); ++i) table.join_needs[i] = needs_of(program.joins[i].keys);
  for (std::size_t i = 0; i < program.computed.size(); ++i) {
    table.computed_needs[i] = needs_of({&program.computed[i], 1});
  }
  if (program.where) table.where_needs = needs_of({&*program.where, 1});
}

}  // namespace

TableProgram::TableProgram(const Mapping& mapping, TableId id, Direction direction, const RunOptions& options)
    : table(mapping.tables[id]),
      work(table.work(direction)),
      program(work.program ? *work.program : Program()),
      missed(work.joins.size()),
      join_needs(work.joins.size()),
      computed_needs(work.compute.size()) {
  for (const std::string& name : program.unset_parameters) static_cast<void>(mapping.parameter(name));
  for (const Computation& computation : work.compute) computed_names.push_back(mapping.fields[computation.field].name);
  for (std::size_t i = 0; i < work.joins.size(); ++i) {
    lookups.push_back(load_lookup(mapping, work.joins[i], program.joins[i], options));
  }
  for (OperationId source = 0; source < program.operations.size(); ++source) {
    const Operation& operation = program.operations[source];
    if (operation.kind == Operation::Kind::lookup) {
      program.set_spelling(source, lookups[operation.join].spellings[operation.index]);
    }
    const bool is_input =
        operation.kind == Operation::Kind::field && mapping.fields[operation.index].role == Field::Role::input;
    if (is_input && mapping.fields[operation.index].type.is_verbatim()) {
      program.set_spelling(source, spelling_in(table.text));
    }
  }
  if (direction == Direction::build && !work.empty()) find_needs(mapping, id, *this);
}

struct RowPrograms::Compiled {
  std::vector<TableProgram> tables;
  std::map<FieldId, Known> field_needs;
};

RowPrograms::RowPrograms(const Mapping& mapping, Direction direction, const RunOptions& options)
    : compiled_(std::make_unique<Compiled>()) {
  for (TableId id = 0; id < mapping.tables.size(); ++id) {
    const TableProgram& table = compiled_->tables.emplace_back(mapping, id, direction, options);
    for (std::size_t i = 0; i < table.work.compute.size(); ++i) {
      compiled_->field_needs[table.work.compute[i].field] = table.computed_needs[i];
    }
  }
}

RowPrograms::~RowPrograms() = default;

std::span<const FieldId> RowPrograms::inputs(TableId table) const { return compiled_->tables[table].work.reads; }
Known RowPrograms::needs(TableId table) const { return compiled_->tables[table].all_needs; }
Known RowPrograms::field_needs(FieldId computed) const { return compiled_->field_needs.at(computed); }

std::vector<std::string> RowPrograms::notes() const {
  std::vector<std::string> notes;
  for (const TableProgram& table : compiled_->tables) {
    for (std::size_t i = 0; i < table.missed.size(); ++i) {
      const std::string example = table.missed[i].example();
      if (example.empty()) continue;
      const bool drops = table.work.joins[i].missing == Join::Missing::drop;
      notes.push_back(fmt::format("{}: {} rows with no match in {}, such as {}", table.table.name,
                                  drops ? "dropped" : "kept", table.lookups[i].source, example));
    }
  }
  return notes;
}

struct RowPrograms::Runner::State {
  const Compiled& compiled;
  std::vector<std::unique_ptr<TableRunner>> runners;
};

RowPrograms::Runner::Runner(const RowPrograms& programs) : state_(std::make_unique<State>(State{*programs.compiled_})) {
  state_->runners.resize(state_->compiled.tables.size());
}

RowPrograms::Runner::~Runner() = default;

void RowPrograms::Runner::run(TableId table, std::span<const Cell> cells, std::size_t count, Arena& arena,
                              Result& result, Known known) {
  std::unique_ptr<TableRunner>& runner = state_->runners[table];
  if (!runner) runner = std::make_unique<TableRunner>(state_->compiled.tables[table]);
  runner->run(cells, count, arena, result, known);
}

}  // namespace xmlmap
