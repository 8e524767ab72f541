#pragma once

#include <functional>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "io/tables.hpp"

// Nested rows: each row holds those of its child tables, in arrays that are named after them. The mapper sees them as
// it sees a multi-record file, with `RowBatch::order` filled. This is what JSON Lines and Arrow have in common.

namespace xmlmap {

/// For each table, those whose arrays its rows hold. A recursive table is the last of its own.
[[nodiscard]] std::vector<std::vector<std::size_t>> nested_children(std::span<const TableLayout> layouts);
/// Those of `children` that an array of this name holds, as a heading names a column.
[[nodiscard]] std::optional<std::size_t> nested_table_named(std::span<const TableLayout> layouts,
                                                            std::span<const std::size_t> children,
                                                            const std::string& name);

/// Opens `top` and all tables inside it. `open` gets their layouts, `top` first, with parents that index them.
[[nodiscard]] OpenTables open_nested(std::span<const TableLayout> layouts, std::size_t top,
                                     const std::function<std::unique_ptr<TableSource>(std::vector<TableLayout>)>& open);

/// Many rows share a line, so a nested source gives each a number of its own in `TableRows::lines`. A block of lines
/// gets as many numbers for each as its fullest line needs. Memory: 24 bytes for each block. Threads share it.
class NestedNumbers {
 public:
  struct LineBlock {
    std::uint64_t first_line = 0;
    std::uint64_t first_number = 0;
    std::uint64_t rows_per_line = 0;

    [[nodiscard]] std::uint64_t first_number_of(std::uint64_t line) const {
      return first_number + (line - first_line) * rows_per_line;
    }
  };

  explicit NestedNumbers(std::string source);

  void add(std::uint64_t first_line, std::uint64_t lines, std::uint64_t rows_per_line);
  [[nodiscard]] LineBlock block_at(std::uint64_t first_line) const;
  [[nodiscard]] Place place_of(std::uint64_t number) const;
  /// The generated key of the row with this number, which no row of another source has.
  [[nodiscard]] Cell key_of(std::uint64_t number, Arena& arena) const;

 private:
  std::string source_;
  std::uint64_t serial_;
  mutable std::mutex mutex_;
  std::vector<LineBlock> blocks_;
  std::uint64_t next_ = 1;
};

/// Fills one batch with nested rows, each of which a reader of single tables decodes. One thread.
class NestedBatch {
 public:
  NestedBatch(std::span<const TableLayout> layouts, const NestedNumbers& numbers, RowBatch& batch);

  /// The batch of one table, for its reader to fill within `add`.
  [[nodiscard]] RowBatch& flat(std::size_t table) { return flats_[table]; }
  /// Rows come in document order. `decode` appends the row to `flat(table)`, with `number` for its line.
  /// `enclosing` is the number of the row around it, if that is of the same table.
  template <class Decode>
  void add(std::size_t table, std::uint64_t number, std::optional<std::uint64_t> enclosing, const Decode& decode) {
    std::swap(batch_.arena, flats_[table].arena);
    decode();
    std::swap(batch_.arena, flats_[table].arena);
    complete_row(table, number, enclosing);
  }
  void finish();

 private:
  void complete_row(std::size_t table, std::uint64_t number, std::optional<std::uint64_t> enclosing);

  std::span<const TableLayout> layouts_;
  const NestedNumbers& numbers_;
  RowBatch& batch_;
  std::vector<RowBatch> flats_;
};

/// True for a column that a nested source fills by itself.
[[nodiscard]] inline bool is_nesting_key(const TableLayout& layout, std::size_t column) {
  return layout.enclosing_row && (column == layout.enclosing_row || column == layout.row_number);
}

}  // namespace xmlmap
