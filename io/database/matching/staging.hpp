#pragma once

#include <functional>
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

/// True if `same_key` compares the columns as they stand, so that an index on them serves.
[[nodiscard]] bool can_use_index(const SqlDialect& dialect, const JoinSide& incoming, const JoinSide& other);

/// A condition that s and t differ in the bytes of one of these columns.
[[nodiscard]] std::string bytes_differ(const SqlDialect& dialect, std::span<const std::string> names);

/// An UPDATE of a table, which is called `alias` there, from another.
struct JoinedUpdate {
  std::string table;
  std::string alias;
  std::string from;  ///< with its alias
  std::string condition;
  std::vector<std::pair<std::string, std::string>> assignments;  ///< a column's name, and SQL

  [[nodiscard]] std::string statement(const SqlDialect& dialect) const;
};

/// The rows of a target's `stretch` in a temporary table. That has three more columns: xmlmap_row is the row's number
/// in `WaitingRows`, xmlmap_first marks the first of a parent, and xmlmap_found those that are there already.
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

  /// Makes the table, with an index on `key`, and fills it. It takes the place of an earlier one of that name.
  StagingTable(Connection& connection, const LoadTarget& target, std::string name, std::vector<std::size_t> key,
               const std::atomic<bool>* cancel);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<std::size_t>& key() const { return key_; }
  /// `same_key` of s and t.
  [[nodiscard]] std::string matches() const;

  /// Sets xmlmap_found in the rows whose key the table has, and returns their number.
  std::uint64_t mark_matches() const;

  /// Compares `columns` of each row with those of the row that has its key. The database passes over rows with the very
  /// same bytes, and only the others are read.
  void for_each_difference(std::span<const std::size_t> columns, const std::function<void(const Difference&)>& visit,
                           bool skips_found = false) const;
  [[nodiscard]] Differences compare_rows(std::span<const std::size_t> columns, bool skips_found = false) const;
  /// Gives a column of each row that has a match: the incoming value, and the table's as the database spells it.
  void for_each_match(std::size_t column, const std::function<void(std::uint64_t row, Cell, Cell)>& visit) const;
  /// The key is the parent's. Finds each parent's first row that equals in `columns` a row that the parent has already.
  void for_each_repeated_first_row(std::span<const std::size_t> columns,
                                   const std::function<void(std::uint64_t row)>& visit) const;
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
