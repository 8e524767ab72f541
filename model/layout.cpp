#include "model/layout.hpp"

#include <algorithm>

namespace xmlmap {

bool TableLayout::has_natural_key() const {
  return !primary_key.empty() &&
         std::ranges::none_of(primary_key, [&](std::size_t part) { return columns[part].generated; });
}

std::vector<ColumnLayout> folded_columns(const TableLayout& table, std::size_t extra_rows) {
  const FoldedRows& folded = *table.folded;
  if (!folded.list.empty()) return {{.name = folded.list, .optional = table.columns.front().optional}};
  std::vector<ColumnLayout> columns;
  for (std::size_t number = 1; number <= *folded.times + extra_rows; ++number) {
    for (ColumnLayout column : table.columns) {
      const auto stated = std::ranges::find(folded.headings, column.name, &std::pair<std::string, std::string>::first);
      column.name = stated == folded.headings.end() ? column.name + "{n}" : stated->second;
      column.name.replace(column.name.find("{n}"), 3, std::to_string(number));
      column.optional |= number > 1;
      column.fixed.reset();
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

}  // namespace xmlmap
