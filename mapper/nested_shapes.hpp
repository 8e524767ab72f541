#pragma once

#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// Turns the shapes for a multi-record file into those for nested rows. Both have the rows in document order and no
/// keys that only link; but the order alone does not tell how deep a row of a recursive loop lies, so these get their
/// generated keys back, for the source or sink to use. A table whose parent is not among them keeps its parent's key.
void shape_for_nesting(const Mapping& mapping, Direction direction, std::vector<TableShape>& shapes);

}  // namespace xmlmap
