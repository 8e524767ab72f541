// The three kinds of comparison.

#include <fmt/core.h>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

bool is_one_boolean(std::span<const Item> items) { return items.size() == 1 && items[0].type() == ItemType::boolean; }

/// In XPath 1.0, nodes that are compared with a boolean count only by whether there are any.
Item beside_boolean(const Item& item) { return !is_atomic(item.type()) ? Item::of_boolean(item.is_node()) : item; }

/// It holds the value of its right operand, and tries the items of the left one as they come.
class GeneralComparison final : public BooleanExpression {
 public:
  GeneralComparison(const Expression& left, Operator comparison, const Expression& right, Mode mode)
      : BooleanExpression("=", {&left, &right}), comparison_(comparison) {
    distinguish(static_cast<std::uint64_t>(comparison));
    if (comparison == Operator::equal) shape_ = Shape::equality;
    may_meet_boolean_ =
        mode != Mode::standard && (left.traits().may_be(Yield::booleans) || right.traits().may_be(Yield::booleans));
  }

  bool test(Context& context, const Focus& focus) const override {
    const Expression& left = operand(0);
    if (left.traits().at_most_one && operand(1).traits().at_most_one) {
      return test_pair(context, left.first(context, focus, nullptr), operand(1).first(context, focus, nullptr));
    }
    if (may_meet_boolean_) return test_by_version_1(context, focus);
    const auto any_left = [&](const auto& take) {
      if (left.traits().at_most_one) {
        const Item item = left.first(context, focus, nullptr);
        return !item.is_absent() && visit_atoms(context, item, take);
      }
      return left.any(context, focus, [&](const Item& item) { return visit_atoms(context, item, take); });
    };
    if (!operand(1).traits().at_most_one) return search(context, HeldValue(operand(1), context, focus), any_left);
    const Item right = operand(1).first(context, focus, nullptr);
    return !right.is_absent() && visit_atoms(context, right, [&](const Item& second) {
      return any_left([&](const Item& first) { return holds(context, first, second); });
    });
  }

 private:
  bool holds(Context& context, const Item& left, const Item& right) const {
    return compare_generally(left, comparison_, right, context.mode, context.texts);
  }

  bool test_pair(Context& context, const Item& left, const Item& right) const {
    if (may_meet_boolean_ && (left.type() == ItemType::boolean || right.type() == ItemType::boolean)) {
      return holds(context, beside_boolean(left), beside_boolean(right));
    }
    return !left.is_absent() && !right.is_absent() && visit_atoms(context, left, [&](const Item& first) {
      return visit_atoms(context, right, [&](const Item& second) { return holds(context, first, second); });
    });
  }

  bool test_by_version_1(Context& context, const Focus& focus) const {
    const HeldValue left(operand(0), context, focus);
    const HeldValue right(operand(1), context, focus);
    if (is_one_boolean(left.items()) || is_one_boolean(right.items())) {
      const auto single = [](std::span<const Item> items) {
        return items.size() == 1 ? beside_boolean(items[0]) : Item::of_boolean(truth_of(items));
      };
      return holds(context, single(left.items()), single(right.items()));
    }
    return search(context, right, [&](const auto& take) {
      return visit_all(left.items(), [&](const Item& item) { return visit_atoms(context, item, take); });
    });
  }

  /// `any_left` gives its argument each atom of the left side, until that returns true.
  template <class AnyLeft>
  bool search(Context& context, const HeldValue& right, const AnyLeft& any_left) const {
    constexpr std::size_t most_items_to_scan = 6;
    if (right.items().empty()) return false;
    const bool may_index = comparison_ == Operator::equal && right.items().size() > most_items_to_scan;
    StoredValue::Index own_index;
    return any_left([&](const Item& first) {
      if (may_index) {
        ValueIndex* const index =
            index_of(context, right, right.stored() ? right.stored()->index_for(nullptr, 0) : own_index);
        if (index != nullptr && index->can_find(first)) return index->find(first, [](std::uint32_t) { return true; });
      }
      return std::ranges::any_of(right.items(), [&](const Item& item) {
        return visit_atoms(context, item, [&](const Item& second) { return holds(context, first, second); });
      });
    });
  }

