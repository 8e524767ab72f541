#pragma once

#include "io/tables/open.hpp"

// Tables in SQLite, PostgreSQL and MySQL. `open_query` is here too.

namespace xmlmap {

/// Connects at once, and refuses a table that exists unless `destination` allows it. Rows wait in a temporary file,
/// with no transaction open; `commit` waits for other loads of these tables, and loads them. Memory: a few blocks of
/// rows, and SQLite's cache of 32 MB.
[[nodiscard]] std::unique_ptr<TableSink> database_sink(const Destination& destination,
                                                       std::vector<TableLayout> layouts);

/// Rows come in the order of TABLE_row; without it, of the primary key, and else as they are stored.
[[nodiscard]] std::vector<OpenTables> database_sources(const std::string& location,
                                                       std::span<const TableLayout> layouts);

[[nodiscard]] std::optional<StoredMapping> database_mapping(const std::string& location);

}  // namespace xmlmap
