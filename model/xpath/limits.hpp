#pragma once

#include <cstddef>

// Past one of these an expression fails with an `XPathError` for which `is_limit` holds.

namespace xmlmap::xpath {

/// Brackets, calls, steps and operators inside each other. A run of `or`, `and`, `|` or commas counts once.
inline constexpr std::size_t deepest_nesting = 200;
/// The stack that calls of a caller's functions may take, which is enough for some thousand calls inside each other.
inline constexpr std::size_t most_stack_bytes = std::size_t{3} << 20;
/// The items of one sequence that is not made of a document's nodes, such as `1 to $n`.
inline constexpr std::size_t most_items = 10'000'000;

}  // namespace xmlmap::xpath
