#include "model/value/decimal.hpp"

#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <array>

namespace xmlmap {
namespace {

using Units = Decimal::Units;

constexpr auto powers_of_ten = [] {
  std::array<Units, Decimal::max_digits + 1> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

bool fits_64_bits(Units units) { return units == static_cast<std::int64_t>(units); }
bool has_room(Units units) { return units < powers_of_ten.back() && units > -powers_of_ten.back(); }

template <class Number>
Number rounded_quotient(const Number& dividend, const Number& divisor, Decimal::Rounding rounding) {
  const Number quotient = dividend / divisor;
  const bool negative = dividend < 0;
  const Number rest = negative ? Number(quotient * divisor - dividend) : Number(dividend - quotient * divisor);
  bool away = false;
  if (rounding == Decimal::Rounding::half_up) away = rest >= divisor - rest;
  if (rounding == Decimal::Rounding::floor) away = rest != 0 && negative;
  if (rounding == Decimal::Rounding::ceiling) away = rest != 0 && !negative;
  return away ? Number(quotient + (negative ? -1 : 1)) : quotient;
}

}  // namespace

/// A result before it is fitted into 38 digits. Only numbers too long for the machine's own arithmetic come here.
struct Decimal::Wide {
  using Number = boost::multiprecision::int512_t;

  static Number power(int exponent) {
    return exponent <= max_digits ? Number(powers_of_ten[exponent])
                                  : powers_of_ten.back() * power(exponent - max_digits);
  }
  static Number scaled(const Decimal& number, int places) {
    return Units{number.units_} * power(places - number.places_);
  }

  [[nodiscard]] std::optional<Decimal> fitted() const {
    const Number size = abs(units);
    // log10(2) is a little over 0.301, so this never drops a digit that fits.
    const int fewest_digits = size == 0 ? 0 : static_cast<int>(msb(size)) * 301 / 1000 + 1;
    for (int drop = std::max({0, fewest_digits - max_digits, places - max_digits}); drop <= places; ++drop) {
      const Number kept = drop == 0 ? size : rounded_quotient(size, power(drop), Rounding::half_up);
      if (kept >= powers_of_ten.back()) continue;
      const auto result = kept.convert_to<Units>();
      return Decimal(units < 0 ? -result : result, places - drop);
    }
    return std::nullopt;
  }

