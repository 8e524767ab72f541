#include "model/xpath/compile/compiler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/xpath/compile/rewrites.hpp"
#include "model/xpath/limits.hpp"
#include "model/xpath/operations/cached.hpp"
#include "model/xpath/values/numbers.hpp"

namespace xmlmap::xpath {
namespace {

[[noreturn]] void fail_for_length(std::size_t offset) {
  throw XPathError("XPDY0130", fmt::format("more than {} steps and operators build on each other", longest_chain),
                   "split it into parts", offset);
}

}  // namespace

const Expression& Compiler::unique(NewExpression made) {
  if (made->height() > longest_chain) fail_for_length(here_.offset);
  const auto [known, is_new] = program_.by_identity.try_emplace(made->identity(), made.get());
  if (!is_new) return *known->second;
  for (const Expression* const& operand : made->operands()) {
    const Cached* const cached = Cached::of(*operand);
    if (cached == nullptr) continue;
    // An operand is worth keeping if it outlasts what uses it.
    const bool is_looped = made->loops() && &operand != made->operands().data();
    if (is_looped || operand->traits().uses != made->traits().uses) cached->keep(program_);
    cached->add_user(program_);
  }
  return *program_.expressions.emplace_back(std::move(made));
}

const Expression& Compiler::add(NewExpression made) {
  const Expression& expression = unique(std::move(made));
  return may_repeat_value(expression.traits()) ? unique(std::make_unique<Cached>(expression)) : expression;
}

/// True if nothing that it depends on changes with each round of the innermost loop. The caller is such a loop, too.
bool Compiler::may_repeat_value(const Traits& traits) const {
  const Dependencies& uses = traits.uses;
  if (traits.is_cheap || uses.position || uses.size) return false;
  if (uses.level == 0 && here_.focus_depth == here_.loop_depth) return false;
  return std::ranges::none_of(uses.variables, [&](Slot slot) {
    const auto local = std::ranges::find(locals_, slot, &Local::slot);
    return (slot == current_item_slot ? 0 : local == locals_.end() ? -1 : local->loop_depth) == here_.loop_depth;
  });
}

const Expression& Compiler::kept(const Expression& expression) {
  if (const Cached* const cached = Cached::of(expression)) cached->keep(program_);
  return expression;
}

const Expression& Compiler::function_body(const UserFunction& function, const Syntax& body) {
  is_in_function_ = true;
  for (std::size_t index = 0; index < function.parameters.size(); ++index) {
    const auto& [name, type] = function.signature.parameters[index];
    locals_.push_back(
        {.name = &name, .slot = function.parameters[index], .yield = yield_of(type), .at_most_one = !type.allows_many});
  }
  return expression(body);
}

void Compiler::enter(const Syntax& syntax) {
  here_.offset = syntax.offset;
  if (++here_.nesting > longest_chain) fail_for_length(syntax.offset);
}

const Expression& Compiler::compile(const Syntax& syntax) {
  using Kind = Syntax::Kind;
  const Restorer restorer(here_);
  enter(syntax);
  if (const Expression* const other = compile_rewritten(syntax)) return *other;
  const std::span<const Syntax> parts = syntax.parts;
  switch (syntax.kind) {
    case Kind::sequence:
      return parts.size() == 1 ? compile(parts[0]) : add(make_sequence(compile_all(parts)));
    case Kind::string:
      return add(make_constant(Item::of_text(syntax.text)));
    case Kind::number:
      return number(syntax);
    case Kind::variable:
      return variable(syntax);
    case Kind::context_item:
      return add(make_context_item(here_.focus_yield));
    case Kind::root:
      return add(make_root());
    case Kind::step:
      return path({&syntax, 1});
    case Kind::path:
      return path(parts);
    case Kind::filter:
      return filtered(compile(parts[0]), parts.subspan(1));
    case Kind::call:
      return call(syntax);
    case Kind::any_of:
    case Kind::all_of:
      return junction(compile_all(parts), syntax.kind == Kind::all_of);
    case Kind::union_of: {
      std::span<const Syntax> whole(&syntax, 1);
      const Expression* const by_names = name_steps(nullptr, whole);
      return by_names != nullptr ? *by_names : add(make_union(compile_all(parts)));
    }
    case Kind::sign:
      return add(make_sign(syntax.operation, compile(parts[0])));
    case Kind::condition: {
      const Operands all = compile_all(parts);
      return add(make_condition(as_test(*all[0]), *all[1], *all[2]));
    }
    case Kind::for_each:
    case Kind::some:
    case Kind::every:
    case Kind::let:
      return binding(syntax);
    case Kind::instance_of:
    case Kind::treat:
    case Kind::castable:
    case Kind::cast:
    case Kind::convert:
      return add(make_type_operation(syntax.kind, compile(parts[0]), syntax.type));
    default:
      return compile_pair(syntax);
  }
}

const Expression* Compiler::compile_rewritten(const Syntax& syntax) {
  std::optional<Syntax> other = rewritten(syntax, program_.options.mode);
  return other ? &compile(rewritten_.emplace_front(std::move(*other))) : nullptr;
}

const Expression& Compiler::compile_pair(const Syntax& syntax) {
  using Kind = Syntax::Kind;
  if (const std::uint32_t divisor = divisor_of_check(syntax); divisor > 0) {
    return add(make_check_remainder(compile(syntax.parts[0].parts[0]), divisor));
  }
  const Expression& left = compile(syntax.parts[0]);
  const Expression& right = compile(syntax.parts[1]);
  switch (syntax.kind) {
    case Kind::range:
      return add(make_range(left, right));
    case Kind::comparison:
      return add(make_general_comparison(left, syntax.operation, right, program_.options.mode));
    case Kind::value_comparison:
      return add(make_value_comparison(left, syntax.operation, right));
    case Kind::node_comparison:
      return add(make_node_comparison(left, syntax.operation, right));
    case Kind::arithmetic:
      return add(make_arithmetic(left, syntax.operation, right));
    default:
      return add(make_intersection(left, right, syntax.kind == Kind::difference));
  }
}

Operands Compiler::compile_all(std::span<const Syntax> parts) {
  Operands all;
  all.reserve(parts.size());
  for (const Syntax& part : parts) all.push_back(&compile(part));
  return all;
}

/// Where only the truth of a value counts, that is kept and not the value.
const Expression& Compiler::as_test(const Expression& value) {
  return Cached::of(value) != nullptr && !value.traits().at_most_one ? add(make_truth(value, false)) : value;
}

const Expression& Compiler::junction(Operands conditions, bool needs_all) {
  for (const Expression*& condition : conditions) condition = &as_test(*condition);
  return add(make_junction(std::move(conditions), needs_all));
}

const Expression& Compiler::number(const Syntax& syntax) {
  const std::string& text = syntax.text;
  if (program_.options.mode == Mode::mapping) return add(make_constant(mapping_number(text)));
  if (text.find_first_of("eE") == std::string::npos) {
    const ItemType type = text.find('.') == std::string::npos ? ItemType::integer : ItemType::decimal;
    if (const std::optional<Decimal> exact = read_decimal(text, true))
      return add(make_constant(Item::of_decimal(*exact, type)));
    if (program_.options.mode == Mode::standard) {
      throw XPathError("FOAR0002", "a number has more than 38 digits", "add e0 to make it a double", syntax.offset);
    }
  }
  return add(make_constant(Item::of_double(read_floating(text).value_or(0))));
}

const Expression& Compiler::variable(const Syntax& syntax) {
  const auto local =
      std::find_if(locals_.rbegin(), locals_.rend(), [&](const Local& one) { return *one.name == syntax.name; });
  if (local != locals_.rend()) return add(make_variable(local->slot, local->yield, local->at_most_one));
  if (const std::optional<Variable> outer = scope_ ? scope_(syntax.name) : std::nullopt) {
    return add(make_variable(outer->index, Yield::anything, false));
  }
  const bool has_dash = syntax.name.local.find('-') != std::string::npos;
  throw XPathError("XPST0008",
                   fmt::format("there is no variable ${}", syntax.text.empty() ? syntax.name.local : syntax.text),
                   has_dash ? "define it, or put spaces around a minus" : "define it before it is used", syntax.offset);
}

const Expression& Compiler::binding(const Syntax& syntax) {
  const Expression& items = compile(syntax.parts[0]);
  const bool is_let = syntax.kind == Syntax::Kind::let;
  const Slot slot = program_.slots++;
  const Expression* body = nullptr;
  {
    const Restorer restorer(here_);
    if (!is_let && !items.traits().at_most_one) ++here_.loop_depth;
    locals_.push_back({.name = &syntax.name,
                       .slot = slot,
                       .yield = items.traits().yield,
                       .at_most_one = !is_let || items.traits().at_most_one,
                       .loop_depth = here_.loop_depth});
    body = is_let || syntax.kind == Syntax::Kind::for_each ? &compile(syntax.parts[1]) : &compile_test(syntax.parts[1]);
    locals_.pop_back();
  }
  if (is_let) return add(make_let(slot, items, *body));
  if (syntax.kind == Syntax::Kind::for_each) return add(make_for_each(slot, items, *body));
  return add(make_quantifier(slot, items, *body, syntax.kind == Syntax::Kind::every));
}

}  // namespace xmlmap::xpath
