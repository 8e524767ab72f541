#include "io/database/dialect.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/tables/rules.hpp"

namespace xmlmap {
namespace {

SqlDialect sqlite_dialect() {
  return {
      .product = Product::sqlite,
      .title = "SQLite",
      .longest_name = 1'000,
      .most_columns = 2'000,
      .tables_query =
          "SELECT name, type = 'table' FROM sqlite_master "
          "WHERE type IN ('table', 'view') AND substr(name, 1, 7) <> 'sqlite_' ORDER BY name",
      .columns_query =
          "SELECT name, lower(type), pk, \"notnull\" OR pk > 0, hidden IN (2, 3), 0, '', '' "
          "FROM pragma_table_xinfo(?) ORDER BY cid",
      .references_query =
          R"(SELECT k.id, m.name, '"' || replace(m.name, '"', '""') || '"', coalesce(p.name, k."table"), k."from", )"
          R"(coalesce(k."to", (SELECT name FROM pragma_table_info(k."table") WHERE pk = k.seq + 1)) )"
          R"(FROM sqlite_master m JOIN pragma_foreign_key_list(m.name) k )"
          R"(LEFT JOIN sqlite_master p ON p.name = k."table" COLLATE NOCASE AND p.type = 'table' )"
          R"(WHERE m.type = 'table' ORDER BY 2, 1)",
      .additions_query =
          "SELECT name FROM sqlite_master WHERE tbl_name = ? COLLATE NOCASE AND type IN ('index', 'trigger') "
          "AND sql IS NOT NULL ORDER BY 1",
      // This overrides a table's own ON CONFLICT REPLACE or IGNORE. It also spares SQLite a journal for each
      // statement, and any failure ends the transaction anyway.
      .insert = "INSERT OR ROLLBACK",
      .same_or_both_null = "{0} IS {1}",
      .identical = "{0} IS {1} COLLATE BINARY",
      .as_bytes = "{0} COLLATE BINARY",
      .as_number = "CAST({0} AS INTEGER)",
      .update_from = "UPDATE OR ROLLBACK {0} AS {1} SET {4} FROM {2} WHERE {3}",
      .storage_order = "_rowid_"};
}

SqlDialect postgresql_dialect() {
  return {.product = Product::postgresql,
          .title = "PostgreSQL",
          .longest_name = 63,
          .most_columns = 1'600,
          .tables_query =
              "SELECT relname, (relkind IN ('r', 'p', 'm'))::int "
              "FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p', 'm', 'v', 'f') "
              "AND nspname = ANY (current_schemas(false)) AND pg_table_is_visible(c.oid) ORDER BY relname",
          .columns_query =
              "SELECT attname, CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod) "
              "ELSE format_type(atttypid, atttypmod) END, coalesce(array_position(conkey, attnum), 0), "
              "attnotnull::int, (attgenerated <> '')::int, (attidentity = 'a')::int, '', '' "
              "FROM pg_attribute JOIN pg_type t ON t.oid = atttypid "
              "LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p' "
              "WHERE attrelid = quote_ident($1)::regclass AND attnum > 0 AND NOT attisdropped ORDER BY attnum",
          .references_query =
              "SELECT conname, CASE WHEN pg_table_is_visible(c.oid) THEN c.relname::text ELSE c.oid::regclass::text "
              "END, c.oid::regclass::text, p.relname, a.attname, b.attname FROM pg_constraint "
              "JOIN pg_class c ON c.oid = conrelid JOIN pg_class p ON p.oid = confrelid "
              "CROSS JOIN unnest(conkey, confkey) AS pair (own, other) "
              "JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum = own "
              "JOIN pg_attribute b ON b.attrelid = p.oid AND b.attnum = other "
              "WHERE contype = 'f' AND conparentid = 0 AND pg_table_is_visible(p.oid) ORDER BY 2, 1",
          .additions_query =
              "SELECT indexrelid::regclass::text FROM pg_index WHERE indrelid = quote_ident($1)::regclass "
              "AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid) UNION "
              "SELECT tgname::text FROM pg_trigger WHERE tgrelid = quote_ident($1)::regclass AND NOT tgisinternal "
              "ORDER BY 1",
          .no_rollback_query =
              "SELECT fdwname FROM pg_foreign_table JOIN pg_foreign_server s ON s.oid = ftserver "
              "JOIN pg_foreign_data_wrapper w ON w.oid = srvfdw "
              "WHERE ftrelid = quote_ident($1)::regclass AND fdwname <> 'postgres_fdw'",
          // As COPY does, so that an identity column takes our values.
          .insert_option = "OVERRIDING SYSTEM VALUE",
          // IS NOT DISTINCT FROM would rule out a hash join.
          .same_or_both_null = "ARRAY[{0}] = ARRAY[{1}]",
          .identical = R"({0}::text COLLATE "C" IS NOT DISTINCT FROM {1}::text)",
          .as_bytes = R"({0}::text COLLATE "C")",
          .as_number = "nullif({0}::text, '')::numeric",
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
              "SELECT table_name, table_type <> 'VIEW' FROM information_schema.tables "
              "WHERE table_schema = DATABASE() ORDER BY 1",
          .columns_query =
              "SELECT c.column_name, lower(c.column_type), coalesce(k.seq_in_index, 0), c.is_nullable = 'NO', "
              "coalesce(c.generation_expression, '') <> '', 0, c.collation_name, c.column_comment "
              "FROM (SELECT * FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?) c "
              "LEFT JOIN (SELECT column_name, seq_in_index FROM information_schema.statistics "
              "WHERE table_schema = DATABASE() AND table_name = ? AND index_name = 'PRIMARY') k "
              "ON k.column_name = c.column_name ORDER BY c.ordinal_position",
          .references_query =
              "SELECT constraint_name, if(table_schema = DATABASE(), table_name, concat(table_schema, '.', "
              "table_name)), concat('`', replace(table_schema, '`', '``'), '`.`', replace(table_name, '`', '``'), "
              "'`'), referenced_table_name, column_name, referenced_column_name "
              "FROM information_schema.key_column_usage WHERE referenced_table_schema = DATABASE() ORDER BY 2, 1",
          // The server makes an index for a foreign key by itself.
          .additions_query =
              "SELECT index_name FROM information_schema.statistics WHERE table_schema = DATABASE() "
              "AND table_name = ? AND seq_in_index = 1 AND non_unique = 1 AND column_name NOT IN (SELECT column_name "
              "FROM information_schema.key_column_usage WHERE table_schema = DATABASE() AND table_name = ? "
              "AND referenced_table_name IS NOT NULL) UNION SELECT trigger_name FROM information_schema.triggers "
              "WHERE event_object_schema = DATABASE() AND event_object_table = ? ORDER BY 1",
          // For a view, the tables that its definition names count.
          .no_rollback_query =
              "SELECT t.engine FROM information_schema.tables t JOIN information_schema.engines e "
              "ON e.engine = t.engine WHERE t.table_schema = DATABASE() AND e.transactions = 'NO' AND "
              "(t.table_name = ? OR locate(concat('`.`', t.table_name, '`'), (SELECT max(view_definition) "
              "FROM information_schema.views WHERE table_schema = DATABASE() AND table_name = ?)) > 0)",
          .same_or_both_null = "{0} <=> {1}",
          // The cast alone would keep only six digits of a FLOAT.
          .identical = "({0} <=> {1} AND CAST({0} AS BINARY) <=> CAST({1} AS BINARY))",
          .as_bytes = "CAST({0} AS BINARY)",
          .as_number = "CAST({0} AS SIGNED)",
          .update_from = "UPDATE {0} AS {1} JOIN {2} ON {3} SET {4}"};
}

std::string sqlite_type(const ColumnNeeds& needs) {
  switch (needs.type.kind) {
    case TypeKind::integer:
      // A lone INTEGER key would be the row id, which turns a null into a new number.
      return needs.key_size == 1 && !needs.generated ? "INT" : "INTEGER";
    case TypeKind::decimal:
      // Plain DECIMAL would hold 5.00 as an integer, and then 5.00 / 2 is 2. Keys that differ only in digits that a
      // double lacks can be told apart only as text.
      return needs.key_size > 0 && needs.exceeds_double ? "DECIMAL_TEXT" : "DECIMAL_REAL";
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
    case TypeKind::binary:
      return "BLOB";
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
      return needs.all_have_offsets ? "timestamptz" : "timestamp";
    case TypeKind::binary:
      return "bytea";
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
      if (!needs.all_have_offsets && !needs.some_lack_offsets) return "DATETIME(6)";
      return fmt::format("DATETIME(6) COMMENT '{}'", needs.all_have_offsets ? utc_comment : local_comment);
    case TypeKind::binary:
      return needs.key_size == 0 ? "LONGBLOB" : "VARBINARY(255)";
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

}  // namespace xmlmap