  Number units;
  int places = 0;
};

std::optional<Decimal> Decimal::parse(std::string_view plain) {
  const bool negative = plain.starts_with('-');
  plain.remove_prefix(negative ? 1 : 0);
  int places = 0;
  if (plain.size() <= small_digits) {
    std::int64_t units = 0;
    for (const char& c : plain) {
      if (c == '.') {
        places = static_cast<int>(&plain.back() - &c);
      } else {
        units = units * 10 + (c - '0');
      }
    }
    return Decimal(negative ? -units : units, places);
  }
  Units units = 0;
  bool in_fraction = false;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    if (plain[at] == '.') {
      in_fraction = true;
    } else if (units >= powers_of_ten[max_digits - 1] || places == max_digits) {
      if (!in_fraction || plain.find_first_not_of('0', at) != std::string_view::npos) return std::nullopt;
      break;
    } else {
      units = units * 10 + (plain[at] - '0');
      places += in_fraction ? 1 : 0;
    }
  }
  return Decimal(negative ? -units : units, places);
}

std::optional<Decimal> Decimal::long_sum(const Decimal& other) const {
  const int places = std::max(places_, other.places_);
  return Wide{Wide::scaled(*this, places) + Wide::scaled(other, places), places}.fitted();
}

std::optional<Decimal> Decimal::long_product(const Decimal& other) const {
  return Wide{Wide::Number(Units{units_}) * Units{other.units_}, places_ + other.places_}.fitted();
}

std::optional<Decimal> Decimal::divided_by(const Decimal& other) const {
  if (other.is_zero()) return std::nullopt;
  const int fewest_places = std::max(places_ - other.places_, 0);
  if (fits_64_bits(units_) && fits_64_bits(other.units_) && other.places_ - places_ <= small_digits) {
    const Units divisor = other.is_negative() ? -other.units_ : other.units_;
    const Units dividend = (is_negative() ? -units_ : units_) * powers_of_ten[std::max(other.places_ - places_, 0)];
    Decimal quotient(dividend / divisor, fewest_places);
    Units rest = dividend - quotient.units_ * divisor;
    // Long division: digit by digit while the quotient may soon end, then by as many digits as fit.
    for (int taken = 0; rest != 0; ++taken) {
      const auto digits = std::ranges::upper_bound(powers_of_ten, Units{quotient.units_}) - powers_of_ten.begin();
      const int room = max_digits - std::max(static_cast<int>(digits), quotient.places_);
      if (room == 0) break;
      const int step = taken < 4 ? 1 : std::min(room, small_digits);
      rest *= powers_of_ten[step];
      const Units next = rest / divisor;
      rest -= next * divisor;
      quotient = {quotient.units_ * powers_of_ten[step] + next, quotient.places_ + step};
    }
    if (rest >= divisor - rest) ++quotient.units_;
    while (rest == 0 && quotient.places_ > fewest_places + 4 && quotient.units_ % 10 == 0) {
      quotient = {quotient.units_ / 10, quotient.places_ - 1};
    }
    return is_negative() == other.is_negative() ? quotient : quotient.negated();
  }
  // One place more than can be kept, cut off, rounds as the whole quotient would.
  Wide quotient{Wide::scaled(*this, max_digits + 1 + other.places_) / Units{other.units_}, max_digits + 1};
  const bool exact = quotient.units * Units{other.units_} == Wide::scaled(*this, max_digits + 1 + other.places_);
  while (exact && quotient.places > fewest_places && quotient.units % 10 == 0) {
    quotient = {quotient.units / 10, quotient.places - 1};
  }
  return quotient.fitted();
}

std::optional<Decimal> Decimal::remainder(const Decimal& other) const {
  if (other.is_zero()) return std::nullopt;
  if (places_ == other.places_) return Decimal(units_ % other.units_, places_);
  const int places = std::max(places_, other.places_);
  return Wide{Wide::scaled(*this, places) % Wide::scaled(other, places), places}.fitted();
}

std::optional<Decimal> Decimal::long_rounded(int places, Rounding rounding) const {
  if (places == places_) return *this;
  if (places > max_digits || places < -max_digits) return std::nullopt;
  const int drop = places_ - places;
  Units units = units_;
  if (drop > max_digits) {
    units = rounded_quotient<Units>(is_zero() ? 0 : is_negative() ? -1 : 1, 10, rounding);
  } else if (drop > 0) {
    units = rounded_quotient(units, powers_of_ten[drop], rounding);
  }
  const int zeros = drop < 0 ? -drop : std::max(-places, 0);
  if (__builtin_mul_overflow(units, powers_of_ten[zeros], &units) || !has_room(units)) return std::nullopt;
  return Decimal(units, std::max(places, 0));
}

std::optional<std::int64_t> Decimal::long_integer() const {
  const Units whole = places_ == 0 ? units_ : units_ / powers_of_ten[places_];
  if (!fits_64_bits(whole) || whole * powers_of_ten[places_] != units_) return std::nullopt;
  return static_cast<std::int64_t>(whole);
}

std::size_t Decimal::long_write(char* out) const {
  std::array<char, 2 * max_digits + 2> room;
  char* const end = room.data() + room.size();
  char* first = end;
  int written = 0;
  const auto put = [&](auto& rest) {
    if (written == places_ && written > 0) *--first = '.';
    *--first = static_cast<char>('0' + rest % 10);
    rest /= 10;
    ++written;
  };
  Units size = is_negative() ? -units_ : units_;
  while (!fits_64_bits(size)) put(size);
  auto rest = static_cast<std::uint64_t>(size);
  while (rest != 0 || written <= places_) put(rest);
  if (is_negative()) *--first = '-';
  return std::copy(first, end, out) - out;
}

std::string Decimal::text() const {
  std::string plain(longest_text, '\0');
  plain.resize(long_write(plain.data()));
  return plain;
}

int Decimal::long_order(const Decimal& other) const {
  if (places_ > other.places_) return -other.long_order(*this);
  Units scaled = 0;
  if (__builtin_mul_overflow(units_, powers_of_ten[other.places_ - places_], &scaled)) return is_negative() ? -1 : 1;
  return scaled < other.units_ ? -1 : scaled > other.units_ ? 1 : 0;
}

}  // namespace xmlmap
