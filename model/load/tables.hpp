#pragma once

#include "model/load/keys.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// Reads `tables`, once the tree and its keys are read.
void read_tables(const Yaml& tables, Mapping& mapping);

/// Reads a table's `flatten` or `build`. Its computed fields join the mapping's.
void read_row_work(const Yaml& map, TableId table, Direction direction, Mapping& mapping);

/// Resolves the totals in expressions, once all tables are read: they may name what inner ones compute.
void link_totals(Mapping& mapping);

}  // namespace xmlmap
