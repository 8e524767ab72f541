#include "io/workbook/sheet_choice.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>

#include "io/tables/rules.hpp"
#include "io/text/reading/header.hpp"
#include "io/workbook/conventions.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// The sheet that the table's `sheet` picks. Only one that is picked by its name may be hidden.
const WorkbookPackage::Sheet& picked_sheet(const WorkbookPackage& package, const TableLayout& layout) {
  const std::vector<std::string> visible = visible_names(package);
  const std::string pattern = lower_case(layout.sheet);
  std::vector<std::string> fitting;
  if (const std::optional<std::size_t> place = sheet_place_of(layout.sheet)) {
    if (*place < visible.size()) fitting.push_back(visible[*place]);
  } else {
    for (const WorkbookPackage::Sheet& sheet : package.sheets()) {
      const std::string name = lower_case(sheet.name);
      if (name == pattern) return sheet;
      if (!sheet.is_hidden && ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) fitting.push_back(sheet.name);
    }
  }
  if (fitting.size() == 1) return sheet_named(package, fitting.front());
  throw Error(ErrorCode::data, {package.name()},
              fitting.empty() ? fmt::format("has no sheet {} for the table {}; it has {}", in_quotes(layout.sheet),
                                            layout.name, some_of(visible))
                              : fmt::format("several sheets fit {}: {}", in_quotes(layout.sheet), some_of(fitting)),
              fmt::format("change tables.{}.sheet, or the names of the sheets", layout.name));
}

}  // namespace

std::vector<std::string> visible_names(const WorkbookPackage& package) {
  std::vector<std::string> names;
  for (const WorkbookPackage::Sheet& sheet : package.sheets()) {
    if (!sheet.is_hidden && sheet.name != mapping_sheet) names.push_back(sheet.name);
  }
  return names;
}

const WorkbookPackage::Sheet& sheet_named(const WorkbookPackage& package, const std::string& name) {
  return *std::ranges::find(package.sheets(), name, &WorkbookPackage::Sheet::name);
}

std::vector<const WorkbookPackage::Sheet*> sheets_for(const WorkbookPackage& package,
                                                      std::span<const TableLayout> layouts) {
  std::vector<std::string> names;
  for (const WorkbookPackage::Sheet& sheet : package.sheets()) names.push_back(sheet.name);
  std::vector<ColumnLayout> tables;
  for (const TableLayout& layout : layouts) tables.push_back({sheet_name_of(layout.name)});
  const HeaderMatch match = match_header(tables, names);

  std::vector<const WorkbookPackage::Sheet*> sheets(layouts.size());
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (!layouts[table].sheet.empty()) {
      sheets[table] = &picked_sheet(package, layouts[table]);
    } else if (const std::optional<std::size_t> position = match.positions[table]) {
      sheets[table] = &package.sheets()[*position];
    }
  }
  if (std::ranges::count(sheets, nullptr) < std::ssize(sheets)) return sheets;
  const std::vector<std::string> visible = visible_names(package);
  if (layouts.size() == 1 && visible.size() == 1) return {&sheet_named(package, visible.front())};
  throw no_table_found(package.name(), layouts, visible, "name each sheet after its table, or state tables.NAME.sheet");
}

}  // namespace xmlmap
