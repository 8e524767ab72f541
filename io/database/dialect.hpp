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
  bool all_have_offsets = false;
  bool some_lack_offsets = false;
  bool exceeds_double = false;  ///< some decimal has more digits than a double keeps
  std::size_t longest = 0;      ///< bytes
  std::size_t key_texts = 0;    ///< for a part of a key: how many of the key's columns are text
  std::size_t key_size = 0;     ///< for a part of a key: how many columns the key has
  bool generated = false;
};

/// How one product's SQL differs from the others'. In patterns, {0}, {1} … stand for pieces of SQL.
struct SqlDialect {
  Product product = Product::sqlite;
  std::string_view title;
  char quote_mark = '"';
  std::size_t longest_name = 0;  ///< bytes
  std::size_t most_columns = 0;
  bool requires_primary_key = false;

  /// Rows: a name, and whether it is a table rather than a view.
  std::string_view tables_query;
  /// Takes a table's name. Rows: the members of a `DeclaredColumn`.
  std::string_view columns_query;
  /// A row for each column of each foreign key to a table of ours: the key's name, the table that has it, the same
  /// quoted, the table that it refers to, and the column on each side.
  std::string_view references_query;
  /// Takes a table's name. Rows: the indexes and triggers that someone added to it.
  std::string_view additions_query;
  /// Takes a table's name. Rows: what keeps its rows, if that has no transactions. Empty if all have them.
  std::string_view no_rollback_query;

  std::string_view insert = "INSERT";
  std::string_view insert_option;      ///< stands before the SELECT of an INSERT
  std::string_view same_or_both_null;  ///< of {0} and {1}, in a way that a join can use
  std::string_view identical;          ///< {0} and {1} have the same bytes or are both null, whatever their collation
  std::string_view as_bytes;           ///< the text {0} with no collation
  std::string_view as_number;          ///< of {0}, which is a whole number in a text column
  /// Updates {0}, which is called {1}, from {2}, joined on {3}, with the assignments {4}.
  std::string_view update_from;
  std::string_view storage_order;  ///< for ORDER BY; empty if a scan has that order
  std::string table_options;

  [[nodiscard]] static SqlDialect of(Product product);

  [[nodiscard]] std::string quote(std::string_view name) const;
  /// The name that a table or column gets: its own, unless that is too long or is reserved.
  [[nodiscard]] std::string stored_name(std::string_view name) const;
  [[nodiscard]] std::string column_type(const ColumnNeeds& needs) const;
};

/// Under `requires_primary_key`, a table that has no key gets this invisible one.
inline constexpr const char* surrogate_key = "xmlmap_id";

/// MySQL's DATETIME has no zone, so the column's comment says which of the two it holds.
inline constexpr std::string_view utc_comment = "UTC";
inline constexpr std::string_view local_comment = "local time";

/// MySQL has no decimal of free scale. One with this many places stands in, and is read without its trailing zeros.
inline constexpr int mysql_most_places = 30;
inline constexpr int mysql_most_digits = 65;

}  // namespace xmlmap
