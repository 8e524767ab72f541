#pragma once

#include <span>
#include <vector>

#include "model/xpath/evaluate/program_parts.hpp"

// The operations that expressions are compiled to. Their operands must outlast them.

namespace xmlmap::xpath {

using Operands = std::vector<const Expression*>;

// Values and variables.

[[nodiscard]] NewExpression make_constant(const Item& value);
[[nodiscard]] NewExpression make_context_item(Yield yield);
[[nodiscard]] NewExpression make_variable(Slot slot, Yield yield, bool at_most_one);
[[nodiscard]] NewExpression make_sequence(Operands parts);
[[nodiscard]] NewExpression make_range(const Expression& from, const Expression& to);

// Control.

[[nodiscard]] NewExpression make_truth(const Expression& value, bool is_negated);
[[nodiscard]] NewExpression make_junction(Operands conditions, bool needs_all);
[[nodiscard]] NewExpression make_condition(const Expression& test, const Expression& then, const Expression& otherwise);
[[nodiscard]] NewExpression make_for_each(Slot slot, const Expression& items, const Expression& body);
[[nodiscard]] NewExpression make_quantifier(Slot slot, const Expression& items, const Expression& test, bool needs_all);
[[nodiscard]] NewExpression make_let(Slot slot, const Expression& value, const Expression& body);
[[nodiscard]] NewExpression make_user_call(const UserFunction& function, Operands arguments);
/// False where the test fails with an error, as a match pattern does.
[[nodiscard]] NewExpression make_false_on_error(const Expression& test);

// Steps.

[[nodiscard]] NewExpression make_root();
/// `..`, or several of them in a row.
[[nodiscard]] NewExpression make_ancestor(std::uint32_t levels);
/// With `nearest_first`, a reverse axis gives its nodes in reverse document order.
[[nodiscard]] NewExpression make_step(ProgramParts& program, Axis axis, const NodeTest& test,
                                      bool nearest_first = false);
/// True if the test asks for one kind of node with one name, and nothing else.
[[nodiscard]] bool is_exact(const NodeTest& test);

/// Steps down to elements or attributes, each by one of a few exact names: `a/(b|c)/@d`.
struct NamePath {
  static constexpr std::size_t most_steps = 10;
  static constexpr std::size_t most_names = 4;  ///< in one step

  bool starts_at_any_depth = false;  ///< `.//a/b`
  std::vector<std::vector<TestedNameId>> steps;
};
[[nodiscard]] NewExpression make_name_path(const NamePath& path);

/// `plain` is a step to the nodes before or after, with its predicates. Among many nodes it takes those of
/// `on_both_sides` that are on its axis.
[[nodiscard]] NewExpression make_sideways(Axis axis, const Expression& plain, const Expression& on_both_sides);

// Paths and sets of nodes.

[[nodiscard]] NewExpression make_path(const Expression& from, const Expression& step);
[[nodiscard]] NewExpression make_reversed(const Expression& nearest_first);
[[nodiscard]] NewExpression make_union(Operands parts);
[[nodiscard]] NewExpression make_intersection(const Expression& left, const Expression& right, bool is_difference);
/// True if the context node is among the nodes.
[[nodiscard]] NewExpression make_membership(const Expression& nodes);

// Predicates.

[[nodiscard]] NewExpression make_filter(const Expression& items, const Expression& predicate);
/// For a predicate that is the same for all the items, such as 1, `$n` or `last()`.
[[nodiscard]] NewExpression make_subscript(const Expression& items, const Expression& predicate);

/// No more than the first `count` items.
[[nodiscard]] NewExpression make_head(const Expression& items, std::size_t count);

/// A predicate that compares a key of each item with a value that is the same for all of them.
struct Join {
  const Expression& predicate;
  const Expression& key;
  const Expression& probe;
  bool is_strict = false;  ///< `eq`
};
[[nodiscard]] NewExpression make_join(const Expression& items, const Join& join);

// Comparisons, arithmetic and types.

[[nodiscard]] NewExpression make_general_comparison(const Expression& left, Operator comparison,
                                                    const Expression& right, Mode mode);
[[nodiscard]] NewExpression make_value_comparison(const Expression& left, Operator comparison, const Expression& right);
[[nodiscard]] NewExpression make_node_comparison(const Expression& left, Operator comparison, const Expression& right);
[[nodiscard]] NewExpression make_arithmetic(const Expression& left, Operator operation, const Expression& right);
/// `xs:integer(value) mod divisor`, for a value of any number of digits.
[[nodiscard]] NewExpression make_check_remainder(const Expression& value, std::uint32_t divisor);
[[nodiscard]] NewExpression make_sign(Operator sign, const Expression& value);
/// `kind` is one of those that have a type.
[[nodiscard]] NewExpression make_type_operation(Syntax::Kind kind, const Expression& value, const SequenceType& type);
/// `contains` for a long text that is known at once, such as a list of codes.
[[nodiscard]] NewExpression make_list_search(std::string_view list, const Expression& sought);

}  // namespace xmlmap::xpath
