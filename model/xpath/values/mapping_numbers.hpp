#pragma once

#include <string_view>

#include "model/xpath/syntax/syntax.hpp"
#include "model/xpath/values/item.hpp"

// Numbers in `Mode::mapping`. One is a decimal for as long as it is exact, and a double otherwise.

namespace xmlmap::xpath {

/// What `number()` gives for a text or for a number's literal: NaN if it is none.
[[nodiscard]] Item mapping_number(std::string_view text);

/// Compares two numbers of any type, in any mode. With NaN, only `not_equal` holds.
[[nodiscard]] bool compare_numbers(const Item& left, Operator comparison, const Item& right);

}  // namespace xmlmap::xpath
