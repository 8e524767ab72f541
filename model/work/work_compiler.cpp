#include "model/work/work_compiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/yaml.hpp"
#include "model/names.hpp"

namespace xmlmap {
namespace {

constexpr std::size_t longest_chain = 200;

std::vector<OperationId> results_of(const Program& program) {
  std::vector<OperationId> results = program.computed;
  for (const Program::Join& join : program.joins) results.insert(results.end(), join.keys.begin(), join.keys.end());
  if (program.where) results.push_back(*program.where);
  return results;
}

/// Adds the kinds of value that the program reads each input as.
void add_input_uses(const Program& program, const Mapping& mapping, std::map<FieldId, std::set<TypeKind>>& uses) {
  const auto note = [&](OperationId id, TypeKind kind) {
    const Operation& source = program.operations[id];
    if (source.kind == Operation::Kind::field && mapping.fields[source.index].role == Field::Role::input) {
      uses[source.index].insert(kind);
    }
  };
  const std::vector<OperationId> results = results_of(program);
  for (const OperationId id : results) note(id, TypeKind::text);
  for (const OperationId id : program.needed_for(results)) {
    const Operation& user = program.operations[id];
    const bool reads_it = program.reader_of(id) != nullptr && user.operands.size() == 1;
    for (const OperationId operand : user.operands) note(operand, reads_it ? user.type.kind : TypeKind::text);
  }
}

}  // namespace

WorkCompiler::WorkCompiler(Mapping& the_mapping, Direction the_direction)
    : mapping(the_mapping), direction(the_direction) {
  groups().scopes.resize(mapping.scopes.size());
}

GroupWork& WorkCompiler::groups() {
  return direction == Direction::flatten ? mapping.flatten_groups : mapping.build_groups;
}

WorkUnit& WorkCompiler::table_unit(TableId id) {
  Table& table = mapping.tables[id];
  return tables_.try_emplace(id, table.work(direction), table.loops.front(), id).first->second;
}

WorkUnit& WorkCompiler::scope_unit(ScopeId scope) {
  return scopes_.try_emplace(scope, groups().scopes[scope], scope, std::nullopt).first->second;
}

FieldId WorkCompiler::add_field(Field field) {
  mapping.fields.push_back(std::move(field));
  return mapping.fields.size() - 1;
}

std::pair<FieldId, bool> WorkCompiler::find_or_add(Field field) {
  const auto [known, is_new] = named_.try_emplace({field.scope, field.name}, mapping.fields.size());
  if (is_new) add_field(std::move(field));
  return {known->second, is_new};
}

void WorkCompiler::defer(FieldId field, std::function<void()> compile) { deferred_[field] = std::move(compile); }

void WorkCompiler::demand(FieldId id) {
  if (under_way_.contains(id)) {
    fail_at(mapping.fields[id].place, mapping.fields[id].name + " depends on itself",
            "the rows that a total or a join covers cannot use its result");
  }
  const auto waiting = deferred_.extract(id);
  if (waiting.empty()) return;
  if (under_way_.size() == longest_chain) {
    fail_at(mapping.fields[id].place, fmt::format("more than {} columns wait for one another here", longest_chain));
  }
  under_way_.insert(id);
  waiting.mapped()();
  under_way_.erase(id);
}

Needs WorkCompiler::needs_of(FieldId id, ScopeId reader, bool is_final) {
  demand(id);
  const ScopeId scope = mapping.fields[id].scope;
  const std::optional<TableId> table = mapping.scopes[scope].table;
  Needs needs = mapping.fields[id].needs;
  if (is_final && direction == Direction::build && table && mapping.fields[id].is_in_tree()) {
    const FieldId latest = ColumnNames(mapping, *table, direction).latest(id);
    demand(latest);
    needs = without(mapping.fields[latest].needs, Needs::input);
  }
  return scope != reader && has_any(needs, Needs::totals) ? without(needs, Needs::totals) | Needs::outer_totals : needs;
}

Needs WorkCompiler::needs_of(const WorkUnit& unit, std::span<const OperationId> results) {
  Needs needs = Needs::nothing;
  for (const FieldId field : unit.program->fields_behind(results)) needs |= needs_of(field, unit.scope, !unit.table);
  return needs;
}

Term WorkCompiler::read(WorkUnit& unit, FieldId id, std::size_t offset) {
  demand(id);
  if (!unit.fields.contains(id)) {
    const Type type = mapping.fields[id].type;
    const Term cell = unit.builder.add(
        {.kind = Operation::Kind::field, .type = type.is_temporal() ? type : Type{}, .index = id}, offset);
    unit.fields[id] = unit.builder.from_cell(cell, type);
  }
  Term term = unit.fields[id];
  term.offset = offset;
  return term;
}

FieldId WorkCompiler::field_for(WorkUnit& unit, const Term& value, std::string name) {
  const OperationId cell = unit.builder.to_cell(value).id;
  const Operation& source = unit.program->operations[cell];
  if (source.kind != Operation::Kind::field || mapping.fields[source.index].type != value.type) {
    return derive(unit, value, std::move(name));
  }
  use(source.index);
  return source.index;
}

FieldId WorkCompiler::derive(WorkUnit& unit, const Term& value, std::string name) {
  const OperationId cell = unit.builder.to_cell(value).id;
  const Needs needs = needs_of(unit, {&cell, 1});
  const FieldId field = add_field({.name = std::move(name),
                                   .type = value.type,
                                   .role = Field::Role::derived,
                                   .scope = unit.scope,
                                   .place = unit.builder.source().place,
                                   .needs = needs});
  unit.program->computed.push_back(cell);
  unit.work.compute.push_back({.field = field, .expression = unit.builder.source(), .needs = needs});
  return field;
}

bool WorkCompiler::is_used(FieldId field) const {
  const auto reads_it = [&](const auto& entry) { return std::ranges::count(entry.second.work.reads, field) > 0; };
  return used_.contains(field) || std::ranges::any_of(tables_, reads_it) || std::ranges::any_of(scopes_, reads_it);
}

void WorkCompiler::finish() {
  while (!deferred_.empty()) demand(deferred_.begin()->first);
  for (auto* units : {&tables_, &scopes_}) {
    for (auto& [id, unit] : *units) {
      unit.work.reads = unit.program->fields_behind(results_of(*unit.program));
      unit.work.program = unit.program;
    }
  }
  type_inputs();
}

/// An input that is only ever read as one type gets it, so that the file's reader applies all it knows of the dialect.
void WorkCompiler::type_inputs() {
  std::map<FieldId, std::set<TypeKind>> uses;
  for (const auto* units : {&tables_, &scopes_}) {
    for (const auto& [id, unit] : *units) add_input_uses(*unit.program, mapping, uses);
  }
  for (const auto& [id, kinds] : uses) {
    const Type only{*kinds.begin()};
    Type& type = mapping.fields[id].type;
    const bool is_open = type.kind == TypeKind::text && kinds.size() == 1 && !used_.contains(id);
    if (is_open && (only.is_number() || only.kind == TypeKind::date)) type = only;
  }
}

}  // namespace xmlmap
