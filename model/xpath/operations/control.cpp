// Conditions, loops and calls of the caller's functions.

#include <fmt/core.h>

#include "model/xpath/evaluate/conversions.hpp"
#include "model/xpath/operations/operations.hpp"

namespace xmlmap::xpath {
namespace {

class Truth final : public BooleanExpression {
 public:
  Truth(const Expression& value, bool is_negated)
      : BooleanExpression(is_negated ? "not" : "boolean", {&value}), is_negated_(is_negated) {}

  bool test(Context& context, const Focus& focus) const override {
    return operand(0).test(context, focus) != is_negated_;
  }

 private:
  bool is_negated_;
};

class Junction final : public BooleanExpression {
 public:
  Junction(Operands conditions, bool needs_all)
      : BooleanExpression(needs_all ? "and" : "or", std::move(conditions)), needs_all_(needs_all) {
    if (needs_all) shape_ = Shape::conjunction;
  }

  bool test(Context& context, const Focus& focus) const override {
    for (const Expression* condition : operands()) {
      if (condition->test(context, focus) != needs_all_) return !needs_all_;
    }
    return needs_all_;
  }

 private:
  bool needs_all_;
};

class Condition final : public Expression {
 public:
  Condition(const Expression& test, const Expression& then, const Expression& otherwise)
      : Expression("if", {&test, &then, &otherwise}, either_yield(then.traits().yield, otherwise.traits().yield)) {
    traits_.at_most_one = then.traits().at_most_one && otherwise.traits().at_most_one;
    traits_.is_ordered = then.traits().is_ordered && otherwise.traits().is_ordered;
    traits_.may_repeat = then.traits().may_repeat || otherwise.traits().may_repeat;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return branch(context, focus).each(context, focus, visit);
  }
  bool any(Context& context, const Focus& focus, Visitor visit) const override {
    return branch(context, focus).any(context, focus, visit);
  }
  std::size_t count(Context& context, const Focus& focus) const override {
    return branch(context, focus).count(context, focus);
  }
  Item first(Context& context, const Focus& focus, bool* has_more) const override {
    return branch(context, focus).first(context, focus, has_more);
  }
  bool test(Context& context, const Focus& focus) const override { return branch(context, focus).test(context, focus); }

 private:
  const Expression& branch(Context& context, const Focus& focus) const {
    return operand(operand(0).test(context, focus) ? 1 : 2);
  }
};

class ForEach final : public Expression {
 public:
  ForEach(Slot slot, const Expression& items, const Expression& body)
      : Expression("for", {&items, &body}, body.traits().yield), slot_(slot) {
    distinguish(slot);
    std::erase(traits_.uses.variables, slot);
    traits_.at_most_one = items.traits().at_most_one && body.traits().at_most_one;
    loops_ = true;
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    return operand(0).each(context, focus, [&](const Item& item) {
      ScopedBinding variable(context, slot_);
      variable.bind({&item, 1});
      return operand(1).each(context, focus, visit);
    });
  }

 private:
  Slot slot_;
};

class Quantifier final : public BooleanExpression {
 public:
  Quantifier(Slot slot, const Expression& items, const Expression& test, bool needs_all)
      : BooleanExpression(needs_all ? "every" : "some", {&items, &test}), slot_(slot), needs_all_(needs_all) {
    distinguish(slot);
    std::erase(traits_.uses.variables, slot);
    loops_ = true;
  }

  bool test(Context& context, const Focus& focus) const override {
    ScopedBinding variable(context, slot_);
    return needs_all_ != operand(0).any(context, focus, [&](const Item& item) {
      variable.bind({&item, 1});
      return test_and_rewind(operand(1), context, focus) != needs_all_;
    });
  }

 private:
  Slot slot_;
  bool needs_all_;
};

class Let final : public Expression {
 public:
  Let(Slot slot, const Expression& value, const Expression& body) : Expression("let", {&value, &body}), slot_(slot) {
    distinguish(slot);
    select_from(body.traits());
    std::erase(traits_.uses.variables, slot);
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    ScratchSequence value(context);
    PendingValue pending{.expression = &operand(0), .focus = focus, .items = &value.items};
    ScopedBinding variable(context, slot_);
    variable.bind(pending);
    return operand(1).each(context, focus, visit);
  }

