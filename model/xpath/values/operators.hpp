#pragma once

#include <compare>
#include <cstddef>
#include <optional>

#include "model/xpath/values/numbers.hpp"

// Comparisons and arithmetic on atomic values of any type. They throw `XPathError` for types that do not go together.

namespace xmlmap::xpath {

/// Nothing if their types cannot be compared, or have no order although it `needs_order`. Untyped text is a string.
[[nodiscard]] std::optional<std::partial_ordering> order_values(const Item& left, const Item& right, bool needs_order);
/// `eq`, `lt` and the like.
[[nodiscard]] bool compare_values(const Item& left, Operator comparison, const Item& right);
/// One pair of `=`, `<` and the like, in which untyped text takes the type of the other side.
[[nodiscard]] bool compare_generally(const Item& left, Operator comparison, const Item& right, Mode mode,
                                     TextStore& texts);
/// The comparison that holds when its operands change places.
[[nodiscard]] Operator mirrored(Operator comparison);

/// As `distinct-values` and `deep-equal` see it: NaN is the same as NaN, and nothing throws.
[[nodiscard]] bool is_same_value(const Item& left, const Item& right);
/// The same for values that are the same.
[[nodiscard]] std::size_t hash_value(const Item& value);

/// An atomic value, or none, as arithmetic takes it.
[[nodiscard]] Item as_operand(const Item& value, Mode mode, TextStore& texts);
[[nodiscard]] Item calculate(const Item& left, Operator operation, const Item& right, Mode mode);

}  // namespace xmlmap::xpath
