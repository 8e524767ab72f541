// The operator `/`, and sets of nodes.

#include <fmt/core.h>

#include <iterator>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

[[noreturn]] void fail_for_value(std::string_view code, std::string_view user, const Item& value) {
  throw XPathError(code, fmt::format("{} takes nodes, but got {}", user, describe(value)));
}

void append_nodes(const Expression& nodes, Context& context, const Focus& focus, std::string_view user, Sequence& out) {
  nodes.any(context, focus, [&](const Item& item) {
    if (!item.is_node()) fail_for_value("XPTY0004", user, item);
    append_within_limit(out, item);
    return false;
  });
}

class Path final : public Expression {
 public:
  Path(const Expression& from, const Expression& step) : Expression("/", {&from, &step}, step.traits().yield) {
    set_inner_focus();
    const Traits& left = from.traits();
    const Traits& right = step.traits();
    const bool gives_nodes = right.yield == Yield::nodes;
    const bool keeps_order = left.at_most_one || (left.is_ordered && left.is_flat && right.stays_inside);
    traits_.at_most_one = left.at_most_one && right.at_most_one;
    needs_no_sort_ = right.is_atomic() || traits_.at_most_one || (gives_nodes && right.is_ordered && keeps_order);
    traits_.is_cheap = left.is_cheap && right.is_cheap && traits_.at_most_one;
    traits_.is_ordered = true;
    traits_.is_flat = keeps_order && right.is_flat;
    traits_.stays_inside = left.stays_inside && right.stays_inside;
    traits_.has_one_origin = left.has_one_origin && right.has_one_origin;
    const bool gives_each_once = right.is_ordered && (left.at_most_one || (left.is_ordered && right.has_one_origin));
    traits_.may_repeat = right.may_repeat || (!right.is_atomic() && !gives_each_once);
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    if (needs_no_sort_) {
      return for_each_focus(context, focus, true,
                            [&](const Focus& inner) { return operand(1).each(context, inner, visit); });
    }
    ScratchSequence found(context);
    Sequence& items = found.items;
    std::size_t sorted_size = 0;
    const auto add = [&](const Item& item) {
      if (!items.empty() && item.is_node() != items[0].is_node()) {
        throw XPathError("XPTY0018", "the last step of a path gives both nodes and other values");
      }
      append_within_limit(items, item);
      // Repeats must not pile up.
      if (item.is_node() && items.size() > 2 * sorted_size + 4'096) {
        sort_nodes(items);
        sorted_size = items.size();
      }
      return false;
    };
    const bool gives_nodes = traits_.yield == Yield::nodes;
    for_each_focus(context, focus, !gives_nodes, [&](const Focus& inner) {
      return gives_nodes ? operand(1).any(context, inner, add) : operand(1).each(context, inner, add);
    });
    if (!items.empty() && items[0].is_node()) sort_nodes(items);
    return visit_all(items, visit);
  }

  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    if (traits_.yield == Yield::anything) return each(context, focus, visit);
    return for_each_focus(context, focus, false,
                          [&](const Focus& inner) { return operand(1).any(context, inner, visit); });
  }

  Item first(Context& context, const Focus& focus, bool* has_more) const override {
    if (!is_from_one() || !needs_no_sort_) return Expression::first(context, focus, has_more);
    const Focus inner = only_focus(context, focus);
    return inner.item.is_absent() ? Item() : operand(1).first(context, inner, has_more);
  }
  std::size_t count(Context& context, const Focus& focus) const override {
    if (!is_from_one() || !needs_no_sort_) return Expression::count(context, focus);
    const Focus inner = only_focus(context, focus);
    return inner.item.is_absent() ? 0 : operand(1).count(context, inner);
  }
  Item at(Context& context, const Focus& focus, std::size_t position) const override {
    if (!is_from_one() || !needs_no_sort_) return Expression::at(context, focus, position);
    const Focus inner = only_focus(context, focus);
    return inner.item.is_absent() ? Item() : operand(1).at(context, inner, position);
  }

 private:
  [[nodiscard]] bool is_from_one() const { return operand(0).traits().at_most_one; }

  Focus only_focus(Context& context, const Focus& focus) const {
    const Item item = operand(0).first(context, focus, nullptr);
    if (is_atomic(item.type())) fail_for_value("XPTY0019", "/", item);
    return {.item = item};
  }

  template <class Take>
  bool for_each_focus(Context& context, const Focus& focus, bool keeps_order, const Take& take) const {
    if (is_from_one()) {
      const Focus inner = only_focus(context, focus);
      return !inner.item.is_absent() && take(inner);
    }
    Focus inner{.position = 0};
    const auto next = [&](const Item& item) {
      if (!item.is_node()) fail_for_value("XPTY0019", "/", item);
      inner.item = item;
      ++inner.position;
      return take(inner);
    };
    const Dependencies& uses = operand(1).traits().uses;
    if (uses.size) {
      const HeldValue nodes(operand(0), context, focus);
      inner.size = nodes.items().size();
      return visit_all(nodes.items(), next);
    }
    if (keeps_order || uses.position || operand(0).traits().may_repeat) return operand(0).each(context, focus, next);
    return operand(0).any(context, focus, next);
  }

  bool needs_no_sort_ = false;
};

