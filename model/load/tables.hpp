#pragma once

#include "model/load/draft.hpp"

namespace xmlmap {

/// Reads `tables`, and compiles the expressions there and in the tree, once the tree and its keys are read.
void read_tables(const Keys& top, const Draft& document, Mapping& mapping);

/// Reads the `columns` among the keys of a table whose work is compiled.
void read_listed_columns(const Keys& table, TableId id, Mapping& mapping);

/// True for an entry of `lookups` that names no file or database but a summary, and so is read as a table.
[[nodiscard]] bool is_summary_lookup(const YamlEntry& lookup);

}  // namespace xmlmap