 private:
  Slot slot_;
};

class UserCall final : public Expression {
 public:
  UserCall(const UserFunction& function, Operands arguments)
      : Expression("call", std::move(arguments), yield_of(function.signature.result)),
        function_(function),
        result_name_(fmt::format("the result of {}()", function.signature.name.local)) {
    distinguish(reinterpret_cast<std::uintptr_t>(&function));
    traits_.uses.add({.variables = {any_variable_slot}});
    traits_.at_most_one = traits_.is_ordered = !function.signature.result.allows_many;
    for (const FunctionSignature::Parameter& parameter : function.signature.parameters) {
      parameter_names_.push_back(fmt::format("${} of {}()", parameter.name.local, function.signature.name.local));
    }
  }

  /// The caller may be the same function, so it sees no item until its own variables are back.
  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    context.check_stack();
    ScratchSequence result(context);
    call_from(0, context, focus, nullptr, result.items);
    convert(context, result.items, function_.signature.result, result_name_);
    return visit_all(result.items, visit);
  }

 private:
  struct Argument {
    const Sequence& items;
    const Argument* previous;
  };

  /// All the arguments are evaluated before any is bound.
  void call_from(std::size_t index, Context& context, const Focus& focus, const Argument* previous,
                 Sequence& result) const {
    if (index == operands().size()) return bind_from(index, context, previous, result);
    ScratchSequence value(context);
    operand(index).append(context, focus, value.items);
    convert(context, value.items, function_.signature.parameters[index].type, parameter_names_[index]);
    const Argument argument{.items = value.items, .previous = previous};
    call_from(index + 1, context, focus, &argument, result);
  }

  void bind_from(std::size_t count, Context& context, const Argument* last, Sequence& result) const {
    if (last != nullptr) {
      ScopedBinding parameter(context, function_.parameters[count - 1]);
      parameter.bind(last->items);
      return bind_from(count - 1, context, last->previous, result);
    }
    if (function_.body == nullptr) throw XPathError("XPST0017", result_name_ + " is not defined");
    function_.body->append(context, Focus(), result);
  }

  const UserFunction& function_;
  std::string result_name_;
  std::vector<std::string> parameter_names_;
};

class FalseOnError final : public BooleanExpression {
 public:
  explicit FalseOnError(const Expression& test) : BooleanExpression("try", {&test}) {}

  bool test(Context& context, const Focus& focus) const override {
    try {
      return operand(0).test(context, focus);
    } catch (const XPathError& error) {
      if (error.is_limit() || error.code() == "XTDE0640") throw;
      return false;
    }
  }
};

}  // namespace

NewExpression make_truth(const Expression& value, bool is_negated) {
  return std::make_unique<Truth>(value, is_negated);
}
NewExpression make_junction(Operands conditions, bool needs_all) {
  return std::make_unique<Junction>(std::move(conditions), needs_all);
}
NewExpression make_condition(const Expression& test, const Expression& then, const Expression& otherwise) {
  return std::make_unique<Condition>(test, then, otherwise);
}
NewExpression make_for_each(Slot slot, const Expression& items, const Expression& body) {
  return std::make_unique<ForEach>(slot, items, body);
}
NewExpression make_quantifier(Slot slot, const Expression& items, const Expression& test, bool needs_all) {
  return std::make_unique<Quantifier>(slot, items, test, needs_all);
}
NewExpression make_let(Slot slot, const Expression& value, const Expression& body) {
  return std::make_unique<Let>(slot, value, body);
}
NewExpression make_user_call(const UserFunction& function, Operands arguments) {
  return std::make_unique<UserCall>(function, std::move(arguments));
}
NewExpression make_false_on_error(const Expression& test) { return std::make_unique<FalseOnError>(test); }

}  // namespace xmlmap::xpath
