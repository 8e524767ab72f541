#pragma once

#include <cstddef>

// Past one of these an expression fails with an `XPathError` for which `is_limit` holds.

namespace xmlmap::xpath {

/// Brackets, calls and conditions inside each other.
inline constexpr std::size_t deepest_nesting = 200;
/// Steps and operators that each take the result of the one before. A run of `or`, `and`, `|` or commas counts once.
inline constexpr std::size_t longest_chain = 1'000;
/// The stack that calls of a caller's functions may take, which is enough for some thousand calls inside each other.
inline constexpr std::size_t most_stack_bytes = std::size_t{3} << 20;
/// The items of one sequence, such as `1 to $n`, beyond the nodes of its document.
inline constexpr std::size_t most_items = 10'000'000;

}  // namespace xmlmap::xpath
