// Paths and predicates. A predicate that does not count is applied to the whole path before it, and not to its last
// step alone. Then that path can be kept and indexed, although the predicate changes.

#include <algorithm>

#include "model/support/strings.hpp"
#include "model/xpath/compile/compiler.hpp"
#include "model/xpath/compile/rewrites.hpp"
#include "model/xpath/functions/function.hpp"
#include "model/xpath/operations/cached.hpp"

namespace xmlmap::xpath {
namespace {

bool is_bare_step(const Syntax& syntax, Axis axis) {
  return syntax.kind == Syntax::Kind::step && syntax.axis == axis && syntax.test == NodeTest() && syntax.parts.empty();
}

bool is_name_step(const Syntax& syntax) {
  const NodeKind kind = syntax.axis == Axis::child ? NodeKind::element : NodeKind::attribute;
  return syntax.kind == Syntax::Kind::step && goes_one_down(syntax.axis) && syntax.test.kind == kind &&
         is_exact(syntax.test);
}

/// The steps that one step of a `NamePath` stands for; none if it cannot.
std::span<const Syntax> alternatives_of(const Syntax& syntax) {
  if (is_name_step(syntax)) return {&syntax, 1};
  const bool fits =
      syntax.kind == Syntax::Kind::union_of && syntax.parts.size() <= NamePath::most_names &&
      std::ranges::all_of(syntax.parts, [](const Syntax& part) { return is_name_step(part) && part.parts.empty(); });
  return fits ? std::span(syntax.parts) : std::span<const Syntax>();
}

/// The position after which a predicate such as `position() <= 3` holds no more; 0 if that is not plain to see.
std::size_t last_position_in(const Syntax& predicate) {
  using enum Operator;
  const bool compares = predicate.kind == Syntax::Kind::comparison || predicate.kind == Syntax::Kind::value_comparison;
  if (!compares || !predicate.parts[0].calls("position") || predicate.parts[1].kind != Syntax::Kind::number) return 0;
  const bool has_end =
      predicate.operation == equal || predicate.operation == less || predicate.operation == less_or_equal;
  return has_end ? whole_number<std::size_t>(predicate.parts[1].text).value_or(0) : 0;
}

bool is_equality(const Expression& test) {
  return test.shape() == Expression::Shape::equality || test.shape() == Expression::Shape::strict_equality;
}

bool is_same_for_all_items(const Dependencies& uses) {
  return uses.level >= Dependencies::only_root && !uses.position && !uses.size;
}

}  // namespace

void Compiler::enter_focus(Yield yield) {
  here_.focus_depth = ++here_.loop_depth;
  here_.focus_yield = yield;
}

const Expression& Compiler::follow(const Expression* from, const Expression& step) {
  return from == nullptr ? step : add(make_path(*from, step));
}

const Expression& Compiler::path(std::span<const Syntax> parts) {
  const auto is_step = [](const Syntax& part) { return part.kind == Syntax::Kind::step; };
  if (parts.size() > 1 && parts[0].kind == Syntax::Kind::context_item && is_step(parts[1])) parts = parts.subspan(1);
  const std::span<const Syntax> rest = parts.subspan(1);
  const bool starts_far_away =
      parts[0].kind == Syntax::Kind::variable || (is_step(parts[0]) && parts[0].axis == Axis::ancestor);
  if (starts_far_away && std::ranges::all_of(rest, is_step) &&
      std::ranges::any_of(rest, [](const Syntax& step) { return !step.parts.empty(); })) {
    return steps_from_likely_one(compile(parts[0]), rest);
  }
  const auto levels =
      std::ranges::find_if_not(parts, [](const Syntax& part) { return is_bare_step(part, Axis::parent); }) -
      parts.begin();
  return steps_from(levels > 0 ? &add(make_ancestor(levels)) : nullptr, parts.subspan(levels));
}

/// `ancestor::a` or `$a` is found anew for each context, but is most often the same node as last time. So the steps
/// are kept for that node.
const Expression& Compiler::steps_from_likely_one(const Expression& from, std::span<const Syntax> steps) {
  const Expression& from_one = follow(&from, in_focus_of(&from, [&]() -> const Expression& {
    ++here_.loop_depth;
    return steps_from(nullptr, steps);
  }));
  if (from.traits().at_most_one) return from_one;
  const Expression& second = add(make_subscript(from, add(make_constant(Item::of_integer(2)))));
  return add(make_condition(add(make_call(*find_function("exists"), {&second})), steps_from(&from, steps), from_one));
}

const Expression& Compiler::steps_from(const Expression* from, std::span<const Syntax> parts) {
  const Expression* so_far = from;
  while (!parts.empty()) {
    if (const Expression* const longer = name_steps(so_far, parts)) {
      so_far = longer;
      continue;
    }
    const bool is_descent = parts.size() > 1 && is_bare_step(parts[0], Axis::descendant_or_self) &&
                            parts[1].kind == Syntax::Kind::step && parts[1].axis == Axis::child &&
                            !are_positional(parts[1].parts);
    const Syntax& part = parts[is_descent ? 1 : 0];
    parts = parts.subspan(is_descent ? 2 : 1);
    if (part.kind == Syntax::Kind::step) {
      so_far = &axis_step(so_far, part, is_descent ? Axis::descendant : part.axis);
    } else if (so_far == nullptr) {
      so_far = &compile(part);
    } else {
      so_far = &follow(so_far, in_focus_of(so_far, [&]() -> const Expression& { return compile(part); }));
    }
  }
  return *so_far;
}

/// Takes as many steps by name from the front of `parts` as it can. Null if one plain step would do as well.
const Expression* Compiler::name_steps(const Expression* from, std::span<const Syntax>& parts) {
  NamePath names{.starts_at_any_depth = is_bare_step(parts[0], Axis::descendant_or_self)};
  std::size_t taken = names.starts_at_any_depth ? 1 : 0;
  std::span<const Syntax> predicates;
  for (; taken < parts.size() && predicates.empty() && names.steps.size() < NamePath::most_steps; ++taken) {
    const std::span<const Syntax> alternatives = alternatives_of(parts[taken]);
    if (alternatives.empty() || are_positional(alternatives[0].parts)) break;
    predicates = alternatives[0].parts;
    std::vector<TestedNameId>& step = names.steps.emplace_back();
    for (const Syntax& alternative : alternatives) step.push_back(program_.id_of(alternative.test));
  }
  if (names.steps.empty() || (taken == 1 && parts[0].kind == Syntax::Kind::step)) return nullptr;
  parts = parts.subspan(taken);
  return &filtered(follow(from, in_focus_of(from, [&]() -> const Expression& { return add(make_name_path(names)); })),
                   predicates);
}

const Expression& Compiler::axis_step(const Expression* from, const Syntax& step, Axis axis) {
  if (axis == Axis::namespaces && program_.options.mode != Mode::mapping) {
    throw XPathError("XPST0010", "the namespace axis is not supported",
                     "use in-scope-prefixes() and namespace-uri-for-prefix()", step.offset);
  }
  const bool counts = are_positional(step.parts);
  if (is_sideways(axis) && !counts && (from == nullptr || from->traits().at_most_one) && gains_from_both_sides(step)) {
    return follow(from, in_focus_of(from, [&]() -> const Expression& { return sideways_step(step); }));
  }
  const bool runs_back = counts && is_reverse(axis);
  // From one node, a forward step counts as the whole path does.
  const bool filters_path = !counts || (!runs_back && (from == nullptr || from->traits().at_most_one));
  const Expression& nodes = in_focus_of(from, [&]() -> const Expression& {
    const Expression& all = add(make_step(program_, axis, step.test, runs_back));
    if (filters_path) return all;
    const Expression& chosen = filtered(all, step.parts);
    return chosen.traits().is_ordered ? chosen : add(make_reversed(chosen));
  });
  return filters_path ? filtered(follow(from, nodes), step.parts) : follow(from, nodes);
}

/// True if what the step finds on both sides of its context node can be kept, or looked up.
bool Compiler::gains_from_both_sides(const Syntax& step) {
  if (step.parts.empty()) return !is_exact(step.test);
  const auto is_steady = [&](const Syntax& predicate) {
    return std::ranges::none_of(predicate_of(predicate, Yield::nodes).traits().uses.variables, [&](Slot slot) {
      return slot == current_item_slot || std::ranges::count(locals_, slot, &Local::slot) > 0;
    });
  };
  const auto changing = std::ranges::find_if_not(step.parts, is_steady);
  if (changing == step.parts.end()) return true;
  const Expression& predicate = predicate_of(*changing, Yield::nodes);
  return is_equality(predicate.shape() == Expression::Shape::conjunction ? *predicate.operands()[0] : predicate);
}

const Expression& Compiler::sideways_step(const Syntax& step) {
  const bool is_to_siblings = step.axis == Axis::preceding_sibling || step.axis == Axis::following_sibling;
  const Expression& top = add(is_to_siblings ? make_ancestor(1) : make_root());
  const Expression& all = follow(&top, in_focus_of(&top, [&]() -> const Expression& {
    return add(make_step(program_, is_to_siblings ? Axis::child : Axis::descendant, step.test));
  }));
  const Expression& plain = filtered(add(make_step(program_, step.axis, step.test)), step.parts);
  return add(make_sideways(step.axis, plain, filtered(all, step.parts)));
}

const Expression& Compiler::predicate_of(const Syntax& predicate, Yield focus) {
  if (const auto known = predicates_.find(&predicate); known != predicates_.end()) return *known->second;
  const Restorer restorer(here_);
  enter_focus(focus);
  const Expression* compiled = &compile(predicate);
  if (compiled->traits().yield == Yield::nodes) compiled = &as_test(*compiled);
  return *(predicates_[&predicate] = compiled);
}

bool Compiler::are_positional(std::span<const Syntax> predicates) {
  return std::ranges::any_of(
      predicates, [&](const Syntax& one) { return predicate_of(one, Yield::nodes).traits().is_positional(); });
}

const Expression& Compiler::filtered(const Expression& items, std::span<const Syntax> predicates) {
  const Expression* so_far = &items;
  for (const Syntax& predicate : predicates) {
    if (const std::size_t last = last_position_in(predicate); last > 0) so_far = &add(make_head(*so_far, last));
    so_far = &with_predicate(*so_far, predicate_of(predicate, items.traits().yield));
  }
  return *so_far;
}

const Expression& Compiler::with_predicate(const Expression& items, const Expression& predicate) {
  const Traits& traits = predicate.traits();
  if (traits.uses.level == Dependencies::no_item && !traits.uses.position) return add(make_subscript(items, predicate));
  const Operands& sides = predicate.operands();
  const Expression::Shape shape = predicate.shape();
  if (shape == Expression::Shape::conjunction && !traits.is_positional()) {
    const Expression* so_far = &items;
    const auto is_join = [](const Expression* part) { return is_equality(*part); };
    // Only what can be kept gains from being taken apart.
    if (Cached::of(items) != nullptr && std::ranges::any_of(sides, is_join)) {
      for (const Expression* part : sides) {
        so_far =
            &with_predicate(*so_far, part->traits().may_be(Yield::numbers) ? add(make_truth(*part, false)) : *part);
      }
      return *so_far;
    }
  }
  for (std::size_t side = 0; side < 2 && is_equality(predicate); ++side) {
    const Expression& key = *sides[side];
    const Expression& probe = *sides[1 - side];
    const Dependencies& own = key.traits().uses;
    if (own.position || own.size || !is_same_for_all_items(probe.traits().uses)) continue;
    if (own.level < Dependencies::only_root) {
      return add(make_join(items, {.predicate = predicate,
                                   .key = key,
                                   .probe = probe,
                                   .is_strict = shape == Expression::Shape::strict_equality}));
    }
  }
  return add(make_filter(items, predicate));
}

}  // namespace xmlmap::xpath
