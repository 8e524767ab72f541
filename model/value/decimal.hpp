#pragma once

#include <algorithm>
#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/value/cell.hpp"
#include "model/value/words.hpp"

namespace xmlmap {

/// An exact number of up to 38 digits that knows its places: 1.50 equals 1.5, but is written with its zero.
/// A result that needs more digits is rounded half up to fit, or is nothing if its whole part does not fit.
class Decimal {
 public:
  __extension__ using Units = __int128;
  static constexpr int max_digits = 38;

  enum class Rounding { half_up, toward_zero, floor, ceiling };

  constexpr Decimal() = default;
  constexpr explicit Decimal(std::int64_t whole) : units_(whole) {}
  /// Neither has more than 38 digits.
  constexpr Decimal(Units units, int places) : units_(units), places_(places) {}

  /// From the plain form of an integer or decimal. Nothing if it has more than 38 digits that matter.
  [[nodiscard]] static std::optional<Decimal> parse(std::string_view plain);
  /// The same, and faster. The cell is not null.
  [[nodiscard]] static std::optional<Decimal> parse(Cell plain);

  [[nodiscard]] std::optional<Decimal> plus(const Decimal& other) const;
  [[nodiscard]] std::optional<Decimal> minus(const Decimal& other) const { return plus(other.negated()); }
  [[nodiscard]] std::optional<Decimal> times(const Decimal& other) const;
  /// Also nothing if `other` is zero. 7 / 2 is 3.5, and 10.00 / 4 is 2.50.
  [[nodiscard]] std::optional<Decimal> divided_by(const Decimal& other) const;
  /// With the sign of this number. Nothing if `other` is zero.
  [[nodiscard]] std::optional<Decimal> remainder(const Decimal& other) const;
  /// With exactly `places` places; a negative number of them rounds to tens, hundreds and so on.
  [[nodiscard]] std::optional<Decimal> rounded(int places, Rounding rounding = Rounding::half_up) const;
  [[nodiscard]] Decimal negated() const { return {-units_, places_}; }

  [[nodiscard]] bool is_zero() const { return units_ == 0; }
  [[nodiscard]] bool is_negative() const { return units_ < 0; }
  /// The number without its decimal mark.
  [[nodiscard]] Units units() const { return units_; }
  [[nodiscard]] int places() const { return places_; }
  /// Nothing unless it is whole and fits.
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;

  /// The plain form.
  [[nodiscard]] Cell write(Arena& arena) const;
  [[nodiscard]] std::string text() const;

  /// -1 if this is less than `other`, 0 if equal, and 1 if greater.
  [[nodiscard]] int order(const Decimal& other) const;
  friend std::weak_ordering operator<=>(const Decimal& a, const Decimal& b) { return std::weak_order(a.order(b), 0); }
  friend bool operator==(const Decimal& a, const Decimal& b) { return a.order(b) == 0; }

