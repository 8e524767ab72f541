#pragma once

#include <string>
#include <vector>

#include "model/mapping.hpp"

// `deletes: TABLE`

namespace xmlmap {

/// Once the tables have their columns. Throws a mapping error unless the rows of `table` name rows of `target`.
void set_deletes(Mapping& mapping, TableId table, const std::string& target, const Place& place);

/// The columns of `deleting` that hold the primary key of `target`, in its order: those of the same names, or else its
/// only column of its own. Throws a mapping error at `place` if there are none.
[[nodiscard]] std::vector<std::size_t> deleted_key(const TableLayout& deleting, const TableLayout& target,
                                                   const Place& place);

}  // namespace xmlmap
