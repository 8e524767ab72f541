#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"
#include "model/work/read_work.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

/// Finds what the join names: a lookup, or the rows of a table, which a lookup that is a summary has too.
void find_joined(const Keys& keys, Join& join, const WorkCompiler& compiler) {
  const Mapping& mapping = compiler.mapping;
  if (keys.find("lookup") && std::ranges::count(mapping.lookups, join.lookup, &Lookup::name) > 0) return;
  if (keys.find("lookup") && std::ranges::count(mapping.tables, join.lookup, &Table::name) == 0) {
    std::vector<std::string> names(mapping.lookups.size());
    std::ranges::transform(mapping.lookups, names.begin(), &Lookup::name);
    fail_at(keys.place("lookup"), "there is no lookup " + in_quotes(join.lookup),
            names.empty() ? "declare it under the top-level key lookups" : suggestion(join.lookup, names));
  }
  join.rows = {.loop = loop_named(mapping, join.lookup, join.place)};
}

Join read_join(const Yaml& map, const WorkCompiler& compiler) {
  const Keys keys(Section::join, map);
  if (keys.find("table") && keys.find("lookup")) fail_at(map.place, "a join has either a lookup or a table");
  Join join{.lookup = keys.required(keys.find("table") ? "table" : "lookup").text, .place = map.place};
  find_joined(keys, join, compiler);
  join.name = keys.text("as").value_or(join.lookup);
  check_name(join.name, "lookup", keys.place("as"));
  for (const YamlEntry& pair : keys.required("by").entries) join.by.emplace_back(pair.key, expression_of(pair));
  if (join.by.empty()) fail_at(keys.place("by"), "by needs a column of the lookup and one of ours", "by: {code: sku}");
  join.match = keys.word<Join::Match>("match").value_or(join.match);
  join.missing = keys.word<Join::Missing>("missing").value_or(join.missing);
  join.nulls_match = keys.word<bool>("nulls").value_or(false);
  return join;
}

/// What build writes into the tree must be of the type that the tree gives it.
std::optional<Type> type_in_document(const Mapping& mapping, std::optional<FieldId> replaced) {
  if (!replaced) return std::nullopt;
  const Field& field = mapping.fields[mapping.origin_of(*replaced)];
  return field.is_in_tree() ? std::optional(field.type) : std::nullopt;
}

void compile_computation(WorkCompiler& compiler, WorkUnit& unit, std::size_t index, std::optional<Type> type) {
  Computation& computation = unit.work.compute[index];
  const InExpression in(unit, computation.expression);
  Term value = WorkNames(compiler, unit, {.computed = index}).compile(parse_expression(computation.expression));
  if (type) value = unit.builder.convert(value, *type);
  const bool is_build = compiler.direction == Direction::build;
  if (const auto written = is_build ? type_in_document(compiler.mapping, computation.replaces) : std::nullopt) {
    value = unit.builder.convert(value, *written);
  }
  const OperationId cell = unit.program->computed[index] = unit.builder.to_cell(value).id;
  computation.needs = compiler.needs_of(unit, {&cell, 1});
  unit.fields[computation.field] = value;
  Field& field = compiler.mapping.fields[computation.field];
  field.type = value.type;
  field.needs = computation.needs | (is_build ? Needs::input : Needs::nothing);
}

void declare_computation(const YamlEntry& entry, TableId table, WorkCompiler& compiler) {
  WorkUnit& unit = compiler.table_unit(table);
  const TypedName column = parse_typed_name(entry.key, entry.place);
  const std::optional<FieldId> replaced =
      ColumnNames(compiler.mapping, table, compiler.direction).find(column.name, entry.place);
  const FieldId field = compiler.add_field(
      {.name = column.name, .role = Field::Role::computed, .scope = unit.scope, .place = entry.place});
  compiler.defer(field, [&compiler, &unit, index = unit.work.compute.size(), type = column.type] {
    compile_computation(compiler, unit, index, type);
  });
  unit.work.compute.push_back({.field = field, .replaces = replaced, .expression = expression_of(entry)});
  unit.program->computed.emplace_back();
}

/// Totals and numbers count the rows that are written, so they cannot also decide which those are.
void check_deciding(WorkCompiler& compiler, const WorkUnit& unit, std::span<const OperationId> results,
                    const Place& place) {
  const std::vector<Numbering>& numberings = compiler.groups().numberings;
  for (const FieldId id : unit.program->fields_behind(results)) {
    const Needs needs = compiler.needs_of(id, unit.scope, false);
    const Field& field = compiler.mapping.fields[id];
    const auto numbering = std::ranges::find(numberings, id, &Numbering::result);
    const bool counts_own_rows =
        numbering != numberings.end() && field.scope == unit.scope &&
        (numbering->kind == Numbering::Kind::in_parent || numbering->kind == Numbering::Kind::in_document);
    const bool is_own_table = compiler.mapping.scopes[unit.scope].table == unit.table;
    if (counts_own_rows || (is_own_table && has_any(needs, Needs::outer_totals))) {
      fail_at(place, field.name + " depends on which of these rows are kept, so it cannot decide that",
              counts_own_rows ? "use a $position, or " + compiler.mapping.scopes[unit.scope].name + "_row"
                              : "filter a further output instead: NAME: {loop: …, flatten: {where: …}}");
    }
  }
}

}  // namespace

ExpressionText expression_of(const YamlEntry& entry) {
  return {scalar_of(entry, "an expression"),
          {entry.value.place.source, entry.value.place.line, entry.value.text_column}};
}

void declare_row_work(const Keys& keys, TableId table, WorkCompiler& compiler) {
  WorkUnit& unit = compiler.table_unit(table);
  if (const YamlEntry* summarize = keys.entry("summarize")) declare_summary(*summarize, table, compiler);
  for (const Yaml& map : keys.items("join")) {
    Join join = read_join(map, compiler);
    if (std::ranges::count(unit.work.joins, join.name, &Join::name) > 0) {
      fail_at(join.place, join.name + " is joined twice", "give one join another name with as: NAME");
    }
    unit.work.joins.push_back(std::move(join));
    unit.program->joins.emplace_back();
  }
  if (const Yaml* compute = keys.find("compute")) {
    for (const YamlEntry& entry : compute->entries) declare_computation(entry, table, compiler);
  }
  if (const YamlEntry* where = keys.entry("where")) unit.work.where = expression_of(*where);
}

void compile_row_work(TableId table, WorkCompiler& compiler) {
  WorkUnit& unit = compiler.table_unit(table);
  for (std::size_t index = 0; index < unit.work.joins.size(); ++index) {
    compile_join(compiler, unit, index);
    const Join& join = unit.work.joins[index];
    if (join.missing != Join::Missing::keep)
      check_deciding(compiler, unit, unit.program->joins[index].keys, join.place);
    const bool has_rows = !join.rows || compiler.mapping.scopes[join.rows->loop].is_in_tree ||
                          compiler.mapping.summary_of(join.rows->loop, compiler.direction) != nullptr;
    if (!has_rows) fail_at(join.place, join.lookup + " is a summary only in the other direction");
  }
  for (const Computation& computation : unit.work.compute) compiler.demand(computation.field);
  if (!unit.work.where) return;
  const InExpression in(unit, *unit.work.where);
  const Term condition = WorkNames(compiler, unit).compile(parse_expression(*unit.work.where));
  const OperationId where = unit.program->where.emplace(unit.builder.condition(condition).id);
  unit.work.where_needs = compiler.needs_of(unit, {&where, 1});
  check_deciding(compiler, unit, {&where, 1}, unit.work.where->place);
}

}  // namespace xmlmap
