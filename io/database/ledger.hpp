#pragma once

#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/database/connection.hpp"
#include "io/tally.hpp"

// The table in which a database lists the documents that were loaded with --once. Each entry names the first table of
// its load, so that several mappings can each load one document into tables of their own.

namespace xmlmap {

inline constexpr const char* ledger_table = "xmlmap_ledger";

/// Those of `hashes` that were loaded by the mapping which has `tables`, or into a table that is there no more.
[[nodiscard]] std::unordered_set<std::string> known_documents(Connection& connection, std::vector<std::string> hashes,
                                                              std::span<const std::string> tables);
/// The same for a database that need not exist yet.
[[nodiscard]] std::unordered_set<std::string> known_documents(const std::string& location,
                                                              std::vector<std::string> hashes,
                                                              std::span<const std::string> tables);

/// In these, `ledger` is the table's name, quoted.
void create_ledger(Connection& connection, const std::string& ledger);
/// Lists the inputs whose status is `loaded`.
void record_documents(Connection& connection, const std::string& ledger, Insertion::Into into,
                      std::span<const InputTally> inputs, const std::string& first_table);
/// A condition that an entry was loaded into one of these tables.
[[nodiscard]] std::string is_loaded_into(const SqlDialect& dialect, std::span<const std::string> tables);

}  // namespace xmlmap
