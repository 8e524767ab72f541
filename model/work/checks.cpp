#include <fmt/core.h>

#include <algorithm>

#include "model/work/aggregates.hpp"
#include "model/work/read_work.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

/// False if the expression names a column or table that this direction does not have.
bool has_all_names(const Syntax& syntax, ScopeId scope, const WorkCompiler& compiler) {
  const Mapping& mapping = compiler.mapping;
  if (syntax.kind == Syntax::Kind::name) {
    const std::string name = syntax.full_name();
    return ColumnNames::in_scope(mapping, scope, compiler.direction).find(name, {}) ||
           mapping.parameters.contains(name) || name == mapping.scopes[scope].name;
  }
  if (syntax.kind == Syntax::Kind::call && syntax.text == "row_number") return true;
  const std::optional<ScopeId> inner =
      syntax.is_aggregate() ? source_of(mapping, scope, compiler.direction, syntax) : scope;
  return inner && std::ranges::all_of(syntax.operands,
                                      [&](const Syntax& part) { return has_all_names(part, *inner, compiler); });
}

void add_assertion(WorkCompiler& compiler, WorkUnit& unit, const Term& condition, Assertion assertion) {
  assertion.holds = compiler.derive(unit, unit.builder.condition(condition), assertion.message);
  assertion.shown = unit.program->fields_behind({&unit.program->computed.back(), 1});
  compiler.groups().assertions.push_back(std::move(assertion));
}

/// It holds in each direction that has its names.
void compile_assertion(const YamlEntry& entry, ScopeId scope, WorkCompiler& flatten, WorkCompiler& build) {
  const ExpressionText expression = expression_of(entry);
  const Syntax syntax = parse_expression(expression);
  const bool flattens = has_all_names(syntax, scope, flatten);
  for (WorkCompiler* compiler : {&flatten, &build}) {
    if (compiler == &flatten ? !flattens : flattens && !has_all_names(syntax, scope, build)) continue;
    WorkUnit& unit = compiler->scope_unit(scope);
    const InExpression in(unit, expression);
    add_assertion(*compiler, unit, WorkNames(*compiler, unit).compile(syntax),
                  {.message = entry.key, .hint = "correct the data, or the $assert at " + entry.place.text()});
  }
}

/// Has flatten take the figure at the node, and compare it with the rows that the document has.
void check_stated_total(Node& node, Constant& total, WorkCompiler& flatten) {
  const Mapping& mapping = flatten.mapping;
  Aggregate aggregate = *std::ranges::find(mapping.build_groups.aggregates, total.field, &Aggregate::result);
  const bool is_in_document = mapping.scopes[aggregate.source].is_in_tree &&
                              mapping.is_within(aggregate.source, node.scope) &&
                              (!aggregate.operand || mapping.fields[*aggregate.operand].is_on_node());
  if (!is_in_document) return;
  aggregate.as_read = true;
  const ExpressionText expression{mapping.fields[total.field].name, {node.place.source, node.place.line}};
  const FieldId stated = total.stated.emplace(flatten.add_field({.name = node.step.text(),
                                                                 .role = Field::Role::stated,
                                                                 .scope = node.scope,
                                                                 .place = node.place,
                                                                 .many = Field::Many::first}));
  const FieldId found = add_aggregate(flatten, node.scope, aggregate, expression.text, node.place);
  WorkUnit& unit = flatten.scope_unit(node.scope);
  const InExpression in(unit, expression);
  const Term agree = call_function(unit.builder, "=", {flatten.read(unit, stated, 0), flatten.read(unit, found, 0)}, 0);
  add_assertion(
      flatten, unit, agree,
      {.message = "the document's total does not match its rows",
       .hint = fmt::format("to read it unchecked, write $compute: {} at {}", expression.text, expression.place.text()),
       .is_stated_total = true});
}

}  // namespace

void compile_checks(const Draft& document, WorkCompiler& flatten, WorkCompiler& build) {
  Node& tree = flatten.mapping.tree;
  walk_drafts(document, tree, [&](const Keys& keys, Node& node) {
    if (node.constant && (keys.find("$count") || keys.find("$sum"))) check_stated_total(node, *node.constant, flatten);
    const Yaml* const assertions = keys.find("$assert");
    if (assertions == nullptr) return;
    const bool is_only_root = tree.children.size() == 1 && &node == tree.children.data();
    if (!node.opens_scope && !is_only_root && &node != &tree) {
      fail_at(keys.place("$assert"), "$assert needs $loop or $group beside it, unless it stands on the only root",
              "move it to the loop, group or root around this node");
    }
    for (const YamlEntry& entry : assertions->entries) compile_assertion(entry, node.scope, flatten, build);
  });
}

}  // namespace xmlmap
