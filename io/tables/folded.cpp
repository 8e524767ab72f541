#include "io/tables/folded.hpp"

#include <algorithm>

namespace xmlmap {
namespace {

WideTable widened(std::span<const TableLayout> layouts, std::size_t table, std::size_t extra_rows) {
  WideTable wide{.table = table, .layout = layouts[table]};
  std::vector<ColumnLayout>& columns = wide.layout.columns;
  columns.clear();
  const auto add_parts_after = [&](const std::string& column) {
    for (std::size_t child = 0; child < layouts.size(); ++child) {
      const TableLayout& layout = layouts[child];
      if (!layout.folded || layout.parent != table || layout.folded->after != column) continue;
      const std::vector<ColumnLayout> added = folded_columns(layout, extra_rows);
      wide.parts.push_back({.table = child, .layout = layout, .first = columns.size(), .count = added.size()});
      columns.insert(columns.end(), added.begin(), added.end());
    }
  };
  for (const ColumnLayout& column : layouts[table].columns) {
    wide.places.push_back(columns.size());
    columns.push_back(column);
    if (column.name != "_") add_parts_after(column.name);
  }
  add_parts_after("");

  for (auto* key : {&wide.layout.primary_key, &wide.layout.parent_key}) {
    for (std::size_t& column : *key) column = wide.places[column];
  }
  for (auto* column : {&wide.layout.row_number, &wide.layout.enclosing_row}) {
    if (*column) *column = wide.places[**column];
  }
  return wide;
}

}  // namespace

std::vector<WideTable> wide_tables(std::span<const TableLayout> layouts, std::size_t extra_rows) {
  std::vector<WideTable> tables;
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (!layouts[table].folded) tables.push_back(widened(layouts, table, extra_rows));
  }
  for (WideTable& wide : tables) {
    std::optional<std::size_t>& parent = wide.layout.parent;
    if (parent) parent = std::ranges::find(tables, *parent, &WideTable::table) - tables.begin();
  }
  return tables;
}

}  // namespace xmlmap
