#pragma once

#include "io/database/planning/target.hpp"

// The columns and keys of the tables that a load makes or extends.

namespace xmlmap {

/// Once its rows are known, and after its parent.
void create_table(Connection& connection, LoadTarget& target);
/// The same as a statement, with all keys, for a table that is filled otherwise. A column that has its `declared` type
/// and its `written` name already keeps them.
[[nodiscard]] std::string table_creation(const SqlDialect& dialect, LoadTarget& target);
/// The statements that add a missing column to its table.
[[nodiscard]] std::vector<std::string> column_addition(const SqlDialect& dialect, LoadTarget& target,
                                                       std::size_t index);
/// The statement that adds the column which keeps the spellings of another.
[[nodiscard]] std::string written_column_addition(const SqlDialect& dialect, const LoadTarget& target,
                                                  const std::string& written);
/// Before rows are added to a table that exists: adds the columns that keep their spellings.
void prepare_append(Connection& connection, LoadTarget& target);
/// After the rows of a new table are in: adds the keys, where that is quicker than checking each row on its way.
void finish_table(Connection& connection, const LoadTarget& target);

/// `table` is quoted.
void create_mapping_table(Connection& connection, const std::string& table);

}  // namespace xmlmap
