#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/database/planning/target.hpp"

// Rows that may be in a table already wait in a temporary one, where the database matches them. In the SQL here, s is
// the temporary table and t the one that is loaded.

namespace xmlmap {

/// Some columns of a table, under the name that a statement has for it.
struct JoinSide {
  std::string alias;
  const LoadTarget& target;
  std::span<const std::size_t> columns;
};

/// A condition that both sides have the same key: numbers by value, and text exactly, whatever its collation.
/// `incoming` is a temporary table. Keys that differ only in NAME$written count as the same here.
[[nodiscard]] std::string same_key(const SqlDialect& dialect, const JoinSide& incoming, const JoinSide& other);

/// The rows of one target in a temporary table. That has three more columns: xmlmap_row counts the rows from 0,
/// xmlmap_first marks the first of a parent, and xmlmap_found those that are there already.
class StagingTable {
 public:
  struct Difference {
    std::uint64_t row = 0;
    std::size_t column = 0;
    std::string stored;  ///< the table's value, for a message
  };
  /// How many rows or parents differ, and the first of them.
  struct Differences {
    std::uint64_t count = 0;
    Difference first;
  };

  /// Makes the table, with an index on `key`, and fills it.
  StagingTable(Connection& connection, const LoadTarget& target, std::string name, std::vector<std::size_t> key,
               const std::atomic<bool>* cancel);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::size_t>& key() const { return key_; }
  /// `same_key` of s and t.
  [[nodiscard]] std::string matches() const;

  /// Compares `columns` of each row with those of the row that has its key. The database passes over rows with the very
  /// same bytes, and only the others are read.
  [[nodiscard]] Differences compare_rows(std::span<const std::size_t> columns, bool skips_found = false) const;
  /// The key is the parent's. Finds a parent's first row that equals in `columns` a row that the parent has already.
  [[nodiscard]] std::optional<std::uint64_t> repeated_first_row(std::span<const std::size_t> columns) const;
  /// The key is the parent's. Compares the rows of each parent with those that it has already, in any order.
  [[nodiscard]] Differences compare_children(std::span<const std::size_t> columns) const;

 private:
  class Pairs;
  void fill();

  Connection& connection_;
  const SqlDialect& dialect_;
  const LoadTarget& target_;
  std::string name_;
  std::vector<std::size_t> key_;
  const std::atomic<bool>* cancel_;
};

}  // namespace xmlmap
