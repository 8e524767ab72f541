// Arithmetic, and the operators on types.

#include <fmt/core.h>

#include <algorithm>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

Item arithmetic_operand(const Expression& side, Context& context, const Focus& focus) {
  const Item atom = single_atom(side, context, focus, "arithmetic");
  return is_number(atom.type()) && context.mode != Mode::compatible ? atom
                                                                    : as_operand(atom, context.mode, context.texts);
}

class Arithmetic final : public SingleExpression {
 public:
  Arithmetic(const Expression& left, Operator operation, const Expression& right)
      : SingleExpression("+", {&left, &right}, Yield::quantities), operation_(operation) {
    distinguish(static_cast<std::uint64_t>(operation));
    const Yield one = left.traits().yield;
    const Yield other = right.traits().yield;
    // Only a number can be added to a number.
    const bool is_sum = operation == Operator::plus || operation == Operator::minus;
    if (is_sum ? one == Yield::numbers || other == Yield::numbers : one == Yield::numbers && other == Yield::numbers) {
      traits_.yield = Yield::numbers;
    }
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    const Item left = arithmetic_operand(operand(0), context, focus);
    const Item right = left.is_absent() ? left : arithmetic_operand(operand(1), context, focus);
    return right.is_absent() ? right : calculate(left, operation_, right, context.mode);
  }

 private:
  Operator operation_;
};

/// Rule sets check an IBAN by spelling it as one number, which may have 68 digits.
class CheckRemainder final : public SingleExpression {
 public:
  CheckRemainder(const Expression& value, std::uint32_t divisor)
      : SingleExpression("remainder", {&value}, Yield::numbers), divisor_(divisor) {
    distinguish(std::uint64_t{divisor});
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    const Item value = single_atom(operand(0), context, focus, "xs:integer()");
    if (value.is_absent()) return value;
    const std::string_view digits = is_text(value.type()) ? value.text() : "";
    if (digits.empty() || !std::ranges::all_of(digits, [](char c) { return c >= '0' && c <= '9'; })) {
      return calculate(cast(value, ItemType::integer, context.mode, context.texts), Operator::modulo,
                       Item::of_integer(divisor_), context.mode);
    }
    std::int64_t remainder = 0;
    for (const char digit : digits) remainder = (remainder * 10 + (digit - '0')) % divisor_;
    return Item::of_integer(remainder);
  }

 private:
  std::uint32_t divisor_;
};

class Sign final : public SingleExpression {
 public:
  Sign(Operator sign, const Expression& value) : SingleExpression("sign", {&value}, Yield::numbers), sign_(sign) {
    distinguish(static_cast<std::uint64_t>(sign));
    traits_.is_cheap = value.traits().is_cheap;
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    const Item value = arithmetic_operand(operand(0), context, focus);
    if (value.is_absent()) return value;
    if (!is_number(value.type())) throw XPathError("XPTY0004", fmt::format("{} cannot take a sign", describe(value)));
    return sign_ == Operator::minus ? negated(value, context.mode) : value.as(base_number_type(value.type()));
  }

 private:
  Operator sign_;
};

class Cast final : public SingleExpression {
 public:
  Cast(const Expression& value, const SequenceType& type, bool only_asks)
      : SingleExpression(only_asks ? "castable" : "cast", {&value}, only_asks ? Yield::booleans : yield_of(type)),
        type_(type.atomic),
        allows_none_(type.allows_none),
        only_asks_(only_asks),
        name_(fmt::format("xs:{}()", name_of(type_))) {
    distinguish(type);
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    if (only_asks_) return Item::of_boolean(is_castable(context, focus));
    const Item value = single_atom(operand(0), context, focus, name_);
    if (!value.is_absent()) return cast(value, type_, context.mode, context.texts);
    if (allows_none_) return value;
    throw XPathError("XPTY0004", fmt::format("there is no value to cast to xs:{}", name_of(type_)),
                     fmt::format("write cast as xs:{}? to allow for none", name_of(type_)));
  }

 private:
  bool is_castable(Context& context, const Focus& focus) const {
    bool has_more = false;
    Item value;
    visit_atoms(context, operand(0).first(context, focus, &has_more),
                [&](const Item& atom) { return has_more |= !std::exchange(value, atom).is_absent(); });
    if (has_more || value.is_absent()) return !has_more && allows_none_;
    try {
      return try_cast(value, type_, context.mode, context.texts).has_value();
    } catch (const XPathError& error) {
      if (error.is_limit()) throw;
      return false;
    }
  }

  ItemType type_;
  bool allows_none_;
  bool only_asks_;
  std::string name_;
};

class InstanceOf final : public BooleanExpression {
 public:
  InstanceOf(const Expression& value, const SequenceType& type) : BooleanExpression("instance", {&value}), type_(type) {
    distinguish(type);
  }

  bool test(Context& context, const Focus& focus) const override {
    return matches(type_, HeldValue(operand(0), context, focus).items());
  }

 private:
  SequenceType type_;
};

class TypeCheck final : public Expression {
 public:
  TypeCheck(const Expression& value, const SequenceType& type, bool converts)
      : Expression(converts ? "convert" : "treat", {&value}), type_(type), converts_(converts) {
    distinguish(type);
    if (!converts || type.kind != SequenceType::Kind::atomic) select_from(value.traits());
    if (yield_of(type) != Yield::anything) traits_.yield = yield_of(type);
    traits_.at_most_one |= !type.allows_many;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    ScratchSequence value(context);
    operand(0).append(context, focus, value.items);
    if (converts_) {
      convert(context, value.items, type_, "a variable");
    } else if (!matches(type_, value.items)) {
      fail_for_type("XPDY0050", "the value before treat as", type_, value.items);
    }
    return visit_all(value.items, visit);
  }

 private:
  SequenceType type_;
  bool converts_;
};

}  // namespace

NewExpression make_arithmetic(const Expression& left, Operator operation, const Expression& right) {
  return std::make_unique<Arithmetic>(left, operation, right);
}
NewExpression make_check_remainder(const Expression& value, std::uint32_t divisor) {
  return std::make_unique<CheckRemainder>(value, divisor);
}
NewExpression make_sign(Operator sign, const Expression& value) { return std::make_unique<Sign>(sign, value); }

NewExpression make_type_operation(Syntax::Kind kind, const Expression& value, const SequenceType& type) {
  using Kind = Syntax::Kind;
  if (kind == Kind::cast || kind == Kind::castable) return std::make_unique<Cast>(value, type, kind == Kind::castable);
  if (kind == Kind::instance_of) return std::make_unique<InstanceOf>(value, type);
  return std::make_unique<TypeCheck>(value, type, kind == Kind::convert);
}

}  // namespace xmlmap::xpath
