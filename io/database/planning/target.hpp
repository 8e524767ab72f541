#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "io/database/catalog.hpp"
#include "io/database/connection.hpp"
#include "io/database/load_rules.hpp"
#include "io/database/waiting/waiting_rows.hpp"

namespace xmlmap {

/// Where one column of a layout goes.
struct TargetColumn {
  std::string name;              ///< in the database; empty if it is not stored
  std::string written;           ///< likewise for the column that keeps its spelling
  bool may_add_written = false;  ///< the table is one of ours, and gets that column once a value needs it
  DeclaredColumn declared;       ///< in a table that is appended to
  StoredColumn stored;           ///< known once the table exists
  bool may_turn_utc = false;     ///< an empty column of ours in MySQL; its first values decide what it holds
  bool refuses_null = false;     ///< it is in a key, which must tell rows apart
  bool is_missing = false;       ///< the table that is appended to does not have it yet
  /// The statements that would give the column a type that holds the mapping's; empty if there are none.
  std::vector<std::string> widening;
  /// Added to a generated key, if another load took numbers while the input was read.
  std::uint64_t shift = 0;

  [[nodiscard]] bool keeps_spelling() const { return may_add_written || !written.empty(); }
};

/// One table of a load. If its rows delete others, it stands for the key of the table that they delete from.
struct LoadTarget {
  LoadTarget(std::size_t place, const TableLayout& of, const TableRules& its_rules, const WaitingRows& waiting)
      : index(place), layout(of), rules(its_rules), rows(waiting), columns(of.columns.size()) {}

  std::size_t index;  ///< among the layouts
  const TableLayout& layout;
  const TableRules& rules;
  const WaitingRows& rows;
  Stretch stretch;                     ///< the rows that the current step loads
  const LoadTarget* parent = nullptr;  ///< set if this table carries the parent's key

  std::string name;            ///< in the database
  std::string table;           ///< quoted; the name under which it is filled
  bool is_new = true;          ///< and not one that is appended to
  bool may_have_rows = false;  ///< it is not new, or an earlier step has filled it
  std::uint64_t last_row_number = 0;
  std::vector<std::string> existing_key;  ///< the primary key of one that is appended to
  std::vector<TargetColumn> columns;      ///< one for each of the layout's

  /// All that are stored, and then all that keep spellings. This is the order in which rows are sent.
  [[nodiscard]] std::vector<StoredColumn> stored_columns() const;
  [[nodiscard]] std::vector<std::string> stored_names() const;
  [[nodiscard]] std::vector<std::string> names_of(std::span<const std::size_t> some) const;
  /// Sets the `stored` of each column.
  void describe(Connection& connection);
  /// For rows that delete: takes the table and the key columns of `deleted`, as they are now.
  void aim_at(const LoadTarget& deleted);
  /// True if the table's primary key starts with these columns, so that rows are found quickly by them.
  [[nodiscard]] bool is_indexed_by(std::span<const std::size_t> some) const;
};

/// Turns the values of one column into what `Connection::insert` takes.
class ColumnEncoder {
 public:
  ColumnEncoder(const Type& type, const TargetColumn& column);

  /// True if `encode` would return every cell as it is, and never set `written`.
  [[nodiscard]] bool is_plain() const { return step_ == Step::none; }
  /// `cell` is not null. `written` is set if the database would give it back otherwise.
  [[nodiscard]] Cell encode(Cell cell, Cell& written, Arena& arena) const;

 private:
  enum class Step { none, shift, boolean_to_digit, trim_places, change_mark, check_double, respell, to_bytes };
  Type type_;
  const TargetColumn& column_;
  Step step_ = Step::none;
};

/// Gives the rows of a target's `stretch` as `Connection::insert` takes them, for its `stored_columns`.
class TargetFeed {
 public:
  /// Once `*cancel` is set, `next` throws.
  TargetFeed(const LoadTarget& target, const std::atomic<bool>* cancel);
  /// Null at the end. Cells last until the next call.
  [[nodiscard]] const TableRows* next();
  /// The same rows as the layout has them.
  [[nodiscard]] const TableRows& originals() const { return *originals_; }
  [[nodiscard]] std::uint64_t number_of(std::size_t row) const { return reader_.number_of(row); }

 private:
  struct Column {
    std::size_t from = 0;
    ColumnEncoder encoder;
    std::optional<std::size_t> written;  ///< among the stored columns
  };

  std::vector<Column> columns_;
  bool is_plain_ = false;  ///< the rows go as they are
  const std::atomic<bool>* cancel_;
  WaitingRows::Reader reader_;
  const TableRows* originals_ = nullptr;
  TableRows rows_;
  Arena arena_;
};

}  // namespace xmlmap
