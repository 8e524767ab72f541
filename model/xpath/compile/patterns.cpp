// A match pattern becomes a test that goes from the node up: `a/b[c]` is `self::b and ../self::a and c`.

#include "model/xpath/compile/compiler.hpp"

namespace xmlmap::xpath {

const Expression& Compiler::pattern(const Syntax& syntax) {
  here_.focus_yield = Yield::nodes;
  Operands alternatives;
  for (const Syntax& part : syntax.kind == Syntax::Kind::union_of ? std::span(syntax.parts) : std::span(&syntax, 1)) {
    const Expression* const test = match(part, nullptr);
    alternatives.push_back(&add(test != nullptr ? make_false_on_error(*test) : make_constant(Item::of_boolean(true))));
  }
  return alternatives.size() == 1 ? *alternatives[0] : junction(std::move(alternatives), false);
}

/// The test whether `syntax` selects the context node from some node that passes `origin_test`. A null test passes all.
const Expression* Compiler::match(const Syntax& syntax, const Expression* origin_test) {
  using Kind = Syntax::Kind;
  const Restorer restorer(here_);
  enter(syntax);
  const std::span<const Syntax> parts = syntax.parts;
  const auto test_of = [&](const Syntax& part) {
    const Expression* const test = match(part, origin_test);
    return test != nullptr ? test : &add(make_constant(Item::of_boolean(true)));
  };
  if (syntax.kind == Kind::context_item) return origin_test;
  if (syntax.kind == Kind::step && stays_inside(syntax.axis)) return match_step(syntax, origin_test);
  if (syntax.kind == Kind::root && origin_test == nullptr)
    return &add(make_step(program_, Axis::self, {.kind = NodeKind::document}));
  if (syntax.kind == Kind::path) {
    // Every tree starts at a document node, so a leading // asks nothing more.
    const bool starts_anywhere = origin_test == nullptr && parts.size() > 2 && parts[0].kind == Kind::root &&
                                 parts[1].kind == Kind::step && parts[1].axis == Axis::descendant_or_self &&
                                 parts[1].test == NodeTest() && parts[1].parts.empty();
    for (const Syntax& part : parts.subspan(starts_anywhere ? 2 : 0)) origin_test = match(part, origin_test);
    return origin_test;
  }
  if (syntax.kind == Kind::union_of) {
    Operands tests;
    for (const Syntax& part : parts) tests.push_back(test_of(part));
    return &junction(std::move(tests), false);
  }
  if (syntax.kind == Kind::filter && !are_positional(parts.subspan(1))) {
    Operands tests = {test_of(parts[0])};
    for (const Syntax& predicate : parts.subspan(1)) tests.push_back(&predicate_of(predicate, Yield::nodes));
    return &junction(std::move(tests), true);
  }
  const Expression& nodes = compile(syntax);
  if (nodes.traits().is_atomic()) {
    throw XPathError("XTSE0340", "a pattern must select nodes", "put the condition in a predicate: name[…]",
                     syntax.offset);
  }
  return &selected_from_some_node(nodes, origin_test);
}

/// What cannot be turned round is evaluated from every node, as the standard defines it.
const Expression& Compiler::selected_from_some_node(const Expression& nodes, const Expression* origin_test) {
  if (origin_test == nullptr && nodes.traits().uses.level >= Dependencies::only_root)
    return add(make_membership(nodes));
  const Expression* origins = &add(make_path(add(make_root()), add(make_step(program_, Axis::descendant_or_self, {}))));
  if (origin_test != nullptr) origins = &add(make_filter(*origins, *origin_test));
  return add(make_membership(add(make_path(*origins, nodes))));
}

const Expression* Compiler::match_step(const Syntax& step, const Expression* origin_test) {
  const bool is_next_to_origin = goes_one_down(step.axis);
  const bool counts = are_positional(step.parts);
  if (counts && !is_next_to_origin) return &selected_from_some_node(compile(step), origin_test);

  const auto is_a = [&](NodeKind kind) -> const Expression& {
    return add(make_step(program_, Axis::self, {.kind = kind}));
  };
  Operands tests;
  if (step.test != NodeTest()) tests.push_back(&add(make_step(program_, Axis::self, step.test)));
  if (step.axis == Axis::attribute) {
    if (step.test.kind != NodeKind::attribute) tests.push_back(&is_a(NodeKind::attribute));
  } else if (step.axis != Axis::self && step.test.kind.value_or(NodeKind::attribute) == NodeKind::attribute) {
    tests.push_back(&add(make_truth(is_a(NodeKind::attribute), true)));
    if (step.axis != Axis::descendant_or_self) tests.push_back(&add(make_ancestor(1)));
  }
  if (origin_test != nullptr) {
    const Axis back = is_next_to_origin               ? Axis::parent
                      : step.axis == Axis::self       ? Axis::self
                      : step.axis == Axis::descendant ? Axis::ancestor
                                                      : Axis::ancestor_or_self;
    tests.push_back(&add(make_filter(add(make_step(program_, back, {})), *origin_test)));
  }
  if (counts) {
    tests.push_back(&add(make_membership(axis_step(&add(make_ancestor(1)), step, step.axis))));
  } else {
    for (const Syntax& predicate : step.parts) tests.push_back(&predicate_of(predicate, Yield::nodes));
  }
  return tests.empty() ? nullptr : tests.size() == 1 ? tests[0] : &junction(std::move(tests), true);
}

}  // namespace xmlmap::xpath
