#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "model/value/type.hpp"

namespace xmlmap {

enum class Product { sqlite, postgresql, mysql };

/// What decides the type of a new column.
struct ColumnNeeds {
  Type type;
  bool zoned = false;         ///< some value has an offset
  std::size_t longest = 0;    ///< bytes
  std::size_t key_texts = 0;  ///< for a part of a key: how many of the key's columns are text
  std::size_t key_size = 0;   ///< for a part of a key: how many columns the key has
  bool generated = false;
};

/// How one product's SQL differs from the others'. In patterns, {0}, {1} … stand for pieces of SQL.
struct SqlDialect {
  Product product = Product::sqlite;
  std::string_view title;
  char quote_mark = '"';
  std::size_t longest_name = 0;  ///< bytes
  std::size_t most_columns = 0;
  bool table_names_fold_case = false;

  /// Rows: a name, whether it is a table rather than a view, and whether it is where new tables go.
  std::string_view tables_query;
  /// Takes a table's name. Rows: a column's name, and its place in the primary key or 0.
  std::string_view columns_query;
  /// Rows: a table, and one that it has a foreign key to.
  std::string_view references_query;

  std::string_view insert = "INSERT";
  std::string_view same_or_both_null;  ///< of {0} and {1}, in a way that a join can use
  /// Updates {0}, which is called {1}, from {2}, joined on {3}, with the assignments {4}.
  std::string_view update_from;
  std::string_view storage_order;  ///< for ORDER BY; empty if a scan has that order
  std::string table_options;

  [[nodiscard]] static SqlDialect of(Product product);

  [[nodiscard]] std::string quote(std::string_view name) const;
  /// The name that a table or column gets: its own, unless that is too long or is reserved.
  [[nodiscard]] std::string stored_name(std::string_view name) const;
  [[nodiscard]] std::string column_type(const ColumnNeeds& needs) const;
  /// An expression of `column` that is equal exactly for equal typed values.
  [[nodiscard]] std::string comparable(const std::string& column, const Type& type) const;
};

/// MySQL has no decimal of free scale. One with this many places stands in, and is read without its trailing zeros.
inline constexpr int mysql_most_places = 30;
inline constexpr int mysql_most_digits = 65;

}  // namespace xmlmap
