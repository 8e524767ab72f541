// Numbers from and to text.

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>

#include "model/schema/types/atomic_value.hpp"
#include "model/support/strings.hpp"
#include "model/xpath/values/numbers.hpp"

namespace xmlmap::xpath {
namespace {

/// Room for any double with all its places.
using NumberBuffer = std::array<char, 400>;

/// Reads digits with at most one point, if they are so few that they fit 64 bits.
std::optional<Decimal> read_short_decimal(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  if (is_negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 18 || text == ".") return std::nullopt;
  std::int64_t units = 0;
  int places = -1;
  for (const char& c : text) {
    if (static_cast<unsigned char>(c - '0') <= 9) {
      units = units * 10 + (c - '0');
    } else if (c == '.' && places < 0) {
      places = static_cast<int>(&text.back() - &c);
    } else {
      return std::nullopt;
    }
  }
  return Decimal(is_negative ? -units : units, std::max(places, 0));
}

double nearest_double(std::string_view number) {
  OrderedValue value;
  (void)value.read(Primitive::double_float, number);
  return value.floating;
}

std::string_view without_idle_zeros(std::string_view text) {
  if (text.find('.') == std::string_view::npos) return text;
  text = text.substr(0, text.find_last_not_of('0') + 1);
  return text.substr(0, text.size() - (text.ends_with('.') ? 1 : 0));
}

std::string_view shortest_digits(const Item& number, std::chars_format format, NumberBuffer& buffer) {
  char* const last = buffer.data() + buffer.size();
  return {buffer.data(), number.type() == ItemType::single_float
                             ? std::to_chars(buffer.data(), last, static_cast<float>(number.floating()), format).ptr
                             : std::to_chars(buffer.data(), last, number.floating(), format).ptr};
}

std::string_view standard_floating_text(const Item& number, TextStore& texts) {
  NumberBuffer buffer;
  const double size = std::abs(number.floating());
  const double least = number.type() == ItemType::single_float ? 1e-6F : 1e-6;
  if (size == 0 || (size >= least && size < 1e6)) {
    return texts.copy(shortest_digits(number, std::chars_format::fixed, buffer));
  }
  const std::string_view text = shortest_digits(number, std::chars_format::scientific, buffer);
  const std::string_view digits = text.substr(0, text.find('e'));
  const std::string_view exponent = text.substr(digits.size() + (text[digits.size() + 1] == '+' ? 2 : 1));
  return texts.copy(
      fmt::format("{}{}E{}", digits, digits.find('.') == digits.npos ? ".0" : "", whole_number(exponent).value_or(0)));
}

/// A double holds 15 digits; more would show the noise of binary arithmetic.
std::string_view fifteen_digits(double number, TextStore& texts) {
  const int whole_digits = static_cast<int>(std::floor(std::log10(std::abs(number)))) + 1;
  return texts.copy(without_idle_zeros(fmt::format("{:.{}f}", number, std::max(15 - whole_digits, 1))));
}

/// The number times a power of ten, if that is exact.
std::optional<Decimal> shifted(const Decimal& number, int exponent) {
  const int places = number.places() - exponent;
  if (places > Decimal::max_digits || places <= -Decimal::max_digits) return std::nullopt;
  if (places >= 0) return Decimal(number.units(), places);
  Decimal::Units power = 1;
  for (int count = 0; count < -places; ++count) power *= 10;
  return Decimal(number.units(), 0).times(Decimal(power, 0));
}

/// libxml2 also reads an exponent, even one without digits, but no plus sign and no INF.
Item unusual_mapping_number(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  std::string_view exponent = text.substr(std::min(digits.size() + 1, text.size()));
  const bool shifts_right = exponent.starts_with('-');
  if (shifts_right || exponent.starts_with('+')) exponent.remove_prefix(1);
  if (digits.starts_with('+') || !DecimalDigits().read(digits, true) ||
      exponent.find_first_not_of("0123456789") != std::string_view::npos) {
    return not_a_number();
  }
  const int shift = exponent.empty() ? 0 : std::min(whole_number<int>(exponent).value_or(1'000), 1'000);
  std::optional<Decimal> exact = Decimal::parse(digits);
  if (exact) exact = shifted(*exact, shifts_right ? -shift : shift);
  if (!exact || exact->is_zero()) return Item::of_double(nearest_double(exponent.empty() ? digits : text));
  return Item::of_decimal(*exact, exact->places() == 0 ? ItemType::integer : ItemType::decimal);
}

}  // namespace

Item not_a_number() { return Item::of_double(std::numeric_limits<double>::quiet_NaN()); }

std::optional<Decimal> read_decimal(std::string_view text, bool may_have_point) {
  if (!may_have_point && text.find('.') != std::string_view::npos) return std::nullopt;
  if (const std::optional<Decimal> number = read_short_decimal(text)) return number;
  DecimalDigits digits;
  if (!digits.read(text, true) || digits.whole.size() > Decimal::max_digits) return std::nullopt;
  const std::string_view kept = digits.fraction.substr(0, Decimal::max_digits - digits.whole.size());
  std::optional<Decimal> number = Decimal::parse(fmt::format("0{}.{}", digits.whole, kept));
  if (number && kept.size() < digits.fraction.size() && digits.fraction[kept.size()] >= '5') {
    number = number->plus(Decimal(1, number->places()));
  }
  return number && digits.negative ? number->negated() : number;
}

std::optional<double> read_floating(std::string_view text, ItemType type) {
  if (type == ItemType::double_float) {
    const std::optional<Decimal> number = read_short_decimal(text);
    if (number && !number->is_zero()) return to_double(Item::of_decimal(*number));
  }
  OrderedValue value;
  if (!value.read(type == ItemType::single_float ? Primitive::single_float : Primitive::double_float, text)) return {};
  return value.floating;
}

Item mapping_number(std::string_view text) {
  std::optional<Decimal> number = read_short_decimal(text);
  if (!number) {
    text = without_outer_space(text);
    number = read_short_decimal(text);
  }
  if (!number) return unusual_mapping_number(text);
  if (number->is_zero() && text.starts_with('-')) return Item::of_double(-0.0);
  return Item::of_decimal(*number, number->places() == 0 ? ItemType::integer : ItemType::decimal);
}

double to_double(const Item& number) {
  if (is_floating(number.type())) return number.floating();
  // The quotient of two exact doubles is rounded rightly.
  constexpr double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  const Decimal decimal = number.decimal();
  if (decimal.units() > exact || decimal.units() < -exact || decimal.places() >= std::ssize(powers)) {
    return nearest_double(decimal.text());
  }
  return static_cast<double>(static_cast<std::int64_t>(decimal.units())) / powers[decimal.places()];
}

std::optional<Decimal> nearest_decimal(double number) {
  if (!(std::abs(number) < 1e38)) return std::nullopt;
  if (std::abs(number) < 1e18 && number == std::trunc(number)) return Decimal(static_cast<std::int64_t>(number));
  return read_decimal(fmt::format("{:.40f}", number), true);
}

std::optional<Decimal> shortest_decimal(const Item& number) {
  if (!is_floating(number.type())) return number.decimal();
  if (!(std::abs(number.floating()) < 1e38)) return std::nullopt;
  NumberBuffer buffer;
  return read_decimal(shortest_digits(number, std::chars_format::fixed, buffer), true);
}

std::string_view number_text(const Item& number, Mode mode, TextStore& texts) {
  if (!is_floating(number.type())) return texts.copy(without_idle_zeros(number.decimal().text()));
  const double value = number.floating();
  if (std::isnan(value)) return "NaN";
  if (mode == Mode::standard) {
    return !std::isinf(value) ? standard_floating_text(number, texts) : value < 0 ? "-INF" : "INF";
  }
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  if (value == 0) return "0";
  if (mode == Mode::mapping && number.type() == ItemType::double_float) return fifteen_digits(value, texts);
  NumberBuffer buffer;
  return texts.copy(shortest_digits(number, std::chars_format::fixed, buffer));
}

}  // namespace xmlmap::xpath
