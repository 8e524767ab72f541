#include "model/xpath/compile/rewrites.hpp"

#include <algorithm>
#include <charconv>

namespace xmlmap::xpath {
namespace {

using SyntaxKind = Syntax::Kind;

template <class Test>
bool has_part(const Syntax& syntax, const Test& test) {
  std::vector<const Syntax*> open = {&syntax};
  while (!open.empty()) {
    const Syntax& next = *open.back();
    open.pop_back();
    if (test(next)) return true;
    for (const Syntax& part : next.parts) open.push_back(&part);
  }
  return false;
}

bool is_general_equality(const Syntax& syntax) {
  return syntax.kind == SyntaxKind::comparison && syntax.operation == Operator::equal;
}
bool is_step(const Syntax& syntax) { return syntax.kind == SyntaxKind::step; }

std::optional<Syntax> as_comparison(const Syntax& some) {
  const auto is_variable = [&](const Syntax& part) {
    return part.kind == SyntaxKind::variable && part.name == some.name;
  };
  const Syntax& test = some.parts[1];
  for (std::size_t side = 0; side < 2 && is_general_equality(test); ++side) {
    if (is_variable(test.parts[side]) && !has_part(test.parts[1 - side], is_variable)) {
      return Syntax{
          .kind = SyntaxKind::comparison, .parts = {test.parts[1 - side], some.parts[0]}, .offset = some.offset};
    }
  }
  return std::nullopt;
}

std::optional<Syntax> as_search(const Syntax& path, const Syntax& value, Mode mode) {
  const std::span<const Syntax> steps = path.kind == SyntaxKind::path ? std::span(path.parts) : std::span(&path, 1);
  if (!std::ranges::all_of(steps, is_step) || !is_sideways(steps[0].axis)) return std::nullopt;
  // Beside a boolean, XPath 1.0 asks only whether there are nodes.
  const Syntax& last = value.kind == SyntaxKind::path ? value.parts.back() : value;
  if (mode != Mode::standard && !is_step(last) && last.kind != SyntaxKind::context_item) return std::nullopt;

  // No variable of the user's can have this name.
  const Syntax variable{.kind = SyntaxKind::variable, .name = {.local = "the value"}, .offset = value.offset};
  Syntax key{.kind = SyntaxKind::context_item, .offset = path.offset};
  if (steps.size() > 1)
    key = steps.size() == 2 ? steps[1] : Syntax{.kind = SyntaxKind::path, .parts = {steps.begin() + 1, steps.end()}};
  // The predicate made here must not be taken for such a comparison itself.
  if (steps.size() > 1 && is_sideways(steps[1].axis)) return std::nullopt;
  Syntax search = steps[0];
  search.parts.push_back({.kind = SyntaxKind::comparison, .parts = {std::move(key), variable}, .offset = path.offset});
  Syntax truth{.kind = SyntaxKind::call,
               .parts = {std::move(search)},
               .name = {.uri = std::string(function_namespace), .local = "boolean"}};
  return Syntax{
      .kind = SyntaxKind::let, .parts = {value, std::move(truth)}, .name = variable.name, .offset = path.offset};
}

}  // namespace

std::optional<Syntax> rewritten(const Syntax& syntax, Mode mode) {
  if (syntax.kind == SyntaxKind::some && mode == Mode::standard) return as_comparison(syntax);
  for (std::size_t side = 0; side < 2 && is_general_equality(syntax); ++side) {
    if (std::optional<Syntax> search = as_search(syntax.parts[side], syntax.parts[1 - side], mode)) return search;
  }
  return std::nullopt;
}

std::uint32_t divisor_of_check(const Syntax& syntax) {
  if (syntax.kind != SyntaxKind::arithmetic || syntax.operation != Operator::modulo) return 0;
  const Syntax& left = syntax.parts[0];
  const Syntax& right = syntax.parts[1];
  const bool is_integer =
      left.kind == SyntaxKind::cast && left.type.atomic == ItemType::integer && left.type.allows_none;
  if (!is_integer || right.kind != SyntaxKind::number) return 0;
  std::uint32_t divisor = 0;
  const char* const end = right.text.data() + right.text.size();
  return std::from_chars(right.text.data(), end, divisor).ptr == end ? divisor : 0;
}

}  // namespace xmlmap::xpath
