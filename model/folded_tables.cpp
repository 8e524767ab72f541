#include "model/folded_tables.hpp"

#include <algorithm>

namespace xmlmap {

std::optional<TableId> folded_into(const Mapping& mapping, TableId table, Medium medium) {
  if (medium != Medium::files || !mapping.tables[table].folded) return std::nullopt;
  const std::optional<ScopeId> parent = mapping.enclosing_loop(mapping.tables[table].loops.front());
  return parent ? mapping.scopes[*parent].table : std::nullopt;
}

std::vector<TableId> with_folded_tables(const Mapping& mapping, std::vector<TableId> tables, Medium medium) {
  const auto is_there = [&](TableId table) { return std::ranges::count(tables, table) > 0; };
  for (TableId table = 0; table < mapping.tables.size(); ++table) {
    const std::optional<TableId> parent = folded_into(mapping, table, medium);
    if (parent && is_there(*parent) && !is_there(table)) tables.push_back(table);
  }
  std::ranges::sort(tables);
  return tables;
}

}  // namespace xmlmap
