#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "io/database/connection.hpp"
#include "io/database/waiting_rows.hpp"

namespace xmlmap {

/// One table of a load.
struct LoadTarget {
  LoadTarget(const TableLayout& of, SpillFile& file, std::size_t block_bytes)
      : layout(of), rows(of, file, block_bytes), names(of.columns.size()), written(of.columns.size()) {}

  const TableLayout& layout;
  const LoadTarget* parent = nullptr;  ///< set if this table carries the parent's key
  WaitingRows rows;

  std::string table;   ///< quoted; the name under which it is filled
  bool is_new = true;  ///< and not one that is appended to
  std::uint64_t last_row_number = 0;
  std::vector<std::string> existing_key;  ///< the primary key of one that is appended to

  /// The database's name for each of the layout's columns; empty for one that is not stored.
  std::vector<std::string> names;
  /// Likewise for the column that keeps its spelling.
  std::vector<std::string> written;
  /// All of `names` and then of `written` that are not empty, as the database describes them.
  std::vector<StoredColumn> stored;

  [[nodiscard]] std::vector<std::string> stored_names() const;
  [[nodiscard]] std::vector<std::string> names_of(std::span<const std::size_t> columns) const;
  /// Fills `stored`.
  void describe(Connection& connection);
};

/// Gives a target's rows as `Connection::insert` takes them, for its `stored` columns.
class TargetFeed {
 public:
  /// Once `*cancel` is set, `next` throws.
  TargetFeed(const LoadTarget& target, const SqlDialect& dialect, const std::atomic<bool>* cancel);
  /// Null at the end. Cells last until the next call.
  [[nodiscard]] const TableRows* next();
  /// The same rows as the layout has them.
  [[nodiscard]] const TableRows& originals() const { return *originals_; }

 private:
  struct Column {
    std::size_t from = 0;
    const StoredColumn* stored = nullptr;
    bool as_digit = false;
    bool respelt = false;
    std::optional<std::size_t> written;  ///< among the stored columns
  };

  std::vector<Column> columns_;
  const std::atomic<bool>* cancel_;
  RowSpool::Reader reader_;
  const TableRows* originals_ = nullptr;
  TableRows rows_;
  Arena arena_;
};

}  // namespace xmlmap
