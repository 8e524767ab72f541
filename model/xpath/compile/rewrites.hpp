#pragma once

#include <optional>

#include "model/xpath/syntax/syntax.hpp"

// Expressions that mean the same as others, for which the compiler has an index.

namespace xmlmap::xpath {

[[nodiscard]] constexpr bool is_sideways(Axis axis) {
  return axis == Axis::preceding_sibling || axis == Axis::following_sibling || axis == Axis::preceding ||
         axis == Axis::following;
}

/// `some $x in list satisfies $x = value` becomes `value = list`, and
/// `@id = preceding::a/@id` becomes `let $v := @id return boolean(preceding::a[@id = $v])`.
[[nodiscard]] std::optional<Syntax> rewritten(const Syntax& syntax, Mode mode);

/// The N of `xs:integer(…) mod N`, or 0 for any other expression.
[[nodiscard]] std::uint32_t divisor_of_check(const Syntax& syntax);

}  // namespace xmlmap::xpath
