#pragma once

#include "model/load/keys.hpp"
#include "model/mapping.hpp"

// The headings of a table's file, where they are not the names of its columns.

namespace xmlmap {

/// Reads `rename`, as it is written.
void read_renames(const Keys& keys, Table& table);

/// Once all columns are known, finds those that `rename` means. Throws a mapping error for a `rename`, or a `repeat`
/// under a header, that names no column or gives a heading twice.
void finish_headings(Mapping& mapping);

}  // namespace xmlmap
