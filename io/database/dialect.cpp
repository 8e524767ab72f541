#include "io/database/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/tables/rules.hpp"

namespace xmlmap {
namespace {

SqlDialect sqlite_dialect() {
  return {.product = Product::sqlite,
          .title = "SQLite",
          .longest_name = 1'000,
          .most_columns = 2'000,
          .table_names_fold_case = true,
          .tables_query =
              "SELECT name, type = 'table', 1 FROM sqlite_master "
              "WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name",
          .columns_query = "SELECT name, pk FROM pragma_table_xinfo(?) ORDER BY cid",
          .references_query =
              "SELECT DISTINCT m.name, k.\"table\" FROM sqlite_master m, pragma_foreign_key_list(m.name) k "
              "WHERE m.type = 'table'",
          // Any failure ends the transaction anyway, and saying so spares SQLite a journal for each statement.
          .insert = "INSERT OR ROLLBACK",
          .same_or_both_null = "{0} IS {1}",
          .update_from = "UPDATE {0} AS {1} SET {4} FROM {2} WHERE {3}",
          .storage_order = "_rowid_"};
}

SqlDialect postgresql_dialect() {
  return {.product = Product::postgresql,
          .title = "PostgreSQL",
          .longest_name = 63,
          .most_columns = 1'600,
          .tables_query =
              "SELECT relname, (relkind IN ('r', 'p', 'm'))::int, (nspname = current_schema())::int "
              "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'm', 'v', 'f') "
              "AND nspname = ANY (current_schemas(false)) AND pg_table_is_visible(c.oid) ORDER BY relname",
          .columns_query =
              "SELECT attname, coalesce(array_position(conkey, attnum), 0) FROM pg_attribute "
              "LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p' "
              "WHERE attrelid = quote_ident($1)::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
          .references_query =
              "SELECT c.relname, p.relname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid "
              "JOIN pg_class p ON p.oid = confrelid WHERE contype = 'f' AND pg_table_is_visible(p.oid)",
          // IS NOT DISTINCT FROM would rule out a hash join.
          .same_or_both_null = "ARRAY[{0}] = ARRAY[{1}]",
          .update_from = "UPDATE {0} AS {1} SET {4} FROM {2} WHERE {3}",
          .storage_order = "tableoid, ctid"};
}

SqlDialect mysql_dialect() {
  return {.product = Product::mysql,
          .title = "MySQL",
          .quote_mark = '`',
          // Of 64, since the server names a foreign key TABLE_ibfk_N.
          .longest_name = 57,
          .most_columns = 1'017,
          .tables_query =
              "SELECT table_name, table_type <> 'VIEW', 1 FROM information_schema.tables "
              "WHERE table_schema = DATABASE() ORDER BY 1",
          .columns_query =
              "SELECT c.column_name, coalesce(k.seq_in_index, 0) FROM (SELECT column_name, ordinal_position "
              "FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?) c "
              "LEFT JOIN (SELECT column_name, seq_in_index FROM information_schema.statistics "
              "WHERE table_schema = DATABASE() AND table_name = ? AND index_name = 'PRIMARY') k "
              "ON k.column_name = c.column_name ORDER BY c.ordinal_position",
          .references_query =
              "SELECT table_name, referenced_table_name FROM information_schema.referential_constraints "
              "WHERE constraint_schema = DATABASE()",
          .same_or_both_null = "{0} <=> {1}",
          .update_from = "UPDATE {0} AS {1} JOIN {2} ON {3} SET {4}"};
}

std::string sqlite_type(const ColumnNeeds& needs) {
  switch (needs.type.kind) {
    case TypeKind::integer:
      // A lone INTEGER key would be the row id, which turns a null into a new number.
      return needs.key_size == 1 && !needs.generated ? "INT" : "INTEGER";
    case TypeKind::decimal:
      // Without TEXT in the name, SQLite would round it to a double.
      return "DECIMAL_TEXT";
    case TypeKind::floating:
      return "REAL";
    case TypeKind::boolean:
      return "BOOLEAN";
    case TypeKind::date:
      return "DATE";
    case TypeKind::time:
      return "TIME";
    case TypeKind::datetime:
      return "DATETIME";
    default:
      return "TEXT";
  }
}

std::string postgresql_type(const ColumnNeeds& needs) {
  constexpr std::size_t usual_digits = 38;
  switch (needs.type.kind) {
    case TypeKind::integer:
      return "bigint";
    case TypeKind::decimal:
      if (!needs.type.places || std::max<std::size_t>(needs.longest, *needs.type.places) > usual_digits)
        return "numeric";
      return fmt::format("numeric({}, {})", usual_digits, *needs.type.places);
    case TypeKind::floating:
      return "double precision";
    case TypeKind::boolean:
    case TypeKind::date:
    case TypeKind::time:
      return needs.type.name();
    case TypeKind::datetime:
      return needs.zoned ? "timestamptz" : "timestamp";
    default:
      return "text";
  }
}

/// A key holds 3,072 bytes, at four a character. Room is left for the numbers that children add to it.
std::size_t mysql_key_characters(const ColumnNeeds& needs) {
  constexpr std::size_t usual = 255;
  constexpr std::size_t most_in_a_key = 720;
  return std::min(std::max(usual, needs.longest), most_in_a_key / needs.key_texts);
}

std::string mysql_type(const ColumnNeeds& needs) {
  switch (needs.type.kind) {
    case TypeKind::integer:
      return "BIGINT";
    case TypeKind::decimal:
      return fmt::format("DECIMAL({}, {})", mysql_most_digits,
                         std::min(needs.type.places.value_or(mysql_most_places), mysql_most_places));
    case TypeKind::floating:
      return "DOUBLE";
    case TypeKind::boolean:
      return "BOOLEAN";
    case TypeKind::date:
      return "DATE";
    case TypeKind::time:
      return "TIME(6)";
    case TypeKind::datetime:
      return "DATETIME(6)";
    default:
      return needs.key_texts == 0 ? "LONGTEXT" : fmt::format("VARCHAR({})", mysql_key_characters(needs));
  }
}

}  // namespace

SqlDialect SqlDialect::of(Product product) {
  if (product == Product::sqlite) return sqlite_dialect();
  return product == Product::postgresql ? postgresql_dialect() : mysql_dialect();
}

std::string SqlDialect::quote(std::string_view name) const {
  std::string quoted(1, quote_mark);
  for (const char c : name) quoted.append(c == quote_mark ? 2 : 1, c);
  return quoted + quote_mark;
}

std::string SqlDialect::stored_name(std::string_view name) const {
  constexpr std::array<std::string_view, 6> system_columns = {"cmax", "cmin", "ctid", "tableoid", "xmax", "xmin"};
  if (product == Product::postgresql && std::ranges::binary_search(system_columns, name))
    return std::string(name) + '_';
  return shortened_name(name, longest_name);
}

std::string SqlDialect::column_type(const ColumnNeeds& needs) const {
  if (product == Product::sqlite) return sqlite_type(needs);
  return product == Product::postgresql ? postgresql_type(needs) : mysql_type(needs);
}

std::string SqlDialect::comparable(const std::string& column, const Type& type) const {
  const bool is_kept_as_text = product == Product::sqlite && (type.kind == TypeKind::decimal || type.is_temporal());
  return is_kept_as_text ? fmt::format("xmlmap_value({}, {})", static_cast<int>(type.kind), column) : column;
}

}  // namespace xmlmap
