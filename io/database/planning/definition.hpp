#pragma once

#include "io/database/planning/target.hpp"

// The columns and keys of the tables that a load makes or extends.

namespace xmlmap {

/// Once its rows are known, and after its parent.
void create_table(Connection& connection, LoadTarget& target);
/// Before rows are added to a table that exists: adds the columns that keep their spellings.
void prepare_append(Connection& connection, LoadTarget& target);
/// After the rows of a new table are in: adds the keys, where that is quicker than checking each row on its way.
void finish_table(Connection& connection, const LoadTarget& target);

/// `table` is quoted.
void create_mapping_table(Connection& connection, const std::string& table);

}  // namespace xmlmap
