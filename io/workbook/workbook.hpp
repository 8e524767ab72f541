#pragma once

#include "io/tables/open.hpp"

// Tables as the sheets of an .xlsx workbook.

namespace xmlmap {

/// Rows wait in temporary files, and `commit` packs them. Memory: a row for each sheet.
[[nodiscard]] std::unique_ptr<TableSink> workbook_sink(const Destination& destination,
                                                       std::vector<TableLayout> layouts);

/// A sheet holds the table that picks it, or that it is named after; a lone sheet holds a lone table whatever its name.
/// Each is read at once, to a temporary file. Memory: 32 MB of shared strings, 8 bytes for each, and a block of rows
/// for each sheet.
[[nodiscard]] std::vector<OpenTables> workbook_sources(const std::string& path, std::span<const TableLayout> layouts,
                                                       const InputOptions& options);

/// Reads the first sheet whose header has `wanted`, with all of its columns as text.
[[nodiscard]] FoundTable find_workbook_table(const std::string& path, std::span<const std::string> wanted,
                                             const InputOptions& options);

[[nodiscard]] std::optional<StoredMapping> workbook_mapping(const std::string& path);

}  // namespace xmlmap
