// Constants, variables and sequences.

#include <fmt/core.h>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/limits.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class Constant final : public SingleExpression {
 public:
  explicit Constant(const Item& value) : SingleExpression("constant", {}, yield_of(value.type())), value_(value) {
    traits_.is_cheap = true;
    distinguish(name_of(value.type()));
    if (value.views_text()) value_ = Item::of_text(text_ = value.text(), value.type());
    TextStore texts;
    distinguish(is_decimal(value.type()) ? value.decimal().text() : string_value(value, Mode::standard, texts));
  }

  Item first(Context& /*context*/, const Focus& /*focus*/, bool* /*has_more*/) const override { return value_; }

 private:
  std::string text_;
  Item value_;
};

class ContextItem final : public SingleExpression {
 public:
  explicit ContextItem(Yield yield) : SingleExpression(".", {}, yield) {
    distinguish(static_cast<std::uint64_t>(yield));
    traits_.uses.level = 0;
    traits_.is_cheap = traits_.stays_inside = traits_.has_one_origin = true;
  }

  Item first(Context& /*context*/, const Focus& focus, bool* /*has_more*/) const override {
    if (focus.item.is_absent()) fail_for_context_item(focus.item);
    return focus.item;
  }
};

class VariableReference final : public Expression {
 public:
  VariableReference(Slot slot, Yield yield, bool at_most_one) : Expression("$", {}, yield), slot_(slot) {
    distinguish(slot);
    traits_.uses.variables = {slot};
    traits_.is_cheap = true;
    traits_.at_most_one = traits_.is_ordered = traits_.is_flat = at_most_one;
  }

  bool each(Context& context, const Focus& /*focus*/, Visitor visit) const override {
    return visit_all(context.value_of(slot_), visit);
  }
  Item first(Context& context, const Focus& /*focus*/, bool* has_more) const override {
    const std::span<const Item> items = context.value_of(slot_);
    if (has_more != nullptr && items.size() > 1) *has_more = true;
    return items.empty() ? Item() : items[0];
  }
  std::size_t count(Context& context, const Focus& /*focus*/) const override { return context.value_of(slot_).size(); }
  Item at(Context& context, const Focus& /*focus*/, std::size_t position) const override {
    const std::span<const Item> items = context.value_of(slot_);
    return position <= items.size() ? items[position - 1] : Item();
  }
  std::shared_ptr<StoredValue> stored(Context& context, const Focus& /*focus*/) const override {
    return context.stored_value_of(slot_);
  }

 private:
  Slot slot_;
};

class Concatenation final : public Expression {
 public:
  explicit Concatenation(Operands parts) : Expression(",", std::move(parts)) {
    traits_.is_cheap = traits_.at_most_one = traits_.is_ordered = traits_.is_flat = operands().empty();
    traits_.yield = operands().empty() ? Yield::nodes : operand(0).traits().yield;
    for (const Expression* part : operands()) traits_.yield = either_yield(traits_.yield, part->traits().yield);
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return std::ranges::any_of(operands(), [&](const Expression* part) { return part->each(context, focus, visit); });
  }
};

class Range final : public Expression {
 public:
  Range(const Expression& from, const Expression& to) : Expression("to", {&from, &to}, Yield::numbers) {}

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    const auto [from, size] = bounds(context, focus);
    if (size > most_items) {
      throw XPathError("XPDY0130", fmt::format("a range has more than {}", counted(most_items, "number")),
                       "compare with its two ends instead");
    }
    for (std::size_t index = 0; index < size; ++index) {
      if (visit(Item::of_decimal({from + index, 0}, ItemType::integer))) return true;
    }
    return false;
  }
  std::size_t count(Context& context, const Focus& focus) const override {
    const Decimal::Units size = bounds(context, focus).second;
    return size <= std::numeric_limits<std::int64_t>::max() ? static_cast<std::size_t>(size)
                                                            : Expression::count(context, focus);
  }
  Item at(Context& context, const Focus& focus, std::size_t position) const override {
    const auto [from, size] = bounds(context, focus);
    return position <= size ? Item::of_decimal({from + position - 1, 0}, ItemType::integer) : Item();
  }

 private:
  /// The first number, and how many there are.
  std::pair<Decimal::Units, Decimal::Units> bounds(Context& context, const Focus& focus) const {
    const Item from = single_atom(operand(0), context, focus, "to");
    const Item to = single_atom(operand(1), context, focus, "to");
    if (from.is_absent() || to.is_absent()) return {};
    const Decimal low = converted(context, from, ItemType::integer, "to").decimal();
    const Decimal high = converted(context, to, ItemType::integer, "to").decimal();
    if (high < low) return {};
    return {low.units(), high.minus(low).value_or(Decimal(Decimal::Units{1} << 100, 0)).units() + 1};
  }
};

}  // namespace

NewExpression make_constant(const Item& value) { return std::make_unique<Constant>(value); }
NewExpression make_context_item(Yield yield) { return std::make_unique<ContextItem>(yield); }
NewExpression make_variable(Slot slot, Yield yield, bool at_most_one) {
  return std::make_unique<VariableReference>(slot, yield, at_most_one);
}
NewExpression make_sequence(Operands parts) { return std::make_unique<Concatenation>(std::move(parts)); }
NewExpression make_range(const Expression& from, const Expression& to) { return std::make_unique<Range>(from, to); }

}  // namespace xmlmap::xpath
