#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"
#include "model/value/date_pattern.hpp"
#include "model/work/aggregates.hpp"
#include "model/work/read_work.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

/// `$ref`, and a `$compute` that is only a name. Nothing if the name needs a program, or is unknown.
std::optional<Constant> reference_to(const std::string& name, const Place& place, ScopeId scope, WorkCompiler& build) {
  const Mapping& mapping = build.mapping;
  if (const std::optional<FieldId> field = ColumnNames::in_scope(mapping, scope, Direction::build).find(name, place)) {
    if (mapping.fields[*field].role == Field::Role::row_number) return std::nullopt;
    build.use(*field);
    return Constant{.kind = Constant::Kind::field, .field = *field};
  }
  if (!mapping.parameters.contains(name)) return std::nullopt;
  return Constant{.kind = Constant::Kind::parameter, .text = name};
}

/// `$format` spells a date or time as a column's does, and a number as `format_number` does.
Term formatted(const Term& value, const Yaml& pattern, ProgramBuilder& builder) {
  if (!value.type.is_number()) {
    if (const auto fault = pattern_fault(pattern.text, value.type)) fail_at(pattern.place, "$format: " + *fault);
  }
  return call_function(builder, value.type.is_number() ? "format_number" : "format_date",
                       {value, builder.text(pattern.text, 0)}, 0);
}

Constant computed_value(const ExpressionText& expression, const Yaml* format, ScopeId scope, WorkCompiler& build) {
  const Syntax syntax = parse_expression(expression);
  if (syntax.kind == Syntax::Kind::name && format == nullptr) {
    if (const auto reference = reference_to(syntax.full_name(), expression.place, scope, build)) return *reference;
  }
  WorkUnit& unit = build.scope_unit(scope);
  const InExpression in(unit, expression);
  const std::size_t unset_before = unit.program->unset_parameters.size();
  Term value = WorkNames(build, unit).compile(syntax);
  if (format != nullptr) value = formatted(value, *format, unit.builder);
  const Value* const constant = unit.builder.constant_of(unit.builder.to_cell(value));
  if (constant != nullptr && constant->is_set() && unit.program->unset_parameters.size() == unset_before) {
    return {.text = std::string(constant->cell.text())};
  }
  return {.kind = Constant::Kind::field, .field = build.field_for(unit, value, expression.text)};
}

Constant referred_value(const Yaml& name, ScopeId scope, WorkCompiler& build) {
  if (const auto reference = reference_to(name.text, name.place, scope, build)) return *reference;
  const ColumnNames columns = ColumnNames::in_scope(build.mapping, scope, Direction::build);
  if (columns.find(name.text, name.place)) return computed_value({name.text, name.place}, nullptr, scope, build);
  std::vector<std::string> names = columns.all();
  for (const auto& parameter : build.mapping.parameters) names.push_back(parameter.first);
  fail_at(name.place,
          fmt::format("$ref: {} is no parameter, nor a column of this loop or one around it", in_quotes(name.text)),
          suggestion(name.text, names));
}

Aggregate summed_column(const Yaml& column, ScopeId scope, WorkCompiler& build) {
  const Mapping& mapping = build.mapping;
  const std::size_t dot = column.text.find('.');
  if (dot == std::string::npos) fail_at(column.place, "a sum needs TABLE.NAME, found " + in_quotes(column.text));
  const ScopeId loop = loop_to_total(mapping, scope, Direction::build, column.text.substr(0, dot), column.place);
  const ColumnNames columns = ColumnNames::in_scope(mapping, loop, Direction::build);
  const std::string name = column.text.substr(dot + 1);
  const std::optional<FieldId> field = columns.find(name, column.place);
  if (!field || mapping.fields[*field].scope != loop) {
    fail_at(column.place, fmt::format("{} has no column {} of its own", mapping.scopes[loop].name, in_quotes(name)),
            field ? "" : suggestion(name, columns.all()));
  }
  build.demand(*field);
  const Field& summed = mapping.fields[*field];
  if (summed.type.kind != TypeKind::integer && summed.type.kind != TypeKind::decimal) {
    fail_at(column.place, fmt::format("{} is {}, which has no exact sum", column.text, summed.type.name()),
            fmt::format("write \"{} decimal\" at {}", name, summed.place.text()));
  }
  return {.function = Aggregate::Function::sum, .source = loop, .operand = field};
}

Constant total_value(const YamlEntry& entry, ScopeId scope, WorkCompiler& build) {
  const Yaml& what = entry.value;
  const Aggregate aggregate =
      entry.key == "$sum"
          ? summed_column(what, scope, build)
          : Aggregate{.source = loop_to_total(build.mapping, scope, Direction::build, what.text, what.place)};
  const std::string name = fmt::format("{}({})", entry.key.substr(1), what.text);
  return {.kind = Constant::Kind::field, .field = add_aggregate(build, scope, aggregate, name, entry.place)};
}

}  // namespace

void compile_node_values(const Draft& document, WorkCompiler& build) {
  walk_drafts(document, build.mapping.tree, [&](const Keys& keys, Node& node) {
    if (const Yaml* text = keys.find("$value")) node.constant = {.text = text->text};
    if (const Yaml* name = keys.find("$ref")) node.constant = referred_value(*name, node.scope, build);
    for (const YamlEntry* total : {keys.entry("$count"), keys.entry("$sum")}) {
      if (total != nullptr) node.constant = total_value(*total, node.scope, build);
    }
    if (const YamlEntry* expression = keys.entry("$compute")) {
      node.constant = computed_value(expression_of(*expression), keys.find("$format"), node.scope, build);
      node.constant->is_data = node.constant->kind == Constant::Kind::field;
    }
  });
}

}  // namespace xmlmap
