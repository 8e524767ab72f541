#include "model/work/work_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/load/yaml.hpp"
#include "model/support/nearest.hpp"
#include "model/work/aggregates.hpp"

namespace xmlmap {
namespace {

FieldId document_id_of(WorkCompiler& compiler) {
  std::optional<FieldId>& id = compiler.groups().document_id;
  if (!id) id = compiler.add_field({.role = Field::Role::document_id, .needs = Needs::joined_rows});
  return *id;
}

}  // namespace

WorkNames::WorkNames(WorkCompiler& compiler, WorkUnit& unit, Visible visible)
    : compiler_(compiler),
      mapping_(compiler.mapping),
      unit_(unit),
      joins_(std::min(visible.joins, unit.work.joins.size())),
      columns_(unit.table ? ColumnNames(mapping_, *unit.table, compiler.direction, visible.computed)
                          : ColumnNames::in_scope(mapping_, unit.scope, compiler.direction)) {}

Term WorkNames::value_of(const Syntax& name) {
  for (std::size_t join = 0; join < joins_; ++join) {
    if (unit_.work.joins[join].name == name.qualifier) return joined_value(join, name);
  }
  if (const std::optional<FieldId> field = columns_.find(name.full_name(), unit_.builder.source().place)) {
    return column_value(*field, name.offset);
  }
  if (name.qualifier.empty() && mapping_.parameters.contains(name.text)) return parameter_value(name);
  refuse(name);
}

void WorkNames::refuse(const Syntax& name) const {
  const std::string spelt = name.full_name();
  std::vector<std::string> names = columns_.all();
  for (const auto& parameter : mapping_.parameters) names.push_back(parameter.first);
  for (const Join& join : std::span(unit_.work.joins).first(joins_)) names.push_back(join.name + '.' + name.text);
  const auto table = std::ranges::find(mapping_.tables, name.qualifier, &Table::name);
  std::string hint = suggestion(spelt, names);
  if (std::ranges::count(mapping_.lookups, name.qualifier, &Lookup::name) > 0) {
    hint = unit_.table
               ? fmt::format("join the lookup first: join: [{{lookup: {}, by: {{ITS_COLUMN: OURS}}}}]", name.qualifier)
               : "compute it under a name in the table that joins the lookup, and use that name here";
  } else if (table != mapping_.tables.end() && !mapping_.is_within(unit_.scope, table->loops.front())) {
    hint = fmt::format("{0} has many rows: total them, as in max({1}), or join one with {{table: {0}, by: …}}",
                       name.qualifier, spelt);
  } else if (name.qualifier.empty() && !nearest_word(spelt, names)) {
    hint =
        fmt::format(R"(if a text is meant, write '{0}'; at the start of an expression YAML wants "'{0}'")", name.text);
  }
  unit_.builder.fail(name.offset, "unknown name " + in_quotes(spelt), hint);
}

Term WorkNames::column_value(FieldId id, std::size_t offset) {
  const bool is_build = compiler_.direction == Direction::build;
  const Needs needs = compiler_.needs_of(id, unit_.scope, !unit_.table);
  const Field field = mapping_.fields[id];
  const Scope& scope = mapping_.scopes[field.scope];
  if (has_any(needs, Needs::outer_totals) && (is_build || !unit_.table)) {
    unit_.builder.fail(offset, fmt::format("{} comes from totals of the rows inside {}, so these rows cannot use it",
                                           field.name, scope.name));
  }
  const Term value = compiler_.read(unit_, id, offset);
  const bool links_rows = std::ranges::count(scope.key, id) > 0 && !mapping_.has_record_codes();
  if (!is_build || field.role != Field::Role::row_number || links_rows || compiler_.listed_row_numbers.contains(id)) {
    return value;
  }
  // Only a database has this column.
  const Term counted = numbering(Numbering::Kind::in_run, field.scope, field.name, offset);
  return call_function(unit_.builder, "coalesce", {value, counted}, offset);
}

Term WorkNames::joined_value(std::size_t join, const Syntax& name) {
  compile_join(compiler_, unit_, join);
  if (!unit_.joined_columns.contains(name.full_name())) {
    Type type;
    if (std::optional<Join::Rows>& rows = unit_.work.joins[join].rows) {
      const FieldId field = joined_field(compiler_, rows->loop, name.text, unit_.builder.source().place);
      rows->columns.push_back(field);
      type = mapping_.fields[field].type;
    }
    std::vector<std::string>& columns = unit_.program->joins[join].columns;
    const Term cell = unit_.builder.add({.kind = Operation::Kind::lookup,
                                         .type = type.is_temporal() ? type : Type{},
                                         .index = columns.size(),
                                         .join = join},
                                        name.offset);
    columns.push_back(name.text);
    unit_.joined_columns[name.full_name()] = unit_.builder.from_cell(cell, type);
  }
  Term term = unit_.joined_columns[name.full_name()];
  term.offset = name.offset;
  return term;
}

Term WorkNames::parameter_value(const Syntax& name) {
  const std::optional<std::string>& value = mapping_.parameters.at(name.text);
  if (!value) unit_.program->unset_parameters.push_back(name.text);
  ProgramBuilder& builder = unit_.builder;
  const Term text = value ? builder.text(*value, name.offset) : builder.constant({}, {}, name.offset);
  return name.text == "now" ? builder.convert(text, {TypeKind::datetime}) : text;
}

Term WorkNames::aggregate_of(const Syntax& call) {
  if (unit_.table && mapping_.tables[*unit_.table].loops.size() > 1) {
    unit_.builder.fail(call.offset, "a combination has no rows inside it to total",
                       "compute the total in the table of one of its loops");
  }
  return compile_aggregate(compiler_, unit_, call);
}

Term WorkNames::number_of(const Syntax& call) {
  using Kind = Numbering::Kind;
  const std::vector<Syntax>& operands = call.operands;
  if (call.text == "document_number") {
    if (!operands.empty()) unit_.builder.fail(call.offset, "expected document_number()");
    return numbering(Kind::of_document, unit_.scope, "document_number()", call.offset);
  }
  const bool in_document = operands.size() == 1 && operands[0].kind == Syntax::Kind::name &&
                           lower_case(operands[0].full_name()) == "document";
  if (!in_document && !operands.empty())
    unit_.builder.fail(call.offset, "expected row_number() or row_number(document)");
  if (unit_.scope == document_scope) {
    unit_.builder.fail(call.offset, "there is no loop or group here to number",
                       "for the document's, write document_number()");
  }
  if (unit_.table && mapping_.scopes[unit_.scope].table != unit_.table) {
    unit_.builder.fail(call.offset, "only a loop's own table numbers its rows",
                       "compute the number in the table " + mapping_.scopes[unit_.scope].name);
  }
  return in_document ? numbering(Kind::in_document, unit_.scope, "row_number(document)", call.offset)
                     : numbering(Kind::in_parent, unit_.scope, "row_number()", call.offset);
}

Term WorkNames::numbering(Numbering::Kind kind, ScopeId scope, std::string name, std::size_t offset) {
  const auto [field, is_new] = compiler_.find_or_add({.name = std::move(name),
                                                      .type = {TypeKind::integer},
                                                      .role = Field::Role::number,
                                                      .scope = scope,
                                                      .place = unit_.builder.source().place,
                                                      .needs = Needs::numbers});
  if (is_new) compiler_.groups().numberings.push_back({.kind = kind, .result = field});
  return compiler_.read(unit_, field, offset);
}

void compile_join(WorkCompiler& compiler, WorkUnit& unit, std::size_t index) {
  Join& join = unit.work.joins[index];
  Program::Join& compiled = unit.program->joins[index];
  if (!unit.begun_joins.insert(index).second) {
    if (compiled.keys.empty()) fail_at(join.place, "the key of this join depends on what the join finds");
    return;
  }
  std::vector<OperationId> keys;
  for (const auto& [column, expression] : join.by) {
    const InExpression in(unit, expression);
    const Term key = WorkNames(compiler, unit, {.joins = index, .computed = 0}).compile(parse_expression(expression));
    keys.push_back(unit.builder.to_cell(key).id);
    compiled.key_types.push_back(key.type);
    if (join.rows) join.rows->keys.push_back(joined_field(compiler, join.rows->loop, column, expression.place));
  }
  if (join.rows) {
    keys.push_back(compiler.read(unit, document_id_of(compiler), 0).id);
    compiled.key_types.emplace_back();
  }
  join.needs = compiler.needs_of(unit, keys);
  compiled.keys = std::move(keys);
}

FieldId joined_field(WorkCompiler& compiler, ScopeId loop, const std::string& name, const Place& place) {
  const ColumnNames columns = ColumnNames::in_scope(compiler.mapping, loop, compiler.direction);
  const std::string& table = compiler.mapping.scopes[loop].name;
  const std::optional<FieldId> field = columns.find(name, place);
  if (!field)
    fail_at(place, fmt::format("{} has no column {}", table, in_quotes(name)), suggestion(name, columns.all()));
  if (has_any(compiler.needs_of(*field, loop, true), Needs::joined_rows | Needs::outer_totals)) {
    fail_at(place,
            fmt::format("a join cannot read {}.{}, which comes from another join or from outer totals", table, name),
            "join both tables here, one after the other");
  }
  compiler.use(*field);
  return *field;
}

}  // namespace xmlmap
