#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/workbook/package.hpp"
#include "model/layout.hpp"

// Which sheet of a workbook holds which table.

namespace xmlmap {

[[nodiscard]] std::vector<std::string> visible_names(const WorkbookPackage& package);
/// `name` must be that of a sheet.
[[nodiscard]] const WorkbookPackage::Sheet& sheet_named(const WorkbookPackage& package, const std::string& name);

/// For each table its sheet, or null if the workbook lacks it. Throws if it lacks all, or one that a table picks.
[[nodiscard]] std::vector<const WorkbookPackage::Sheet*> sheets_for(const WorkbookPackage& package,
                                                                    std::span<const TableLayout> layouts);

}  // namespace xmlmap
