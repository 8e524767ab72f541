#pragma once

#include <functional>
#include <span>
#include <vector>

#include "io/workbook/package.hpp"

namespace xmlmap {

/// Rows count from 1, as a spreadsheet shows them, and columns from 0.
struct SheetPosition {
  std::size_t row = 0;
  std::size_t column = 0;
};
struct MergedCells {
  SheetPosition first;
  SheetPosition last;
};

/// Takes a row that has a value: its number, and its cells up to the last such one, packed (see `SheetCell`).
using SheetRowHandler = std::function<void(std::size_t row, std::span<const Cell> cells)>;

/// Reads the rows of a sheet, in order, and returns its merged cells. Memory: a row, and those.
std::vector<MergedCells> read_sheet(WorkbookPackage& package, const WorkbookPackage::Sheet& sheet, const Limits& limits,
                                    const SheetRowHandler& take_row);

/// "AB" for 27.
[[nodiscard]] std::string column_letters(std::size_t column);

}  // namespace xmlmap
