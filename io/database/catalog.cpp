#include "io/database/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/database/stored_form.hpp"
#include "model/nearest.hpp"

namespace xmlmap {

Catalog::Catalog(Connection& connection, Connection::Access access)
    : connection_(connection),
      folds_case_(access == Connection::Access::read || connection.dialect().table_names_fold_case) {
  for (auto& row : connection.fetch(std::string(connection.dialect().tables_query))) {
    if (access == Connection::Access::read || row[2] == "1") entries_.push_back({std::move(row[0]), row[1] == "1"});
  }
}

const CatalogEntry* Catalog::find(const std::string& table) const {
  const std::string name = connection_.dialect().stored_name(table);
  auto found = std::ranges::find(entries_, name, &CatalogEntry::name);
  if (found == entries_.end() && folds_case_) {
    found = std::ranges::find(entries_, lower_case(name), [](const auto& entry) { return lower_case(entry.name); });
  }
  return found == entries_.end() ? nullptr : &*found;
}

std::vector<std::string> Catalog::names() const {
  std::vector<std::string> names;
  names.reserve(entries_.size());
  for (const CatalogEntry& entry : entries_) names.push_back(entry.name);
  return names;
}

std::optional<StoredMapping> Catalog::mapping() const {
  const CatalogEntry* const table = find(mapping_table);
  if (table == nullptr) return std::nullopt;
  auto rows = connection_.fetch("SELECT yaml FROM " + connection_.dialect().quote(table->name));
  if (rows.empty()) return std::nullopt;
  return StoredMapping{fmt::format("{} ({})", connection_.name(), mapping_table), std::move(rows.front().front())};
}

TableColumns::TableColumns(Connection& connection, const std::string& table, const TableLayout& layout) {
  const SqlDialect& dialect = connection.dialect();
  const std::size_t uses = std::max<std::size_t>(1, std::ranges::count(dialect.columns_query, '?'));
  std::map<int, std::string> key;
  for (auto& row : connection.fetch(std::string(dialect.columns_query), std::vector(uses, table))) {
    if (row[1] != "0") key[std::stoi(row[1])] = row[0];
    all.push_back(std::move(row[0]));
  }
  for (auto& [place, name] : key) primary_key.push_back(std::move(name));

  std::vector<ColumnLayout> wanted = layout.columns;
  std::vector<std::string> headings = all;
  for (ColumnLayout& column : wanted) {
    if (!has(column.name)) column.name = dialect.stored_name(column.name);
    if (column.type.is_temporal() || column.type.kind == TypeKind::decimal) {
      std::erase(headings, written_column_name(dialect, column.name));
    }
  }
  match = match_header(wanted, std::move(headings));
}

std::optional<std::string> TableColumns::name_of(std::size_t column) const {
  const std::optional<std::size_t> position = match.positions[column];
  return position ? std::optional(match.headings[*position]) : std::nullopt;
}

bool TableColumns::has(const std::string& name) const { return std::ranges::find(all, name) != all.end(); }

std::string quoted_names(const SqlDialect& dialect, std::span<const std::string> names, std::string_view alias) {
  std::string list;
  for (const std::string& name : names) {
    list += fmt::format("{}{}{}{}", list.empty() ? "" : ", ", alias, alias.empty() ? "" : ".", dialect.quote(name));
  }
  return list;
}

}  // namespace xmlmap
