#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/tables/spool.hpp"
#include "model/layout.hpp"

namespace xmlmap {

/// What the values of one column turned out to be like.
struct ColumnFacts {
  bool has_null = false;
  std::size_t longest = 0;
  bool has_offset = false;
  bool lacks_offset = false;
  /// It would come back otherwise: a date or time from a server, its lack or use of Z aside, or a decimal from a
  /// double.
  bool is_respelt = false;
  bool exceeds_double = false;  ///< a decimal would come back from a double with another value

  [[nodiscard]] bool all_have_offsets() const { return has_offset && !lacks_offset; }
};

/// The rows of one table while the input is read, and what is known about them. A load starts only once all are there:
/// bad input then never touches the database, parents go in before their children, and tables fit their data.
/// Memory: a block of rows, and up to 1 MB for a table with a `$key`.
class WaitingRows {
 public:
  WaitingRows(const TableLayout& layout, SpillFile& file, std::size_t block_bytes);

  /// `scratch` is used meanwhile.
  void add(const std::string& source, const TableRows& rows, Arena& scratch);

  [[nodiscard]] const RowSpool& spool() const { return rows_; }
  [[nodiscard]] const ColumnFacts& facts(std::size_t column) const { return facts_[column]; }
  /// True if a join gave some element more than one row.
  [[nodiscard]] bool repeats_row_numbers() const { return repeats_row_numbers_; }

  /// Throws if two rows have one key. The database could not tell where they stand, and some take two nulls, or 1.5
  /// and 1.50, for different keys.
  void check_keys() const;

  /// For a message, since it reads a whole block.
  [[nodiscard]] Place place_of(std::uint64_t row) const;
  /// An error at the place of a row, that starts with the table's name and the row's values in `key`.
  [[nodiscard]] Error error_at(std::uint64_t row, std::span<const std::size_t> key, const std::string& cause,
                               std::string hint) const;

 private:
  void learn(std::size_t column, const TableRows& rows, Arena& scratch);
  void key_of(std::span<const Cell> row, std::string& key) const;
  void refuse_if_equal(std::uint64_t first, std::uint64_t second) const;

  const TableLayout& layout_;
  RowSpool rows_;
  std::vector<ColumnFacts> facts_;
  std::vector<Spool> key_hashes_;  ///< in groups small enough to sort; empty if the key is unique by itself
  std::string last_row_number_;
  bool repeats_row_numbers_ = false;
};

}  // namespace xmlmap
