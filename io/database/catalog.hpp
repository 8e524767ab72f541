#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/database/connection.hpp"
#include "io/tables/open.hpp"
#include "io/text/header.hpp"

// What a database holds already.

namespace xmlmap {

/// Where flatten keeps a mapping that it inferred: one row, with the column `yaml`.
inline constexpr const char* mapping_table = "xmlmap_mapping";

struct CatalogEntry {
  std::string name;
  bool is_table = true;  ///< and no view
};

/// The tables and views of a database, as they were when this was made.
class Catalog {
 public:
  /// To write, only the schema counts that new tables go to, and case counts if it does for the database.
  Catalog(Connection& connection, Connection::Access access);

  /// By the name that the mapping has for it.
  [[nodiscard]] const CatalogEntry* find(const std::string& table) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::optional<StoredMapping> mapping() const;

 private:
  Connection& connection_;
  bool folds_case_;
  std::vector<CatalogEntry> entries_;
};

/// The columns of a table that exists, and which of them a layout's columns are.
struct TableColumns {
  TableColumns(Connection& connection, const std::string& table, const TableLayout& layout);

  /// Its name in the database, if it is there.
  [[nodiscard]] std::optional<std::string> name_of(std::size_t column) const;
  [[nodiscard]] bool has(const std::string& name) const;

  HeaderMatch match;  ///< without the columns that keep spellings
  std::vector<std::string> all;
  std::vector<std::string> primary_key;
};

/// `"a", "b"`, or with an alias `t."a", t."b"`.
[[nodiscard]] std::string quoted_names(const SqlDialect& dialect, std::span<const std::string> names,
                                       std::string_view alias = {});

}  // namespace xmlmap
