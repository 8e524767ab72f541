#pragma once

#include <compare>
#include <optional>
#include <string_view>

#include "model/xpath/values/mapping_numbers.hpp"
#include "model/xpath/values/text_store.hpp"

// Numbers of the four types: reading, writing, order and arithmetic.

namespace xmlmap::xpath {

[[nodiscard]] Item not_a_number();
[[nodiscard]] inline bool is_nan(const Item& item) {
  return is_floating(item.type()) && item.floating() != item.floating();
}

/// These take a text without outer white space, and give nothing if it is no such number. A decimal is rounded to 38
/// digits, and is nothing if its whole part has more.
[[nodiscard]] std::optional<Decimal> read_decimal(std::string_view text, bool may_have_point);
[[nodiscard]] std::optional<double> read_floating(std::string_view text, ItemType type = ItemType::double_float);

[[nodiscard]] double to_double(const Item& number);
/// The nearest decimal to a floating number, or the shortest that reads back as it. Nothing if none is near.
[[nodiscard]] std::optional<Decimal> nearest_decimal(double number);
[[nodiscard]] std::optional<Decimal> shortest_decimal(const Item& number);
[[nodiscard]] std::string_view number_text(const Item& number, Mode mode, TextStore& texts);

[[nodiscard]] std::partial_ordering order_numbers(const Item& left, const Item& right);
[[nodiscard]] inline bool satisfies(std::partial_ordering order, Operator comparison) {
  switch (comparison) {
    case Operator::equal:
      return std::is_eq(order);
    case Operator::not_equal:
      return !std::is_eq(order);
    case Operator::less:
      return std::is_lt(order);
    case Operator::less_or_equal:
      return std::is_lteq(order);
    case Operator::greater:
      return std::is_gt(order);
    default:
      return std::is_gteq(order);
  }
}

[[nodiscard]] Item calculate_numbers(const Item& left, Operator operation, const Item& right, Mode mode);
[[nodiscard]] Item negated(const Item& number, Mode mode);

enum class Rounding { floor, ceiling, half_toward_ceiling, half_to_even };
/// Only `half_to_even` takes places.
[[nodiscard]] Item rounded(const Item& number, Rounding rounding, Mode mode, int places = 0);
/// As `round()` does.
[[nodiscard]] double round_half_up(double number);

/// `xs:integer` for the types derived from it, and else the type itself.
[[nodiscard]] inline ItemType base_number_type(ItemType type) { return is_integer(type) ? ItemType::integer : type; }
/// The type to which two numbers are promoted.
[[nodiscard]] inline ItemType common_number_type(ItemType one, ItemType other) {
  using enum ItemType;
  if (one == double_float || other == double_float) return double_float;
  if (one == single_float || other == single_float) return single_float;
  return one == decimal || other == decimal ? decimal : integer;
}

}  // namespace xmlmap::xpath
