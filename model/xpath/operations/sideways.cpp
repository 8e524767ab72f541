// Steps to the nodes before or after the context node. Taken from each of many siblings, they would be quadratic.

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class Sideways final : public Expression {
 public:
  Sideways(Axis axis, const Expression& plain, const Expression& on_both_sides)
      : Expression("sideways", {&plain, &on_both_sides}), axis_(axis) {
    select_from(plain.traits());
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    if (!pays(focus)) return operand(0).each(context, focus, visit);
    const Node from = focus.item.node();
    const auto visit_on_axis = [&](const Item& item) { return is_on_axis(from, item.node().index) && visit(item); };
    if (const std::shared_ptr<StoredValue> kept = operand(1).stored(context, focus)) {
      return visit_all(on_this_side(from, kept->items()), visit_on_axis);
    }
    ScratchSequence found(context);
    if (!search(context, focus, false, found.items)) return operand(0).each(context, focus, visit);
    return visit_all(found.items, visit);
  }

  bool test(Context& context, const Focus& focus) const override {
    if (!pays(focus)) return operand(0).test(context, focus);
    if (operand(1).stored(context, focus)) return exists(context, focus);
    ScratchSequence found(context);
    return search(context, focus, true, found.items) ? !found.items.empty() : operand(0).test(context, focus);
  }

  std::size_t count(Context& context, const Focus& focus) const override {
    if (!pays(focus)) return operand(0).count(context, focus);
    const std::shared_ptr<StoredValue> kept = operand(1).stored(context, focus);
    if (!kept) return Expression::count(context, focus);
    Node node = focus.item.node();
    const std::span<const Item> side = on_this_side(node, kept->items());
    std::size_t total = side.size();
    while (axis_ == Axis::preceding && (node.index = node.document->parent(node.index)) != no_node) {
      total -= std::ranges::binary_search(side, Item(node), precedes) ? 1 : 0;
    }
    return total;
  }

 private:
  [[nodiscard]] bool pays(const Focus& focus) const {
    constexpr NodeIndex most_nodes_to_scan = 200;
    const auto [document, node] = context_node(focus);
    if (axis_ == Axis::preceding || axis_ == Axis::following) return document->size() > most_nodes_to_scan;
    return node != 0 && document->kind(node) != NodeKind::attribute && document->is_wide(document->parent(node));
  }

  [[nodiscard]] bool is_on_axis(Node from, NodeIndex node) const {
    return is_reverse(axis_) ? from.document->end(node) <= from.index : node >= from.document->end(from.index);
  }

  /// Those before a node have its ancestors among them.
  [[nodiscard]] std::span<const Item> on_this_side(Node from, std::span<const Item> nodes) const {
    const NodeIndex border = is_reverse(axis_) ? from.index : from.document->end(from.index);
    const auto split = std::ranges::lower_bound(nodes, border, {}, [](const Item& item) { return item.node().index; });
    return is_reverse(axis_) ? std::span(nodes.begin(), split) : std::span(split, nodes.end());
  }

  /// False after an error, which may have come from a node on the other side.
  bool search(Context& context, const Focus& focus, bool stops_at_first, Sequence& found) const {
    try {
      operand(1).each(context, focus, [&](const Item& item) {
        const Node from = focus.item.node();
        if (is_on_axis(from, item.node().index)) found.push_back(item);
        return (stops_at_first && !found.empty()) || (is_reverse(axis_) && item.node().index >= from.index);
      });
      return true;
    } catch (const XPathError& error) {
      if (error.is_limit()) throw;
      return false;
    }
  }

  Axis axis_;
};

}  // namespace

NewExpression make_sideways(Axis axis, const Expression& plain, const Expression& on_both_sides) {
  return std::make_unique<Sideways>(axis, plain, on_both_sides);
}

}  // namespace xmlmap::xpath
