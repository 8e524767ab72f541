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

/// Some rows of a table, or some inputs of a load, that follow each other. Both count from 0.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] std::uint64_t size() const { return end - begin; }
};

/// Whether a row that was read goes to the database.
enum class RowFate : std::uint8_t {
  kept,
  rejected,  ///< it is a bad row, or goes with one
  outdated,  ///< the database has a version that is no earlier
  deleted,   ///< a later row of the input deletes it
};

/// The rows of one table while the input is read, and what is known about them. A load starts only once all are there:
/// bad input then never touches the database, parents go in before their children, and tables fit their data.
/// Memory: a block of rows, 16 bytes for each input, and a byte for each row once some row is left out.
class WaitingRows {
 public:
  WaitingRows(const TableLayout& layout, SpillFile& file, std::size_t block_bytes);

  /// `scratch` is used meanwhile.
  void add(const std::string& source, const TableRows& rows, Arena& scratch);
  /// The rows from `row` on are of this input. Both only grow from call to call.
  void note_input(std::uint64_t input, std::uint64_t row);

  [[nodiscard]] const RowSpool& spool() const { return rows_; }
  [[nodiscard]] const ColumnFacts& facts(std::size_t column) const { return facts_[column]; }
  /// True if a join gave some element more than one row.
  [[nodiscard]] bool repeats_row_numbers() const { return repeats_row_numbers_; }

  [[nodiscard]] std::uint64_t input_of(std::uint64_t row) const;
  [[nodiscard]] Stretch rows_of(Stretch inputs) const;

  [[nodiscard]] RowFate fate(std::uint64_t row) const { return fates_.empty() ? RowFate::kept : fates_[row]; }
  /// Once all rows are added.
  void set_fate(std::uint64_t row, RowFate fate);
  [[nodiscard]] std::uint64_t count(Stretch rows, RowFate fate) const;

  /// For a message, since it reads a whole block.
  [[nodiscard]] Place place_of(std::uint64_t row) const;

  /// Finds rows by their numbers, and is quick if these only grow. Results last until the next call.
  class Finder {
   public:
    explicit Finder(const WaitingRows& rows) : spool_(rows.rows_) {}
    [[nodiscard]] std::span<const Cell> cells(std::uint64_t row);
    [[nodiscard]] Place place(std::uint64_t row);
    /// The block that has this row; `first` gets the number of its first.
    [[nodiscard]] const TableRows& block(std::uint64_t row, std::uint64_t& first);

   private:
    const RowSpool& spool_;
    ByteBuffer buffer_;
    RowBatch batch_{.tables = {{}}};
    std::uint64_t first_ = 0;
  };

  /// Reads the rows of a stretch that are kept, a block at a time.
  class Reader {
   public:
    Reader(const WaitingRows& rows, Stretch stretch) : waiting_(rows), finder_(rows), rest_(stretch) {}
    /// Null at the end. Cells last until the next call.
    [[nodiscard]] const TableRows* next();
    /// The number in the table of a row that `next` gave.
    [[nodiscard]] std::uint64_t number_of(std::size_t row) const {
      return numbers_.empty() ? first_ + row : numbers_[row];
    }

   private:
    const WaitingRows& waiting_;
    Finder finder_;
    Stretch rest_;
    std::uint64_t first_ = 0;
    TableRows picked_;
    std::vector<std::uint64_t> numbers_;  ///< of `picked_`; empty for a whole block
  };

 private:
  struct InputStart {
    std::uint64_t input = 0;
    std::uint64_t row = 0;
  };
  void learn(std::size_t column, const TableRows& rows, Arena& scratch);

  const TableLayout& layout_;
  RowSpool rows_;
  std::vector<ColumnFacts> facts_;
  std::vector<InputStart> inputs_;  ///< those that have rows here
  std::vector<RowFate> fates_;      ///< empty while all are kept
  std::string last_row_number_;
  bool repeats_row_numbers_ = false;
};

}  // namespace xmlmap
