#pragma once

#include <string>
#include <vector>

#include "io/rows.hpp"
#include "model/layout.hpp"
#include "model/value/convert.hpp"

namespace xmlmap {

/// Puts the cells of one table in plain form, for the formats that have types of their own. Immutable; threads share
/// it.
class CellReader {
 public:
  explicit CellReader(TableLayout layout);

  [[nodiscard]] const TableLayout& layout() const { return layout_; }
  /// Empties `batch` for rows of this table.
  TableRows& start(RowBatch& batch, const std::string& source) const;

  enum class Writer {
    program,  ///< numbers have a point and perhaps an exponent; the column's date format is the second choice
    person,   ///< the mapping's `text` settings come first
  };
  /// A cell that does not fit becomes null, and its row a flaw. Go through the rows in order.
  void read(RowBatch& batch, std::size_t row, std::size_t column, Writer writer) const {
    TableRows& rows = batch.tables.front();
    const ValueReader& reader = writer == Writer::program ? plain_[column] : stated_[column];
    if (!reader.read(rows.cells[row * rows.width + column], batch.arena)) read_otherwise(batch, row, column, writer);
  }

  static constexpr std::size_t whole_row = SIZE_MAX;
  /// Makes the row a flaw, unless it is one. `data` is what was found.
  void flag(RowBatch& batch, std::size_t row, std::size_t column, Misfit misfit, std::string_view data) const;

 private:
  void read_otherwise(RowBatch& batch, std::size_t row, std::size_t column, Writer writer) const;

  TableLayout layout_;
  std::vector<ValueReader> plain_;
  std::vector<ValueReader> stated_;
};

/// The digits of a number such as 1.5E-3, written out exactly. Anything else stays as it is.
[[nodiscard]] Cell without_exponent(Cell number, Arena& arena);

/// "1.5" for "1.500", "09:30:00" for "09:30:00.000", and "100" as it is.
[[nodiscard]] std::string_view without_trailing_places(std::string_view text);

/// A spreadsheet's numbers are exact to this many digits.
inline constexpr std::size_t spreadsheet_digits = 15;

}  // namespace xmlmap
