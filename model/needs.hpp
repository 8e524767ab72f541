#pragma once

#include <cstdint>

namespace xmlmap {

/// What an expression reads besides its own row's columns in the document, as a set. A row is worked on several
/// times, as more becomes known, and each time the expressions whose needs are not met are passed over.
enum class Needs : std::uint8_t {
  nothing = 0,
  input = 1,          ///< what only build's input has, so that a row of an existing document lacks it
  outer_rows = 2,     ///< columns of the rows around it that its own table does not carry
  numbers = 4,        ///< `row_number()` and its like, which depend on the rows before it
  totals = 8,         ///< aggregates over the rows inside it
  outer_totals = 16,  ///< those of a row around it
  joined_rows = 32,   ///< the rows of its document that a join finds
  everything = 63,
};

[[nodiscard]] constexpr Needs operator|(Needs a, Needs b) {
  return static_cast<Needs>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr Needs& operator|=(Needs& a, Needs b) { return a = a | b; }

[[nodiscard]] constexpr Needs without(Needs needs, Needs taken) {
  return static_cast<Needs>(static_cast<unsigned>(needs) & ~static_cast<unsigned>(taken));
}
[[nodiscard]] constexpr bool has_any(Needs needs, Needs some) { return without(needs, some) != needs; }
[[nodiscard]] constexpr bool are_met(Needs needs, Needs known) { return without(needs, known) == Needs::nothing; }

/// What a row does not bring along, so that work which needs it waits for the pass over groups of rows.
inline constexpr Needs late_needs = without(Needs::everything, Needs::input);

}  // namespace xmlmap
