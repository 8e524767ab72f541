#include "io/database/connection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "io/files/file_status.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"

namespace xmlmap {
namespace {

/// Client libraries would take the rest of such a password for the host or the database, and say so in their errors.
void refuse_unencoded_password(const std::string& address) {
  const std::string_view rest = std::string_view(address).substr(address.find("://") + 3);
  const std::size_t at = rest.rfind('@');
  if (at == std::string_view::npos || rest.find(':') > at || rest.find_first_of("@/?") == at) return;
  throw Error(ErrorCode::usage, {without_password(address)}, "the address can be read in more than one way",
              "within a name or password, write @ as %40, / as %2F and ? as %3F");
}

}  // namespace

std::unique_ptr<Connection> connect(const std::string& location, const ConnectOptions& options) {
  const std::size_t scheme_end = location.find("://");
  if (scheme_end == std::string::npos) return connect_sqlite(location, options);
  if (is_in_store(location)) {
    throw Error(
        ErrorCode::usage, {without_password(location)}, "a SQLite database cannot be used in an object store",
        "name a local FILE.db, and copy it before or after the run; or keep the tables as files: s3://BUCKET/PREFIX/");
  }
  const std::string scheme = location.substr(0, scheme_end);
  const bool is_postgresql = scheme == "postgresql" || scheme == "postgres";
  if (!is_postgresql && scheme != "mysql" && scheme != "mariadb") {
    throw Error(
        ErrorCode::usage, {without_password(location)}, "unknown kind of address",
        "a database is FILE.db, postgresql://USER@HOST/NAME or mysql://USER@HOST/NAME; an object is s3://BUCKET/KEY");
  }
  refuse_unencoded_password(location);
  return is_postgresql ? connect_postgresql(location, options.access) : connect_mysql(location, options.access);
}

std::vector<std::vector<std::string>> Connection::fetch(const std::string& statement,
                                                        const std::vector<std::string>& parameters) {
  const std::unique_ptr<Cursor> cursor = query(statement, parameters);
  std::vector<Cell> cells(cursor->columns().size());
  std::vector<std::vector<std::string>> rows;
  for (Arena arena; cursor->next(cells, arena); arena.clear()) {
    std::vector<std::string>& row = rows.emplace_back();
    for (const Cell cell : cells) row.emplace_back(cell.text());
  }
  return rows;
}

bool Connection::try_execute(const std::string& statement) {
  // Only PostgreSQL ends a transaction at an error.
  const bool needs_savepoint = dialect_.product == Product::postgresql;
  try {
    execute(needs_savepoint ? fmt::format("SAVEPOINT xmlmap_try; {}; RELEASE xmlmap_try", statement) : statement);
    return true;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::data) throw;
    if (needs_savepoint) execute("ROLLBACK TO xmlmap_try; RELEASE xmlmap_try");
    return false;
  }
}

void Connection::execute_last_step(const std::string& statement) {
  try {
    execute(statement);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::io) throw;
    throw OutputInDoubt(ErrorCode::io, error.place(),
                        fmt::format("lost during the commit, so the load may or may not count: {}", error.cause()),
                        "look at the tables before you load this input again");
  }
}

std::string Connection::insertion_target(const Insertion& insertion) const {
  std::vector<std::string> names;
  names.reserve(insertion.columns.size());
  for (const StoredColumn& column : insertion.columns) names.push_back(dialect_.quote(column.name));
  return fmt::format("{} ({})", insertion.table, fmt::join(names, ", "));
}

std::string Connection::insert_statement(const Insertion& insertion, std::size_t rows) const {
  const std::string row = fmt::format("({})", fmt::join(std::vector(insertion.columns.size(), '?'), ","));
  return fmt::format("{} INTO {} VALUES {}", dialect_.insert, insertion_target(insertion),
                     fmt::join(std::vector<std::string_view>(rows, row), ","));
}

std::size_t next_block_rows(std::size_t rows, std::size_t bytes) {
  constexpr std::size_t block_bytes = 1 << 20;
  return std::clamp<std::size_t>(rows * block_bytes / (bytes + 1), 1, 4 * rows);
}

void for_each_run(const TableRows& rows, std::size_t most_cells,
                  const std::function<void(std::span<const Cell> cells, std::size_t rows)>& work) {
  const std::size_t most_rows = std::max<std::size_t>(1, most_cells / rows.width);
  for (std::span<const Cell> rest = rows.cells; !rest.empty();) {
    const std::size_t count = std::bit_floor(std::min(most_rows, rest.size() / rows.width));
    work(rest.first(count * rows.width), count);
    rest = rest.subspan(count * rows.width);
  }
}

}  // namespace xmlmap
