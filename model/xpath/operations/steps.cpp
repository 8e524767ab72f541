// One step along an axis.

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class Root final : public SingleExpression {
 public:
  Root() : SingleExpression("root", {}, Yield::nodes) {
    traits_.uses.level = Dependencies::only_root;
    traits_.is_cheap = true;
  }

  Item first(Context& /*context*/, const Focus& focus, bool* /*has_more*/) const override {
    return Node{.document = context_node(focus).document};
  }
};

class Ancestor final : public SingleExpression {
 public:
  explicit Ancestor(std::uint32_t levels) : SingleExpression("..", {}, Yield::nodes) {
    distinguish(levels);
    traits_.uses.level = levels;
    traits_.is_cheap = true;
  }

  Item first(Context& /*context*/, const Focus& focus, bool* /*has_more*/) const override {
    Node node = context_node(focus);
    for (std::uint32_t level = 0; level < traits_.uses.level; ++level) {
      node.index = node.document->parent(node.index);
      if (node.index == no_node) return {};
    }
    return node;
  }
};

// Each of these calls `take` with the nodes of an axis, until that returns true.

template <class Take>
bool walk_siblings(const Document& document, NodeIndex first, NodeIndex end, const Take& take) {
  for (NodeIndex node = first; node < end; node = document.end(node)) {
    if (take(node)) return true;
  }
  return false;
}

template <class Take>
bool walk_range(const Document& document, NodeIndex first, NodeIndex end, const Take& take) {
  for (NodeIndex node = first; node < end; ++node) {
    if (document.kind(node) != NodeKind::attribute && take(node)) return true;
  }
  return false;
}

/// Reverse axes start at the nearest node.
template <class Take>
bool walk_axis(Axis axis, const Document& document, NodeIndex from, const Take& take) {
  const NodeIndex parent = document.parent(from);
  switch (axis) {
    case Axis::child:
      return walk_siblings(document, document.children_begin(from), document.end(from), take);
    case Axis::attribute:
      return walk_siblings(document, from + 1, document.children_begin(from), take);
    case Axis::self:
      return take(from);
    case Axis::descendant:
    case Axis::descendant_or_self:
      return (axis != Axis::descendant && take(from)) || walk_range(document, from + 1, document.end(from), take);
    case Axis::following_sibling:
      return parent != no_node && document.kind(from) != NodeKind::attribute &&
             walk_siblings(document, document.end(from), document.end(parent), take);
    case Axis::following:
      return walk_range(document, document.end(from), document.size(), take);
    case Axis::namespaces:
      return false;
    case Axis::parent:
      return parent != no_node && take(parent);
    case Axis::ancestor:
    case Axis::ancestor_or_self:
      for (NodeIndex node = axis == Axis::ancestor ? parent : from; node != no_node; node = document.parent(node)) {
        if (take(node)) return true;
      }
      return false;
    case Axis::preceding_sibling:
      for (NodeIndex node = from; (node = document.previous_sibling(node)) != no_node;) {
        if (take(node)) return true;
      }
      return false;
    case Axis::preceding:
      for (NodeIndex node = from; node-- > 0;) {
        if (document.kind(node) != NodeKind::attribute && document.end(node) <= from && take(node)) return true;
      }
      return false;
  }
  return false;
}

class Step final : public Expression {
 public:
  Step(ProgramParts& program, Axis axis, const NodeTest& test, bool nearest_first)
      : Expression("step", {}, Yield::nodes),
        axis_(axis),
        nearest_first_(nearest_first),
        runs_back_(is_reverse(axis) && axis != Axis::parent) {
    distinguish(static_cast<std::uint64_t>(axis) << 1 | (nearest_first ? 1 : 0));
    if (is_exact(test)) {
      name_ = program.id_of(test);
      distinguish(*name_);
    } else {
      test_ = test;
      distinguish(test);
    }
    is_of_attributes_ = test.kind == NodeKind::attribute;
    const bool is_one_attribute = axis == Axis::attribute && name_;
    traits_.uses.level = axis == Axis::parent || axis == Axis::ancestor ? 1 : 0;
    traits_.at_most_one = is_one_attribute || axis == Axis::self || axis == Axis::parent;
    traits_.is_cheap = traits_.at_most_one;
    traits_.is_ordered = traits_.at_most_one || !is_reverse(axis) || !nearest_first;
    traits_.has_one_origin = goes_one_down(axis) || axis == Axis::self;
    traits_.stays_inside = stays_inside(axis);
    traits_.is_flat = traits_.at_most_one || goes_one_down(axis) || axis == Axis::following_sibling ||
                      axis == Axis::preceding_sibling;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    if (!runs_back_ || nearest_first_) return along_axis(context, focus, visit);
    ScratchSequence nodes(context);
    along_axis(context, focus, [&](const Item& node) {
      nodes.items.push_back(node);
      return false;
    });
    std::ranges::reverse(nodes.items);
    return visit_all(nodes.items, visit);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return along_axis(context, focus, visit);
  }

