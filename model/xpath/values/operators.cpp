#include "model/xpath/values/operators.hpp"

#include <fmt/core.h>

#include <functional>

#include "model/xpath/error.hpp"
#include "model/xpath/values/cast.hpp"
#include "model/xpath/values/times.hpp"

namespace xmlmap::xpath {
namespace {

std::partial_ordering order_instants(const Item& left, const Item& right) {
  const Nanoseconds difference = instant_of(left) - instant_of(right);
  return (difference < 0 ? -1 : difference > 0 ? 1 : 0) <=> 0;
}

bool needs_order_for(Operator comparison) { return comparison != Operator::equal && comparison != Operator::not_equal; }

bool is_of_version_1(ItemType type) { return is_text(type) || is_number(type) || type == ItemType::boolean; }

Item untyped_beside(const Item& text, ItemType other, Mode mode, TextStore& texts) {
  return is_text(other) ? text : cast(text, is_number(other) ? ItemType::double_float : other, mode, texts);
}

}  // namespace

std::optional<std::partial_ordering> order_values(const Item& left, const Item& right, bool needs_order) {
  const ItemType type = left.type();
  if (is_text(type) && is_text(right.type())) return left.text() <=> right.text();
  if (is_number(type) && is_number(right.type())) return order_numbers(left, right);
  if (is_duration(type) && is_duration(right.type())) {
    if (needs_order && (type != right.type() || type == ItemType::duration)) return std::nullopt;
    const int months = left.span().months;
    return months != right.span().months ? months <=> right.span().months : order_instants(left, right);
  }
  if (type != right.type()) return std::nullopt;
  if (type == ItemType::boolean) return left.boolean() <=> right.boolean();
  if (needs_order && !is_whole_moment(type)) return std::nullopt;
  if (is_moment(type)) return order_instants(left, right);
  if (is_binary(type)) return left.text() <=> right.text();
  const NameParts one = parts_of_name(left);
  const NameParts other = parts_of_name(right);
  return std::pair(one.uri, one.local()) <=> std::pair(other.uri, other.local());
}

bool compare_values(const Item& left, Operator comparison, const Item& right) {
  if (const auto order = order_values(left, right, needs_order_for(comparison))) return satisfies(*order, comparison);
  throw XPathError("XPTY0004", fmt::format("{} cannot be compared with {}", describe(left), describe(right)),
                   left.type() == right.type() ? "" : "cast one to the type of the other, as in xs:decimal(…)");
}

bool compare_generally(const Item& left, Operator comparison, const Item& right, Mode mode, TextStore& texts) {
  const ItemType first = left.type();
  const ItemType second = right.type();
  const bool needs_order = needs_order_for(comparison);
  if (is_text(first) && is_text(second) && !needs_order)
    return (left.text() == right.text()) == (comparison == Operator::equal);
  if (mode != Mode::standard) {
    // The standard turns dates into NaN here, which would make each such comparison silently false.
    if (is_of_version_1(first) && is_of_version_1(second)) {
      if (!needs_order && (first == ItemType::boolean || second == ItemType::boolean)) {
        return (truth_of(left) == truth_of(right)) == (comparison == Operator::equal);
      }
      return compare_numbers(number_value(left, mode), comparison, number_value(right, mode));
    }
    if (first == ItemType::string) return compare_values(cast(left, second, mode, texts), comparison, right);
    if (second == ItemType::string) return compare_values(left, comparison, cast(right, first, mode, texts));
  }
  if (first == ItemType::untyped_atomic)
    return compare_values(untyped_beside(left, second, mode, texts), comparison, right);
  if (second == ItemType::untyped_atomic)
    return compare_values(left, comparison, untyped_beside(right, first, mode, texts));
  return compare_values(left, comparison, right);
}

Operator mirrored(Operator comparison) {
  using enum Operator;
  if (comparison == less || comparison == greater) return comparison == less ? greater : less;
  return comparison == less_or_equal ? greater_or_equal : comparison == greater_or_equal ? less_or_equal : comparison;
}

bool is_same_value(const Item& left, const Item& right) {
  return order_values(left, right, false) == std::partial_ordering::equivalent || (is_nan(left) && is_nan(right));
}

std::size_t hash_value(const Item& value) {
  const ItemType type = value.type();
  if (type == ItemType::qualified_name) return std::hash<std::string_view>()(parts_of_name(value).local());
  if (value.views_text()) return std::hash<std::string_view>()(value.text());
  if (type == ItemType::boolean) return value.boolean() ? 1 : 0;
  if (is_nan(value)) return 0;
  if (is_number(type)) return std::hash<double>()(to_double(value));
  return static_cast<std::size_t>(instant_of(value)) + value.span().months;
}

Item as_operand(const Item& value, Mode mode, TextStore& texts) {
  if (mode != Mode::standard)
    return value.is_absent() || is_of_version_1(value.type()) ? number_value(value, mode) : value;
  return value.type() == ItemType::untyped_atomic ? cast(value, ItemType::double_float, mode, texts) : value;
}

Item calculate(const Item& left, Operator operation, const Item& right, Mode mode) {
  if (is_number(left.type()) && is_number(right.type())) return calculate_numbers(left, operation, right, mode);
  if (const std::optional<Item> result = calculate_times(left, operation, right)) return *result;

  throw XPathError("XPTY0004",
                   fmt::format("{} does not take {} and {}", spelling_of(Syntax::Kind::arithmetic, operation),
                               describe(left), describe(right)),
                   is_text(left.type()) || is_text(right.type())
                       ? "join strings with concat(), or cast them to numbers, as in xs:decimal(…)"
                       : "");
}

}  // namespace xmlmap::xpath
