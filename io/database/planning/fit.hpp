#pragma once

#include <functional>
#include <string>
#include <unordered_set>
#include <vector>

#include "io/database/planning/capacity.hpp"
#include "io/database/planning/target.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {

/// Finds the rows of one table that have a value which the database would refuse or change. Where the declared type of
/// a column leaves doubt, the values are put into a temporary column of that type, and read back.
/// Memory: a batch, and 1 MB of values that are known to fit.
class FitCheck {
 public:
  struct Failure {
    std::size_t row = 0;
    std::size_t column = 0;
    Misfit misfit;
  };
  /// Calls its argument with a connection in an open transaction, and for one thread at a time.
  using WithConnection = std::function<void(const std::function<void(Connection&)>&)>;

  /// The values of a column that `may_misfit` picks are taken as they are, unless they are null.
  FitCheck(const LoadTarget& target, Product product, const std::function<bool(std::size_t column)>& may_misfit = {});

  /// In the order of the rows, and one for each at most. Any thread.
  [[nodiscard]] std::vector<Failure> failures(const TableRows& rows, const WithConnection& with_connection) const;

 private:
  struct Column {
    std::size_t index = 0;
    ColumnCapacity capacity;
    bool needs_offset = false;
  };

  void check_old_column(const Column& column, const TableRows& rows, const WithConnection& with_connection,
                        std::vector<Failure>& found) const;
  void try_in_database(Connection& connection, std::size_t column, const TableRows& rows,
                       std::span<const std::size_t> doubtful, std::vector<Failure>& found) const;

  const LoadTarget& target_;
  std::vector<Column> old_columns_;
  std::vector<std::size_t> new_mysql_numbers_;
  std::vector<std::size_t> never_null_;
  // These two are used only within `WithConnection`.
  mutable std::vector<std::unordered_set<std::string>> known_to_fit_;  ///< by column
  mutable std::size_t known_bytes_ = 0;
};

}  // namespace xmlmap
