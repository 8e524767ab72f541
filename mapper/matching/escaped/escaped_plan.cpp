#include "mapper/matching/escaped/escaped_plan.hpp"

#include <algorithm>
#include <set>

namespace xmlmap::flattening {
namespace {

void add_escaped_nodes(const Node& node, bool is_inside, std::set<const Node*>& nodes, std::set<ScopeId>& repeated) {
  if (is_inside) nodes.insert(&node);
  if (is_inside && node.like) repeated.insert(node.scope);
  for (const Node& child : node.children) {
    const bool is_again = (child.opens_scope && repeated.contains(child.scope)) ||
                          (child.step.kind == Step::Kind::descendant && !nodes.empty());
    add_escaped_nodes(child, is_inside || is_again || (node.is_escaped && child.step.kind != Step::Kind::attribute),
                      nodes, repeated);
  }
}

}  // namespace

void refuse_xpath_in_escaped(const Plan& plan) {
  std::set<const Node*> inside;
  std::set<ScopeId> repeated;
  add_escaped_nodes(*plan.document().source, false, inside, repeated);
  if (inside.empty()) return;
  // A `$like` inside brings all of its loop there, and a `//name` may match anywhere.
  add_escaped_nodes(*plan.document().source, false, inside, repeated);
  for (const PlanNode& node : plan.nodes()) {
    const bool takes_xpath = std::ranges::count(node.takes, Take::What::xpath, &Take::what) > 0;
    if (!inside.contains(node.source) || !(node.asks_xpath || takes_xpath || node.is_held)) continue;
    throw Error(ErrorCode::mapping, node.source->place, "XPath cannot be evaluated inside an $escaped element",
                "map the values as columns, and use the table's compute and where");
  }
}

}  // namespace xmlmap::flattening
