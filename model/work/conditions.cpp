// `$when`: elements that build writes only for some rows.

#include <algorithm>

#include "model/work/read_work.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

/// Adds the columns and computed values at and below a node. False if a loop or group stands there.
bool list_data(const Node& node, const Mapping& mapping, std::vector<FieldId>& data) {
  if (const std::optional<FieldId> column = mapping.field_on(node, Field::Role::value)) {
    const Field& field = mapping.fields[mapping.column_of(*column)];
    data.push_back(ColumnNames::in_scope(mapping, node.scope, Direction::build).find(field.name, field.place).value());
  }
  if (node.constant && node.constant->is_data) data.push_back(node.constant->field);
  return !node.opens_scope &&
         std::ranges::all_of(node.children, [&](const Node& child) { return list_data(child, mapping, data); });
}

void compile_condition(const YamlEntry& entry, Node& node, WorkCompiler& build) {
  node.has_condition = true;
  if (entry.value.text == "true") return;
  std::vector<FieldId> data;
  if (!list_data(node, build.mapping, data)) {
    fail_at(entry.place, "at or around a loop or group, $when can only be true",
            "to leave rows out, give their table a `where` under `build`");
  }
  const ExpressionText expression = expression_of(entry);
  WorkUnit& unit = build.scope_unit(node.scope);
  const InExpression in(unit, expression);
  const auto call = [&](const char* name, std::vector<Term> operands) {
    return call_function(unit.builder, name, std::move(operands), 0);
  };
  Term is_written = unit.builder.condition(WorkNames(build, unit).compile(parse_expression(expression)));
  std::optional<Term> is_empty;
  for (const FieldId field : data) {
    const Term is_null = call("is null", {build.read(unit, field, 0)});
    is_empty = is_empty ? call("and", {*is_empty, is_null}) : is_null;
  }
  if (is_empty) is_written = call("and", {is_written, call("not", {*is_empty})});
  node.condition = build.derive(unit, is_written, expression.text);
}

}  // namespace

void compile_conditions(const Draft& document, WorkCompiler& build) {
  walk_drafts(document, build.mapping.tree, [&](const Keys& keys, Node& node) {
    const YamlEntry* const entry = keys.entry("$when");
    if (entry == nullptr) return;
    if (&node == build.mapping.tree.children.data()) {
      fail_at(entry->place, "$when cannot stand on the root", "pick its name with a|b and $name");
    }
    compile_condition(*entry, node, build);
  });
}

}  // namespace xmlmap
