#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/value/cell.hpp"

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

  /// From the plain form of an integer or decimal. Nothing if it has more than 38 digits that matter.
  [[nodiscard]] static std::optional<Decimal> parse(std::string_view plain);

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
  [[nodiscard]] int places() const { return places_; }
  /// Nothing unless it is whole and fits.
  [[nodiscard]] std::optional<std::int64_t> to_integer() const;

  /// The plain form.
  [[nodiscard]] Cell write(Arena& arena) const { return arena.keep(write(arena.reserve(longest_text))); }
  [[nodiscard]] std::string text() const;

  friend std::weak_ordering operator<=>(const Decimal& a, const Decimal& b);
  friend bool operator==(const Decimal& a, const Decimal& b) { return (a <=> b) == 0; }

 private:
  struct Wide;
  static constexpr std::size_t longest_text = max_digits + 3;

  constexpr Decimal(Units units, int places) : units_(units), places_(places) {}
  std::size_t write(char* out) const;

  Units units_ = 0;  ///< the number without its decimal mark
  int places_ = 0;
};

}  // namespace xmlmap
