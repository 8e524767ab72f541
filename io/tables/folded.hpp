#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "io/tables.hpp"

// Tables whose rows stand in further columns of their parent's (`TableLayout::folded`). A format sees one wide table,
// and the mapper sees the several narrow ones. Where no table is folded, these functions only call `open`.

namespace xmlmap {

/// A table as its file has it.
struct WideTable {
  /// A table that is folded into it.
  struct Part {
    std::size_t table = 0;  ///< among the narrow layouts
    TableLayout layout;
    std::size_t first = 0;  ///< its columns in the wide layout
    std::size_t count = 0;
  };

  std::size_t table = 0;  ///< among the narrow layouts
  TableLayout layout;
  std::vector<std::size_t> places;  ///< of the table's own columns in the wide layout
  std::vector<Part> parts;
};

/// One for each layout that is not folded. Numbered headings go on for `extra_rows` past their `times`.
[[nodiscard]] std::vector<WideTable> wide_tables(std::span<const TableLayout> layouts, std::size_t extra_rows = 0);

/// A batch has a parent and its folded tables, with `RowBatch::order` filled.
[[nodiscard]] std::vector<OpenTables> open_unfolding(
    std::span<const TableLayout> layouts,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open);

/// The last column of a folded table, and of its parent, must number the parent's rows; it is not written. A parent's
/// row must be in one batch with those that are folded into it.
[[nodiscard]] std::unique_ptr<TableSink> open_folding(
    std::vector<TableLayout> layouts, const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open);

}  // namespace xmlmap
