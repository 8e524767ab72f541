#pragma once

#include <optional>
#include <vector>

#include "model/mapping.hpp"

// Tables with `repeat` under a header, whose rows stand in further columns of their parent's file.

namespace xmlmap {

/// The table in whose file the rows of `table` stand in this medium, if they have no file of their own.
[[nodiscard]] std::optional<TableId> folded_into(const Mapping& mapping, TableId table, Medium medium);

/// `tables` and those that are folded into them, in the mapping's order.
[[nodiscard]] std::vector<TableId> with_folded_tables(const Mapping& mapping, std::vector<TableId> tables,
                                                      Medium medium);

}  // namespace xmlmap
