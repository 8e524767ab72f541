#include "io/database/drivers/postgresql_rights.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace xmlmap {
namespace {

// Each of these queries takes the quoted name of a table.

/// Rows: the column that a statement needs or "", and the statement.
constexpr const char* rights_query = R"(
WITH t AS (SELECT oid, $1::text AS name, relowner, relacl, relrowsecurity, relforcerowsecurity
           FROM pg_class WHERE oid = $1::text::regclass),
grants AS (SELECT '' AS col, g.* FROM t, aclexplode(coalesce(relacl, acldefault('r', relowner))) g UNION ALL
           SELECT attname::text, g.* FROM t JOIN pg_attribute ON attrelid = t.oid AND NOT attisdropped,
           aclexplode(attacl) g)
SELECT col, statement FROM (
  SELECT 1 AS step, '' AS col, format('ALTER TABLE %s OWNER TO %s', name, relowner::regrole) AS statement FROM t
  UNION ALL
  SELECT 2, col, format('GRANT %s %s ON %s TO %s %s', privilege_type,
                        CASE WHEN col <> '' THEN format('(%I)', col) END, name,
                        CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                        CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END) FROM t, grants
  UNION ALL
  SELECT 3, '', format('CREATE POLICY %I ON %s AS %s FOR %s TO %s %s %s', polname, name,
                       CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                       CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE'
                                   WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                       (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ')
                        FROM unnest(polroles) role),
                       'USING (' || pg_get_expr(polqual, polrelid) || ')',
                       'WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')')
  FROM t JOIN pg_policy ON polrelid = t.oid
  UNION ALL
  SELECT 4, '', format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', name) FROM t WHERE relrowsecurity
  UNION ALL
  SELECT 4, '', format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', name) FROM t WHERE relforcerowsecurity
) statements ORDER BY step)";

constexpr const char* grantees_query =
    "SELECT DISTINCT CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END FROM pg_class, "
    "aclexplode(coalesce(relacl, acldefault('r', relowner))) WHERE oid = $1::regclass";

constexpr const char* column_names_query = "SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass";

}  // namespace

PostgresRights::PostgresRights(Connection& connection, const std::string& table)
    : table_(connection.fetch("SELECT format('%s.%I', relnamespace::regnamespace, relname) FROM pg_class "
                              "WHERE oid = quote_ident($1)::regclass",
                              {table})[0][0]) {
  connection.execute("LOCK TABLE " + table_);
  for (auto& row : connection.fetch(rights_query, {table_})) {
    statements_.push_back({.column = std::move(row[0]), .text = std::move(row[1])});
  }
}

void PostgresRights::restore(Connection& connection) const {
  std::string script;
  for (const auto& row : connection.fetch(grantees_query, {table_})) {
    script += fmt::format("REVOKE ALL ON {} FROM {};", table_, row[0]);
  }
  const auto columns = connection.fetch(column_names_query, {table_});
  for (const auto& [column, text] : statements_) {
    if (column.empty() || std::ranges::count(columns, std::vector{column}) > 0) script += text + ';';
  }
  try {
    connection.execute(script);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::data) throw;
    throw Error(
        ErrorCode::data, error.place(),
        fmt::format("cannot give the new {} the rights and row security of the old one: {}", table_, error.cause()),
        "load as the table's owner, and change or drop a policy that needs a column which is gone");
  }
}

}  // namespace xmlmap
