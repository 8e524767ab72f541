#pragma once

#include "io/database/catalog.hpp"
#include "io/database/target.hpp"

// The columns and keys of the tables that a load writes.

namespace xmlmap {

/// Before any rows are read: names the columns of a table to be made, and refuses one that is too wide.
void plan_new_table(Connection& connection, LoadTarget& target);
/// Before any rows are read: finds the columns of a table to append to, and its highest row number.
void plan_append(Connection& connection, const CatalogEntry& table, LoadTarget& target);

/// Once its rows are known, and after its parent.
void create_table(Connection& connection, LoadTarget& target);
/// Refuses values that the table would round or cannot hold.
void prepare_append(Connection& connection, LoadTarget& target);
/// After the rows of a new table are in: adds the keys, where that is quicker than checking each row on its way.
void finish_table(Connection& connection, const LoadTarget& target);

}  // namespace xmlmap
