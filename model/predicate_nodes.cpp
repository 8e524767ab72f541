#include "model/predicate_nodes.hpp"

#include <algorithm>

namespace xmlmap {
namespace {

/// The child with this name and no predicate, which from now on is written whenever `parent` is.
Node& required_child(Node& parent, Step::Kind kind, const NameTest& name) {
  const Step step{.kind = kind, .names = {name}};
  auto child = std::ranges::find(parent.children, step, &Node::step);
  if (child == parent.children.end()) {
    const auto is_mapped = [](const Node& node) { return !node.required_by_schema; };
    child = parent.children.insert(
        std::ranges::find_if(parent.children, is_mapped),
        Node{.step = step, .place = parent.place, .scope = parent.scope, .required_by_schema = true});
  }
  if (!child->required_by_schema) child->null = Node::Null::empty;
  return *child;
}

}  // namespace

void add_predicate_nodes(Node& element) {
  for (const ValuePredicate& predicate : element.step.values) {
    Node* holder = &element;
    for (const NameTest& name : predicate.elements) holder = &required_child(*holder, Step::Kind::child, name);
    if (predicate.attribute) holder = &required_child(*holder, Step::Kind::attribute, *predicate.attribute);
    if (!holder->constant) holder->constant = Constant{.text = predicate.value};
  }
}

}  // namespace xmlmap
