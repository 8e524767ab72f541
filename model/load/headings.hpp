#pragma once

#include "model/load/keys.hpp"
#include "model/mapping.hpp"

// The headings and the sheet of a table, where they are not the names of its columns and its own.

namespace xmlmap {

/// From the keys of a `repeat` under a header.
[[nodiscard]] FoldedRows read_folded_rows(const Keys& keys);
[[nodiscard]] std::string read_sheet(const Keys& keys);

/// Reads `rename`, as it is written.
void read_renames(const Keys& keys, Table& table);

/// Once all columns are known, finds those that `rename` means. Throws a mapping error for a `rename`, or a `repeat`
/// under a header, that names no column or gives a heading twice.
void finish_headings(Mapping& mapping);

}  // namespace xmlmap
