#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/tables.hpp"

// Reads files of nested rows, in JSON Lines or Parquet. A file holds one outermost table and all inside it.

namespace xmlmap {

/// True for a file that is named as JSON Lines, and for a folder.
[[nodiscard]] bool may_hold_nested_rows(const std::string& location);

struct NestedInput {
  std::string location;
  std::string table;       ///< empty: the only outermost one, or that of the file's name
  bool is_stated = false;  ///< else the first lines of a JSON Lines file must show it
};
/// Nothing if the input is not nested.
[[nodiscard]] std::vector<OpenTables> open_nested_sources(const NestedInput& input,
                                                          std::span<const TableLayout> layouts,
                                                          const InputOptions& options);

}  // namespace xmlmap