  /// Null until the value has been searched so often that an index pays.
  static ValueIndex* index_of(Context& context, const HeldValue& value, StoredValue::Index& index) {
    constexpr std::uint32_t searches_that_an_index_costs = 4;
    if (index.values || ++index.searches < searches_that_an_index_costs) return index.values.get();
    auto values = std::make_shared<ValueIndex>(context.mode);
    for (const Item& item : value.items()) {
      const bool is_typed_node = item.is_node() && item.node().document->type(item.node().index) != nullptr;
      visit_atoms(context, item, [&](const Item& atom) {
        values->add(is_typed_node ? values->keep(atom) : atom, 0);
        return false;
      });
    }
    index.values = std::move(values);
    return index.values.get();
  }

  Operator comparison_;
  bool may_meet_boolean_ = false;
};

class ValueComparison final : public SingleExpression {
 public:
  ValueComparison(const Expression& left, Operator comparison, const Expression& right)
      : SingleExpression("eq", {&left, &right}, Yield::booleans), comparison_(comparison) {
    if (comparison == Operator::equal) shape_ = Shape::strict_equality;
    distinguish(static_cast<std::uint64_t>(comparison));
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    const Item left = only_atom(operand(0), context, focus);
    const Item right = left.is_absent() ? left : only_atom(operand(1), context, focus);
    return right.is_absent() ? right : Item::of_boolean(compare_values(left, comparison_, right));
  }

 private:
  /// Several are an error in all modes.
  Item only_atom(const Expression& side, Context& context, const Focus& focus) const {
    bool has_more = false;
    const Item item = side.first(context, focus, &has_more);
    Item found;
    visit_atoms(context, item, [&](const Item& atom) { return has_more |= !std::exchange(found, atom).is_absent(); });
    if (has_more) fail_for_several(spelling_of(Syntax::Kind::value_comparison, comparison_), item);
    return found;
  }

  Operator comparison_;
};

class NodeComparison final : public SingleExpression {
 public:
  NodeComparison(const Expression& left, Operator comparison, const Expression& right)
      : SingleExpression("is", {&left, &right}, Yield::booleans), comparison_(comparison) {
    distinguish(static_cast<std::uint64_t>(comparison));
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    const Item left = only_node(operand(0), context, focus);
    const Item right = only_node(operand(1), context, focus);
    if (left.is_absent() || right.is_absent()) return {};
    return Item::of_boolean(comparison_ == Operator::equal  ? left.node() == right.node()
                            : comparison_ == Operator::less ? precedes(left, right)
                                                            : precedes(right, left));
  }

 private:
  Item only_node(const Expression& side, Context& context, const Focus& focus) const {
    const std::string_view name = comparison_ == Operator::equal ? "is" : comparison_ == Operator::less ? "<<" : ">>";
    bool has_more = false;
    const Item item = side.first(context, focus, &has_more);
    if (has_more) fail_for_several(name, item);
    if (!is_atomic(item.type())) return item;
    throw XPathError("XPTY0004", fmt::format("{} takes nodes, but got {}", name, describe(item)),
                     "compare values with = or <");
  }

  Operator comparison_;
};

/// How well a side suits being held: a single item best, and then what changes least.
int fitness_to_hold(const Traits& side, const Traits& other) {
  const bool is_steady = side.uses.level > 0 && !std::ranges::binary_search(side.uses.variables, current_item_slot);
  if (side.at_most_one) return other.at_most_one ? 0 : 2;
  return !is_steady ? 1 : side.uses.level >= Dependencies::only_root ? 4 : 3;
}

}  // namespace

NewExpression make_general_comparison(const Expression& left, Operator comparison, const Expression& right, Mode mode) {
  if (fitness_to_hold(left.traits(), right.traits()) > fitness_to_hold(right.traits(), left.traits())) {
    return std::make_unique<GeneralComparison>(right, mirrored(comparison), left, mode);
  }
  return std::make_unique<GeneralComparison>(left, comparison, right, mode);
}
NewExpression make_value_comparison(const Expression& left, Operator comparison, const Expression& right) {
  return std::make_unique<ValueComparison>(left, comparison, right);
}
NewExpression make_node_comparison(const Expression& left, Operator comparison, const Expression& right) {
  return std::make_unique<NodeComparison>(left, comparison, right);
}

}  // namespace xmlmap::xpath
