#include "model/xpath/functions/function.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace xmlmap::xpath {
namespace {

const std::unordered_map<std::string_view, const Function*>& functions_by_name() {
  static const auto all = [] {
    std::unordered_map<std::string_view, const Function*> found;
    for (const auto list : {text_functions(), regex_functions(), number_functions(), sequence_functions(),
                            node_functions(), time_functions(), lookup_functions(), format_functions()}) {
      for (const Function& function : list) found.emplace(function.name, &function);
    }
    return found;
  }();
  return all;
}

class SingleCall final : public SingleExpression {
 public:
  SingleCall(const Function& function, Operands arguments)
      : SingleExpression(function.name, std::move(arguments), function.yield),
        run_(std::get<Function::Single>(function.run)),
        name_(std::string(function.name) + "()") {
    traits_.uses.position |= function.name == "position";
    traits_.uses.size |= function.name == "last";
  }

  Item first(Context& context, const Focus& focus, bool* /*has_more*/) const override {
    return run_({operands(), name_, context, focus});
  }

 private:
  Function::Single run_;
  std::string name_;
};

class SequenceCall final : public Expression {
 public:
  SequenceCall(const Function& function, Operands arguments)
      : Expression(function.name, std::move(arguments), function.yield),
        run_(std::get<Function::Several>(function.run)),
        name_(std::string(function.name) + "()") {
    traits_.is_ordered = function.yield == Yield::nodes;
    if (function.name == "key") traits_.uses.add({.variables = {any_variable_slot}});
  }

  bool each(Context& context, const Focus& focus, Visitor visit) const override {
    ScratchSequence result(context);
    run_({operands(), name_, context, focus}, result.items);
    return visit_all(result.items, visit);
  }

 private:
  Function::Several run_;
  std::string name_;
};

}  // namespace

Item Call::atom(std::size_t index, ItemType type) const {
  const Item value = atom(index);
  return value.is_absent() ? value : converted(context, value, type, name_);
}

Item Call::node(std::size_t index) const {
  const Item value = item(index);
  if (is_atomic(value.type())) fail("XPTY0004", "takes a node, but got " + describe(value));
  return value;
}

Item Call::number(std::size_t index) const {
  const Item value = as_operand(atom(index), context.mode, context.texts);
  if (value.is_absent() || is_number(value.type())) return value;
  fail("XPTY0004", "takes a number, but got " + describe(value), "cast it, as in xs:decimal(…)");
}

std::string_view Call::other_text(const Item& value) const {
  if (context.mode != Mode::standard || value.is_absent()) return string_value(value, context.mode, context.texts);
  std::optional<std::string_view> text;
  visit_atoms(context, value, [&](const Item& one) {
    if (text) fail_for_several(name_, value);
    text = converted(context, one, ItemType::string, name_).text();
    return false;
  });
  return text.value_or("");
}

Item Call::required(std::size_t index, ItemType type) const {
  const Item value = atom(index, type);
  if (!value.is_absent()) return value;
  if (context.mode != Mode::standard && type == ItemType::string) return Item::of_text("");
  if (context.mode != Mode::standard && type == ItemType::double_float) return not_a_number();
  fail("XPTY0004", fmt::format("needs an xs:{} as argument {}, but got nothing", name_of(type), index + 1));
}

std::int64_t Call::integer(std::size_t index) const {
  constexpr Decimal::Units most = std::numeric_limits<std::int32_t>::max();
  return static_cast<std::int64_t>(std::clamp(required(index, ItemType::integer).decimal().units(), -most, most));
}

Node Call::element(std::size_t index) const {
  const Item value = node(index);
  if (value.is_absent() || value.node().kind() != NodeKind::element)
    fail("XPTY0004", "takes an element, but got " + describe(value));
  return value.node();
}

void Call::check_collation_name(std::string_view uri) const {
  if (uri == code_point_collation) return;
  fail("FOCH0002", fmt::format("does not know the collation {}", in_quotes(uri)),
       "leave it out, and use lower-case() to ignore case");
}

void Call::fail(std::string_view code, std::string_view cause, std::string hint) const {
  throw XPathError(code, fmt::format("{} {}", name_, cause), std::move(hint));
}

const Function* find_function(std::string_view name) {
  const auto found = functions_by_name().find(name);
  return found == functions_by_name().end() ? nullptr : found->second;
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const auto& [name, function] : functions_by_name()) names.emplace_back(name);
  std::ranges::sort(names);
  return names;
}

NewExpression make_call(const Function& function, Operands arguments) {
  if (std::holds_alternative<Function::Single>(function.run))
    return std::make_unique<SingleCall>(function, std::move(arguments));
  return std::make_unique<SequenceCall>(function, std::move(arguments));
}

}  // namespace xmlmap::xpath
