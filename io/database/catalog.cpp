#include "io/database/catalog.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "io/database/stored_form.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {

Catalog::Catalog(Connection& connection) : connection_(connection) {
  for (auto& row : connection.fetch(std::string(connection.dialect().tables_query))) {
    entries_.push_back({.name = std::move(row[0]), .is_table = row[1] == "1"});
  }
}

const CatalogEntry* Catalog::find(const std::string& table) const {
  const std::string name = connection_.dialect().stored_name(table);
  if (const auto exact = std::ranges::find(entries_, name, &CatalogEntry::name); exact != entries_.end())
    return &*exact;
  const std::string folded = lower_case(name);
  const CatalogEntry* found = nullptr;
  for (const CatalogEntry& entry : entries_) {
    if (lower_case(entry.name) != folded) continue;
    if (found != nullptr) {
      throw Error(ErrorCode::data, {connection_.name()},
                  fmt::format("{} could mean the table {} or {}", table, found->name, entry.name),
                  "spell it exactly so in the mapping");
    }
    found = &entry;
  }
  return found;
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

std::vector<ForeignKey> foreign_keys(Connection& connection) {
  std::vector<ForeignKey> keys;
  std::string name;
  for (const auto& row : connection.fetch(std::string(connection.dialect().references_query))) {
    if (keys.empty() || keys.back().table != row[1] || name != row[0]) {
      keys.push_back({.table = row[1], .quoted_table = row[2], .parent = row[3]});
    }
    name = row[0];
    keys.back().columns.emplace_back(row[4], row[5]);
  }
  return keys;
}

std::vector<std::vector<std::string>> ask_about(Connection& connection, std::string_view query,
                                                const std::string& table) {
  if (query.empty()) return {};
  const std::size_t uses = std::max<std::size_t>(1, std::ranges::count(query, '?'));
  return connection.fetch(std::string(query), std::vector(uses, table));
}

TableColumns::TableColumns(Connection& connection, const std::string& table, const TableLayout& layout) {
  const SqlDialect& dialect = connection.dialect();
  std::map<int, std::string> key;
  std::vector<std::string> headings;
  for (const auto& row : ask_about(connection, dialect.columns_query, table)) {
    all.push_back({.name = row[0],
                   .type = row[1],
                   .key_place = std::stoi(row[2]),
                   .needs_value = row[3] == "1",
                   .is_computed = row[4] == "1",
                   .is_identity = row[5] == "1",
                   .collation = row[6],
                   .comment = row[7]});
    if (all.back().key_place > 0) key[all.back().key_place] = row[0];
    if (row[0] != surrogate_key) headings.push_back(row[0]);
  }
  for (auto& [place, name] : key) primary_key.push_back(std::move(name));

  std::set<std::string> spellings;
  for (const std::string& heading : headings) spellings.insert(written_column_name(dialect, heading));
  std::vector<ColumnLayout> wanted = layout.columns;
  for (ColumnLayout& column : wanted) {
    if (!has(column.name)) column.name = dialect.stored_name(column.name);
    spellings.erase(column.name);
  }
  std::erase_if(headings, [&](const std::string& heading) { return spellings.contains(heading); });
  match = match_header(wanted, std::move(headings));
}

std::optional<std::string> TableColumns::name_of(std::size_t column) const {
  const std::optional<std::size_t> position = match.positions[column];
  return position ? std::optional(match.headings[*position]) : std::nullopt;
}

const DeclaredColumn* TableColumns::find(const std::string& name) const {
  const auto found = std::ranges::find(all, name, &DeclaredColumn::name);
  return found == all.end() ? nullptr : &*found;
}

std::string sortable(const SqlDialect& dialect, const std::string& column, const DeclaredColumn& declared) {
  const bool has_no_order =
      dialect.product == Product::postgresql && (declared.type == "xml" || declared.type == "json");
  return has_no_order ? column + "::text" : column;
}

std::string as_row_number(const SqlDialect& dialect, const std::string& column, const DeclaredColumn& declared) {
  return declared.type.find("int") != std::string::npos ? column : fmt::format(fmt::runtime(dialect.as_number), column);
}

std::string quoted_names(const SqlDialect& dialect, std::span<const std::string> names, std::string_view alias) {
  std::string list;
  for (const std::string& name : names) {
    list += fmt::format("{}{}{}{}", list.empty() ? "" : ", ", alias, alias.empty() ? "" : ".", dialect.quote(name));
  }
  return list;
}

}  // namespace xmlmap