class Reversed final : public Expression {
 public:
  explicit Reversed(const Expression& nearest_first) : Expression("reversed", {&nearest_first}) {
    select_from(nearest_first.traits());
    traits_.is_ordered = true;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    ScratchSequence nodes(context);
    operand(0).append(context, focus, nodes.items);
    std::ranges::reverse(nodes.items);
    return visit_all(nodes.items, visit);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return operand(0).each(context, focus, visit);
  }
};

class Union final : public Expression {
 public:
  explicit Union(Operands parts) : Expression("|", std::move(parts), Yield::nodes) {
    traits_.is_ordered = traits_.may_repeat = true;
    traits_.stays_inside =
        std::ranges::all_of(operands(), [](const Expression* part) { return part->traits().stays_inside; });
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    ScratchSequence nodes(context);
    std::size_t sorted_size = 0;
    for (const Expression* part : operands()) {
      append_nodes(*part, context, focus, "|", nodes.items);
      if (part != operands().back() && nodes.items.size() <= 2 * sorted_size + 4'096) continue;
      sort_nodes(nodes.items);
      sorted_size = nodes.items.size();
    }
    return visit_all(nodes.items, visit);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    const auto check = [&](const Item& item) {
      if (!item.is_node()) fail_for_value("XPTY0004", "|", item);
      return visit(item);
    };
    return std::ranges::any_of(operands(), [&](const Expression* part) { return part->any(context, focus, check); });
  }
};

/// The nodes of an expression in document order, without a copy if the context keeps them so.
class SortedNodes {
 public:
  SortedNodes(const Expression& nodes, Context& context, const Focus& focus, std::string_view user)
      : scratch_(context) {
    if (nodes.traits().is_ordered && nodes.traits().yield == Yield::nodes) stored_ = nodes.stored(context, focus);
    if (stored_) return;
    append_nodes(nodes, context, focus, user, scratch_.items);
    sort_nodes(scratch_.items);
  }

  [[nodiscard]] std::span<const Item> items() const { return stored_ ? stored_->items() : scratch_.items; }
  [[nodiscard]] bool contains(const Item& node) const { return std::ranges::binary_search(items(), node, precedes); }

 private:
  std::shared_ptr<StoredValue> stored_;
  ScratchSequence scratch_;
};

class Intersection final : public Expression {
 public:
  Intersection(const Expression& left, const Expression& right, bool is_difference)
      : Expression(is_difference ? "except" : "intersect", {&left, &right}), is_difference_(is_difference) {
    select_from(left.traits());
    traits_.yield = Yield::nodes;
    traits_.is_ordered = true;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    const std::string_view user = is_difference_ ? "except" : "intersect";
    const SortedNodes left(operand(0), context, focus, user);
    const SortedNodes right(operand(1), context, focus, user);
    const bool swaps = !is_difference_ && right.items().size() < left.items().size();
    return visit_all((swaps ? right : left).items(), [&](const Item& node) {
      return (swaps ? left : right).contains(node) != is_difference_ && visit(node);
    });
  }

 private:
  bool is_difference_;
};

class Membership final : public BooleanExpression {
 public:
  explicit Membership(const Expression& nodes) : BooleanExpression("among", {&nodes}) { traits_.uses.level = 0; }

  bool test(Context& context, const Focus& focus) const override {
    return SortedNodes(operand(0), context, focus, "a pattern").contains(context_node(focus));
  }
};

}  // namespace

NewExpression make_path(const Expression& from, const Expression& step) { return std::make_unique<Path>(from, step); }
NewExpression make_reversed(const Expression& nearest_first) { return std::make_unique<Reversed>(nearest_first); }
NewExpression make_union(Operands parts) { return std::make_unique<Union>(std::move(parts)); }
NewExpression make_intersection(const Expression& left, const Expression& right, bool is_difference) {
  return std::make_unique<Intersection>(left, right, is_difference);
}
NewExpression make_membership(const Expression& nodes) { return std::make_unique<Membership>(nodes); }

}  // namespace xmlmap::xpath
