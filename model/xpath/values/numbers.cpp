// The order and the arithmetic of numbers.

#include "model/xpath/values/numbers.hpp"

#include <cmath>

#include "model/xpath/error.hpp"

namespace xmlmap::xpath {
namespace {

[[noreturn]] void fail_overflow() {
  throw XPathError("FOAR0002", "a number has more than 38 digits, or is not finite");
}
[[noreturn]] void fail_division() { throw XPathError("FOAR0001", "a number is divided by zero"); }

double promoted(const Item& number, ItemType type) {
  const double value = to_double(number);
  return type == ItemType::single_float ? static_cast<float>(value) : value;
}

Item calculate_floating(double left, Operator operation, double right, ItemType type) {
  switch (operation) {
    case Operator::plus:
      return Item::of_double(left + right, type);
    case Operator::minus:
      return Item::of_double(left - right, type);
    case Operator::times:
      return Item::of_double(left * right, type);
    case Operator::divide:
      return Item::of_double(left / right, type);
    case Operator::modulo:
      return Item::of_double(std::fmod(left, right), type);
    default:
      if (right == 0) fail_division();
      const std::optional<Decimal> whole = nearest_decimal(std::trunc(Item::of_double(left / right, type).floating()));
      if (!whole) fail_overflow();
      return Item::of_decimal(*whole, ItemType::integer);
  }
}

/// Nothing after an overflow, or a division by zero.
std::optional<Decimal> calculate_decimals(const Decimal& left, Operator operation, const Decimal& right) {
  switch (operation) {
    case Operator::plus:
      return left.plus(right);
    case Operator::minus:
      return left.minus(right);
    case Operator::times:
      return left.times(right);
    case Operator::divide:
      return left.divided_by(right);
    case Operator::modulo:
      return left.remainder(right);
    default:
      std::optional<Decimal> result = left.remainder(right);
      if (result) result = left.minus(*result);
      if (result) result = result->divided_by(right);
      return result ? result->rounded(0) : result;
  }
}

ItemType decimal_result_type(ItemType common, Operator operation) {
  return operation == Operator::divide           ? ItemType::decimal
         : operation == Operator::integer_divide ? ItemType::integer
                                                 : common;
}

/// A quotient that does not end fills all the digits.
bool is_cut_off(const Decimal& quotient) {
  constexpr Decimal::Units full = Decimal::Units{1'000'000'000'000'000'000} * 1'000'000'000'000'000'000;
  return quotient.places() == Decimal::max_digits || quotient.units() >= full || quotient.units() <= -full;
}

Item calculate_for_mapping(const Item& left, Operator operation, const Item& right) {
  // A minus zero is a double, but must not cost a sum its exactness.
  const auto is_exact = [](const Item& number) { return !is_floating(number.type()) || number.floating() == 0; };
  const auto exact = [](const Item& number) { return is_floating(number.type()) ? Decimal() : number.decimal(); };
  if (is_exact(left) && is_exact(right)) {
    const std::optional<Decimal> result = calculate_decimals(exact(left), operation, exact(right));
    if (result && !(operation == Operator::divide && is_cut_off(*result))) {
      // Only doubles know the sign of a zero, which shows when something is divided by it.
      if (result->is_zero() && operation != Operator::integer_divide) {
        const double zero =
            calculate_floating(to_double(left), operation, to_double(right), ItemType::double_float).floating();
        if (std::signbit(zero)) return Item::of_double(-0.0);
      }
      const bool is_whole = is_integer(left.type()) && is_integer(right.type());
      return Item::of_decimal(*result,
                              decimal_result_type(is_whole ? ItemType::integer : ItemType::decimal, operation));
    }
  }
  return calculate_floating(to_double(left), operation, to_double(right), ItemType::double_float);
}

std::optional<Decimal> rounded_decimal(const Decimal& number, Rounding rounding, int places) {
  if (number.places() <= places) return number;
  if (places < -Decimal::max_digits) return Decimal();
  if (rounding == Rounding::floor) return number.rounded(0, Decimal::Rounding::floor);
  if (rounding == Rounding::ceiling) return number.rounded(0, Decimal::Rounding::ceiling);
  const std::optional<Decimal> away = number.rounded(places);
  if (!away || (rounding == Rounding::half_toward_ceiling && !number.is_negative())) return away;
  const Decimal toward = number.rounded(places, Decimal::Rounding::toward_zero).value_or(*away);
  if (away->minus(number) != number.minus(toward)) return away;
  Decimal::Units last = toward.units();
  for (int place = places; place < 0; ++place) last /= 10;
  return rounding == Rounding::half_toward_ceiling || last % 2 == 0 ? toward : away;
}

double rounded_floating(double number, Rounding rounding, int places) {
  if (rounding == Rounding::floor) return std::floor(number);
  if (rounding == Rounding::ceiling) return std::ceil(number);
  if (rounding == Rounding::half_toward_ceiling) return round_half_up(number);
  std::optional<Decimal> decimal = places < Decimal::max_digits ? nearest_decimal(number) : std::nullopt;
  if (decimal) decimal = rounded_decimal(*decimal, rounding, places);
  return decimal ? std::copysign(to_double(Item::of_decimal(*decimal)), number) : number;
}

}  // namespace

std::partial_ordering order_numbers(const Item& left, const Item& right) {
  const ItemType type = common_number_type(left.type(), right.type());
  if (!is_floating(type)) return left.decimal().order(right.decimal()) <=> 0;
  return promoted(left, type) <=> promoted(right, type);
}

bool compare_numbers(const Item& left, Operator comparison, const Item& right) {
  return satisfies(order_numbers(left, right), comparison);
}

Item calculate_numbers(const Item& left, Operator operation, const Item& right, Mode mode) {
  if (mode == Mode::mapping) return calculate_for_mapping(left, operation, right);
  const ItemType type = common_number_type(left.type(), right.type());
  if (is_floating(type)) return calculate_floating(promoted(left, type), operation, promoted(right, type), type);
  std::optional<Decimal> result = calculate_decimals(left.decimal(), operation, right.decimal());
  if (!result) right.decimal().is_zero() ? fail_division() : fail_overflow();
  if (operation == Operator::divide) {
    // The standard leaves the places of a quotient open. Receivers run Saxon, which keeps these.
    const int places = 18 + std::max(left.decimal().places() - right.decimal().places(), 0);
    if (result->places() > places) result = result->rounded(places).value_or(*result);
  }
  return Item::of_decimal(*result, decimal_result_type(type, operation));
}

Item negated(const Item& number, Mode mode) {
  if (is_floating(number.type())) return Item::of_double(-number.floating(), number.type());
  if (mode == Mode::mapping && number.decimal().is_zero()) return Item::of_double(-0.0);
  return Item::of_decimal(number.decimal().negated(), base_number_type(number.type()));
}

double round_half_up(double number) {
  const double below = std::floor(number);
  return std::copysign(number - below >= 0.5 ? below + 1 : below, number);
}

Item rounded(const Item& number, Rounding rounding, Mode mode, int places) {
  if (is_floating(number.type())) {
    const Item result = Item::of_double(rounded_floating(number.floating(), rounding, places), number.type());
    // Rounding ends the doubt in a quotient, so what follows can be exact again.
    const bool is_exact = mode == Mode::mapping && result.floating() != 0 && std::abs(result.floating()) < 1e15;
    return is_exact ? Item::of_decimal(shortest_decimal(result).value_or(Decimal())) : result;
  }
  const std::optional<Decimal> result = rounded_decimal(number.decimal(), rounding, places);
  if (!result) fail_overflow();
  if (mode == Mode::mapping && result->is_zero() && number.decimal().is_negative()) return Item::of_double(-0.0);
  return Item::of_decimal(*result, base_number_type(number.type()));
}

}  // namespace xmlmap::xpath