  Item first(Context& context, const Focus& focus, bool* has_more) const override {
    if (runs_back_ && !nearest_first_) return Expression::first(context, focus, has_more);
    Item found;
    along_axis(context, focus, [&](const Item& node) {
      if (!found.is_absent()) return *has_more = true;
      found = node;
      return has_more == nullptr || traits_.at_most_one;
    });
    return found;
  }
  bool test(Context& context, const Focus& focus) const override {
    return along_axis(context, focus, [](const Item&) { return true; });
  }

  std::size_t count(Context& context, const Focus& focus) const override {
    const auto nodes = listed(context, focus);
    std::size_t total = nodes ? nodes->size() : 0;
    if (!nodes) {
      along_axis(context, focus, [&](const Item&) {
        ++total;
        return false;
      });
      return total;
    }
    const auto [document, from] = focus.item.node();
    if (axis_ != Axis::preceding || total == 0) return total;
    walk_axis(Axis::ancestor, *document, from, [&, tree = document](NodeIndex node) {
      total -= tree->key(node) == tree->key(nodes->front()) ? 1 : 0;
      return false;
    });
    return total;
  }
  Item at(Context& context, const Focus& focus, std::size_t position) const override {
    const auto nodes = axis_ != Axis::preceding ? listed(context, focus) : std::nullopt;
    if (!nodes) return Expression::at(context, focus, position);
    if (position > nodes->size()) return {};

    return Node{focus.item.node().document,
                (*nodes)[runs_back_ && nearest_first_ ? nodes->size() - position : position - 1]};
  }

 private:
  std::optional<std::span<const NodeIndex>> listed(Context& context, const Focus& focus) const {
    const Node from = context_node(focus);
    if (!name_) return std::nullopt;
    DocumentIndex& index = context.index_of(*from.document);
    const NameKey key = index.key_of(*name_);
    return key == DocumentIndex::no_key ? std::span<const NodeIndex>() : listed(index, key, from);
  }

  /// The nodes from an index, if that is the quicker way. Those that precede a node have its ancestors among them.
  std::optional<std::span<const NodeIndex>> listed(DocumentIndex& index, NameKey key, Node from) const {
    constexpr NodeIndex most_nodes_to_scan = 100;
    const Document& document = *from.document;
    const NodeIndex node = from.index;
    if (is_of_attributes_) return std::nullopt;
    if (axis_ == Axis::child) return index.children_with(key, node);
    if (axis_ == Axis::following_sibling || axis_ == Axis::preceding_sibling) {
      if (node == 0 || from.kind() == NodeKind::attribute) return std::nullopt;
      const auto siblings = index.children_with(key, document.parent(node));
      if (!siblings) return std::nullopt;
      return axis_ == Axis::following_sibling ? nodes_between(*siblings, node + 1, no_node)
                                              : nodes_between(*siblings, 0, node);
    }
    std::pair<NodeIndex, NodeIndex> range;
    if (axis_ == Axis::descendant) range = {node + 1, document.end(node)};
    if (axis_ == Axis::descendant_or_self) range = {node, document.end(node)};
    if (axis_ == Axis::following) range = {document.end(node), document.size()};
    if (axis_ == Axis::preceding) range = {0, node};
    if (range.second - range.first <= most_nodes_to_scan) return std::nullopt;
    return index.nodes_with(key, range.first, range.second);
  }

  template <class Visit>
  bool along_axis(Context& context, const Focus& focus, const Visit& visit) const {
    const Node from = context_node(focus);
    const Document& document = *from.document;
    if (!name_) {
      const bool is_by_kind = !test_.uri && !test_.local && test_.type.empty() && !test_.names_root_element;
      return walk_axis(axis_, document, from.index, [&](NodeIndex node) {
        const bool fits =
            is_by_kind ? !test_.kind || document.kind(node) == *test_.kind : matches(test_, {&document, node});
        return fits && visit(Item(Node{&document, node}));
      });
    }
    DocumentIndex& index = context.index_of(document);
    const NameKey key = index.key_of(*name_);
    if (key == DocumentIndex::no_key) return false;
    const auto nodes = listed(index, key, from);
    if (!nodes) {
      return walk_axis(axis_, document, from.index, [&](NodeIndex node) {
        return document.key(node) == key && visit(Item(Node{&document, node}));
      });
    }

    for (std::size_t at = 0; at < nodes->size(); ++at) {
      const NodeIndex node = (*nodes)[runs_back_ ? nodes->size() - 1 - at : at];
      if ((!runs_back_ || document.end(node) <= from.index) && visit(Item(Node{&document, node}))) return true;
    }
    return false;
  }

  Axis axis_;
  bool nearest_first_;
  bool runs_back_;
  bool is_of_attributes_ = false;
  std::optional<TestedNameId> name_;
  NodeTest test_;  ///< unless it has a `name_`
};

}  // namespace

bool is_exact(const NodeTest& test) {
  return test.kind && test.uri && test.local && !test.local->empty() && test.type.empty() && !test.names_root_element;
}

NewExpression make_root() { return std::make_unique<Root>(); }
NewExpression make_ancestor(std::uint32_t levels) { return std::make_unique<Ancestor>(levels); }
NewExpression make_step(ProgramParts& program, Axis axis, const NodeTest& test, bool nearest_first) {
  return std::make_unique<Step>(program, axis, test, nearest_first);
}

}  // namespace xmlmap::xpath