 private:
  struct Wide;
  static constexpr std::size_t longest_text = max_digits + 3;
  /// Any number of this many digits fits 64 bits, and the product of two such numbers fits 38 digits.
  static constexpr int small_digits = 18;
  static constexpr auto small_powers = [] {
    std::array<std::int64_t, small_digits + 1> powers{1};
    for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();

  [[nodiscard]] bool is_small() const { return units_ == small(); }
  [[nodiscard]] std::int64_t small() const { return static_cast<std::int64_t>(units_); }
  /// True if both can be brought to the same places by `small_scaled`.
  [[nodiscard]] bool is_small_beside(const Decimal& other) const {
    return is_small() && other.is_small() && std::max(places_, other.places_) <= small_digits;
  }
  [[nodiscard]] Units small_scaled(int places) const { return Units{small()} * small_powers[places - places_]; }

  // For numbers of any length.
  [[nodiscard]] std::optional<Decimal> long_sum(const Decimal& other) const;
  [[nodiscard]] std::optional<Decimal> long_product(const Decimal& other) const;
  [[nodiscard]] std::optional<Decimal> long_rounded(int places, Rounding rounding) const;
  [[nodiscard]] std::optional<std::int64_t> long_integer() const;
  [[nodiscard]] int long_order(const Decimal& other) const;
  std::size_t long_write(char* out) const;

  /// Taking a result apart lets the compiler keep the short way's result in registers.
  static std::optional<Decimal> apart(const std::optional<Decimal>& result) {
    if (!result) return std::nullopt;
    return Decimal(result->units_, result->places_);
  }

  [[gnu::packed, gnu::aligned(8)]] Units units_ = 0;
  int places_ = 0;
};

// Most numbers are short, and take the ways below.

inline std::optional<Decimal> Decimal::parse(Cell plain) {
  const bool negative = *plain.data() == '-';
  const std::size_t size = plain.size() - (negative ? 1 : 0);
  if (size - 1 >= sizeof(words::Word)) return apart(parse(plain.text()));
  const words::Word word = words::load(plain.data() + (negative ? 1 : 0));
  const std::size_t whole = std::min(words::first_set(words::non_digits(word)), size);
  const std::size_t digits = size - (whole < size ? 1 : 0);
  const words::Word before_mark = words::first_bytes(whole);
  const auto units =
      static_cast<std::int64_t>(words::number_in((word & before_mark) | (word >> 8 & ~before_mark), digits));
  return Decimal(negative ? -units : units, static_cast<int>(digits - whole));
}

inline std::optional<Decimal> Decimal::plus(const Decimal& other) const {
  if (!is_small_beside(other)) return apart(long_sum(other));
  const int places = std::max(places_, other.places_);
  return Decimal(small_scaled(places) + other.small_scaled(places), places);
}

inline std::optional<Decimal> Decimal::times(const Decimal& other) const {
  if (!is_small_beside(other)) return apart(long_product(other));
  return Decimal(Units{small()} * other.small(), places_ + other.places_);
}

inline std::optional<Decimal> Decimal::rounded(int places, Rounding rounding) const {
  if (!is_small_beside(*this) || places < 0 || places > small_digits || rounding != Rounding::half_up) {
    return apart(long_rounded(places, rounding));
  }
  if (places >= places_) return Decimal(small_scaled(places), places);
  const std::int64_t divisor = small_powers[places_ - places];
  const std::int64_t twice_the_rest = small() % divisor * 2;
  return Decimal(small() / divisor + (twice_the_rest >= divisor ? 1 : 0) - (twice_the_rest <= -divisor ? 1 : 0),
                 places);
}

inline std::optional<std::int64_t> Decimal::to_integer() const {
  return places_ == 0 && is_small() ? small() : Decimal(units_, places_).long_integer();
}

inline Cell Decimal::write(Arena& arena) const {
  char* const start = arena.reserve(longest_text);
  constexpr std::int64_t too_long = small_powers[sizeof(words::Word)];
  if (units_ >= too_long || units_ <= -too_long || places_ >= 8) return arena.keep(long_write(start));
  const words::Word digits = words::digits_of(is_negative() ? -small() : small());
  const std::size_t first_place = sizeof digits - places_;
  const words::Word text = digits | words::repeated('0');
  // All eight digits are written, after a byte for the sign, so that no address waits for the count of leading zeros.
  words::store(start + 1, text);
  words::store(start + 1 + first_place, (text >> 8 * (first_place - 1) & ~words::first_bytes(1)) | '.');
  const char* const end = start + 1 + sizeof digits + (places_ > 0 ? 1 : 0);
  char* first = start + 1 + std::min(words::first_set(digits), first_place - 1);
  if (is_negative()) *--first = '-';
  arena.keep(2 + sizeof digits);
  return Cell::padded({first, end});
}

inline int Decimal::order(const Decimal& other) const {
  if (!is_small_beside(other)) return long_order(other);
  const int places = std::max(places_, other.places_);
  const Units difference = small_scaled(places) - other.small_scaled(places);
  return (difference != 0 ? 1 : 0) | static_cast<int>(difference >> 127);
}

}  // namespace xmlmap
