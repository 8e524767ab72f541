#pragma once

#include <cstdint>

namespace xmlmap::xpath {

/// All modes have the syntax and the functions of XPath 2.0.
enum class Mode : std::uint8_t {
  standard,
  /// The standard's XPath 1.0 compatibility mode: where one value is wanted the first is taken, and values are
  /// converted as in 1.0. Also `a = b = c` and `-a | b` parse as in 1.0.
  compatible,
  /// That of mappings: as `compatible`, but a number that is written in decimal digits is exact, and no number is
  /// written with an exponent. All else that XPath 1.0 can say has the result that libxml2 gives.
  mapping,
};

}  // namespace xmlmap::xpath
