#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/database/connection.hpp"
#include "io/tables/open.hpp"
#include "io/text/reading/header.hpp"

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
  explicit Catalog(Connection& connection);

  /// By the name that the mapping has for it: spelt exactly so, or else in another letter case. Loads and reads both
  /// use this, so they mean the same table.
  [[nodiscard]] const CatalogEntry* find(const std::string& table) const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] std::optional<StoredMapping> mapping() const;

 private:
  Connection& connection_;
  std::vector<CatalogEntry> entries_;
};

/// A column as the catalog describes it.
struct DeclaredColumn {
  std::string name;
  std::string type;   ///< as the database spells it, in lower case; that of a domain is its base type
  int key_place = 0;  ///< in the primary key, from 1
  bool needs_value = false;
  bool is_computed = false;  ///< by the database, so it cannot be written
  bool is_identity = false;  ///< PostgreSQL inserts our values, but updates none
  std::string collation;     ///< only MySQL's
  std::string comment;       ///< only MySQL's

  friend bool operator==(const DeclaredColumn&, const DeclaredColumn&) = default;
};

struct ForeignKey {
  std::string table;  ///< with its schema, if that is not ours
  std::string quoted_table;
  std::string parent;
  std::vector<std::pair<std::string, std::string>> columns;  ///< the table's, and the parent's
};
/// Those that refer to a table in the catalog, from any schema.
[[nodiscard]] std::vector<ForeignKey> foreign_keys(Connection& connection);

/// Runs one of the dialect's queries that take a table's name.
[[nodiscard]] std::vector<std::vector<std::string>> ask_about(Connection& connection, std::string_view query,
                                                              const std::string& table);

/// The columns of a table that exists, and which of them a layout's columns are.
struct TableColumns {
  TableColumns(Connection& connection, const std::string& table, const TableLayout& layout);

  /// Its name in the database, if it is there.
  [[nodiscard]] std::optional<std::string> name_of(std::size_t column) const;
  [[nodiscard]] const DeclaredColumn* find(const std::string& name) const;
  [[nodiscard]] bool has(const std::string& name) const { return find(name) != nullptr; }

  HeaderMatch match;  ///< without the columns that keep spellings
  std::vector<DeclaredColumn> all;
  std::vector<std::string> primary_key;
};

/// `column`, which is SQL, in a form that can be sorted and compared.
[[nodiscard]] std::string sortable(const SqlDialect& dialect, const std::string& column,
                                   const DeclaredColumn& declared);
/// `column`, which is SQL for a generated key, as a number. An import may have made it text.
[[nodiscard]] std::string as_row_number(const SqlDialect& dialect, const std::string& column,
                                        const DeclaredColumn& declared);

/// `"a", "b"`, or with an alias `t."a", t."b"`.
[[nodiscard]] std::string quoted_names(const SqlDialect& dialect, std::span<const std::string> names,
                                       std::string_view alias = {});

}  // namespace xmlmap
