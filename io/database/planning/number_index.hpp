#pragma once

#include <string_view>

#include "io/database/planning/target.hpp"

namespace xmlmap {

inline constexpr std::string_view number_index_prefix = "xmlmap_number_";

/// Each append looks for the highest of a table's row numbers, which without an index means reading all rows. So this
/// gives an index to each such column of a table that is large. It does nothing where the user may not
/// make one. MySQL commits at this.
void index_row_numbers(Connection& connection, const LoadTarget& target);

}  // namespace xmlmap
