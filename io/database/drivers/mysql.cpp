#include <fmt/format.h>
#include <fmt/ranges.h>
#include <mysqld_error.h>

#include <map>

#include "io/database/drivers/mysql_client.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/tables/rules.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

/// MySQL commits each CREATE and DROP at once. So new tables are filled under working names, and one RENAME, which is
/// atomic, puts them all in place. The names follow from the table's, so the next load finds what a killed one left.
class MysqlConnection final : public Connection {
 public:
  MysqlConnection(const std::string& address, Access access)
      : Connection(without_password(address), SqlDialect::of(Product::mysql)), session_(open_mysql_session(address)) {
    execute(fmt::format("SET NAMES utf8mb4, time_zone = '+00:00', sql_select_limit = {}", UINT64_MAX));
    const std::vector<std::string> server = fetch("SELECT DATABASE(), VERSION(), @@max_allowed_packet").front();
    database_ = server[0];
    if (database_.empty()) throw Error(ErrorCode::usage, {name()}, "names no database", "end the address with /NAME");
    largest_packet_ = std::stoull(server[2]);
    // Any other collation would take "a", "A" and "a " for one key.
    const bool is_mariadb = server[1].find("MariaDB") != std::string::npos;
    adjustable_dialect().table_options =
        fmt::format(" ENGINE = InnoDB COLLATE = {}", is_mariadb ? "utf8mb4_nopad_bin" : "utf8mb4_0900_bin");
    if (!is_mariadb) adjustable_dialect().requires_primary_key = fetch("SELECT @@sql_require_primary_key")[0][0] == "1";

    execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    if (access == Access::read) {
      execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    } else {
      execute("SET autocommit = 0, sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO'");
      // If we may: lets a table have over 196 text columns, as long as its real rows fit.
      succeeds("SET innodb_strict_mode = 0");
    }
  }

  ~MysqlConnection() override {
    if (new_tables_.empty() || !succeeds("ROLLBACK")) return;
    if (creates_in_place_) {
      for (const NewTable& table : new_tables_) working_tables_.push_back(dialect().quote(table.name));
    }
    drop_working_tables();
  }

  void begin() override { execute("START TRANSACTION"); }

  void create_temporary(const std::string& table, const std::string& select, const std::string& index) override {
    execute("DROP TEMPORARY TABLE IF EXISTS " + table);
    // A CREATE INDEX would commit.
    execute(fmt::format("CREATE TEMPORARY TABLE {} (PRIMARY KEY (xmlmap_row){}) ENGINE = InnoDB AS {}", table,
                        index.empty() ? "" : fmt::format(", KEY ({})", index), select));
  }
  /// Without the word TEMPORARY, it would commit.
  void drop_temporary(const std::string& table) override { execute("DROP TEMPORARY TABLE " + table); }

  std::uint64_t execute(const std::string& statement) override {
    if (!succeeds(statement)) {
      throw mysql_failure(name(), library_.mysql_errno(session_.get()), library_.mysql_error(session_.get()));
    }
    return library_.mysql_affected_rows(session_.get());
  }

  std::unique_ptr<Cursor> query(const std::string& statement, const std::vector<std::string>& parameters) override {
    MysqlStatement prepared(session_.get(), name(), statement);
    if (library_.mysql_stmt_field_count(prepared.get()) == 0) {
      throw Error(ErrorCode::usage, {name()}, "the query is no SELECT");
    }
    Arena arena;
    std::vector<Cell> cells;
    cells.reserve(parameters.size());
    for (const std::string& parameter : parameters) cells.push_back(arena.copy(parameter));
    return mysql_cursor(std::move(prepared), cells);
  }

  void lock(std::span<const std::string> tables) override {
    constexpr int a_year = 365 * 24 * 60 * 60;
    for (const std::string& table : tables) {
      const std::string statement =
          fmt::format("SELECT GET_LOCK('xmlmap {:x}', {})", lasting_hash(database_ + '.' + table), a_year);
      if (fetch(statement).front().front() != "1") throw Error(ErrorCode::io, {name()}, "cannot lock " + table);
      for (const char* stage : {"new", "old"}) working_tables_.push_back(dialect().quote(working_name(table, stage)));
    }
    drop_working_tables();
  }

  std::vector<std::string> make_way(std::span<const NewTable> tables) override {
    new_tables_.assign(tables.begin(), tables.end());
    std::vector<std::string> names;
    for (const NewTable& table : tables) {
      names.push_back(dialect().quote(creates_in_place_ ? table.name : working_name(table.name, "new")));
      if (creates_in_place_ && table.replaces) execute("DROP TABLE " + names.back());
    }
    return names;
  }

  void create_in_place() override { creates_in_place_ = true; }

  void insert(const Insertion& insertion, const RowFeed& rows) override {
    // Once the tables are locked, rows in a temporary table are on their way to an old one.
    fills_old_tables_ |= insertion.into != Insertion::Into::new_table && !working_tables_.empty();
    constexpr std::size_t most_cells = 8'192;
    std::map<std::size_t, MysqlStatement> statements;
    const std::function<void(std::span<const Cell>, std::size_t)> send = [&](auto cells, std::size_t count) {
      if (!fits_a_packet(cells, count)) {
        send(cells.first(cells.size() / 2), count / 2);
        return send(cells.last(cells.size() / 2), count / 2);
      }
      if (!statements.contains(count)) {
        statements.try_emplace(count, session_.get(), name(), insert_statement(insertion, count));
      }
      statements.at(count).execute(cells, insertion.columns);
      // Even in strict mode, a value that is rounded or cut gives only a note.
      if (library_.mysql_warning_count(session_.get()) > 0) {
        throw Error(ErrorCode::data, {name()}, first_warning(), "widen the column");
      }
    };
    while (const TableRows* block = rows()) for_each_run(*block, most_cells, send);
  }

  void commit() override {
    if (creates_in_place_) new_tables_.clear();
    if (new_tables_.empty()) return execute_last_step("COMMIT");
    if (!fills_old_tables_) {
      execute("COMMIT");
      return put_new_tables_in_place();
    }
    try {
      execute("COMMIT");
      put_new_tables_in_place();
    } catch (const Error& error) {
      throw OutputInDoubt(error.code(), error.place(),
                          "rows may have been added, while the new tables may be missing: " + error.cause(),
                          "look at the tables before you load this input again");
    }
  }

 private:
  void put_new_tables_in_place() {
    std::vector<std::string> moves;
    const auto move = [&](const std::string& from, const std::string& to) {
      moves.push_back(fmt::format("{} TO {}", dialect().quote(from), dialect().quote(to)));
    };
    for (const NewTable& table : new_tables_) {
      if (table.replaces) move(table.name, working_name(table.name, "old"));
      move(working_name(table.name, "new"), table.name);
    }
    execute_last_step(fmt::format("RENAME TABLE {}", fmt::join(moves, ", ")));
    new_tables_.clear();
    if (drop_working_tables()) return;
    throw OutputInDoubt(ErrorCode::data, {name()},
                        "the tables were replaced, but a foreign key that this user cannot see refers to an old one, "
                        "which stays as xmlmap_old_…",
                        "have its owner point that key at the new table");
  }

  static std::string working_name(const std::string& table, std::string_view stage) {
    return fmt::format("xmlmap_{}_{:016x}", stage, lasting_hash(lower_case(table)));
  }

  bool succeeds(const std::string& statement) {
    return library_.mysql_real_query(session_.get(), statement.data(), statement.size()) == 0;
  }

  /// MySQL cannot prepare this statement.
  std::string first_warning() {
    execute("SHOW WARNINGS");
    const std::unique_ptr<MYSQL_RES, FreeMysql> result(library_.mysql_store_result(session_.get()));
    char* const* const row = result ? library_.mysql_fetch_row(result.get()) : nullptr;
    return row == nullptr ? "a value was changed on its way in" : row[2];
  }

  /// False if another table refers to one. MariaDB drops them one by one, so parents may need another turn.
  bool drop_working_tables() {
    constexpr unsigned mysql_cannot_drop_parent = 3730;
    for (std::size_t turn = 0; turn < working_tables_.size(); ++turn) {
      if (succeeds(fmt::format("DROP TABLE IF EXISTS {}", fmt::join(working_tables_, ", ")))) return true;
      const unsigned fault = library_.mysql_errno(session_.get());
      if (fault != ER_ROW_IS_REFERENCED && fault != ER_ROW_IS_REFERENCED_2 && fault != mysql_cannot_drop_parent) {
        return true;
      }
    }
    return working_tables_.empty();
  }

  /// Throws if not even one row does, since the server would just hang up.
  [[nodiscard]] bool fits_a_packet(std::span<const Cell> cells, std::size_t rows) const {
    constexpr std::size_t most_overhead = 12;
    std::size_t bytes = most_overhead;
    for (const Cell cell : cells) bytes += cell.size() + most_overhead;
    if (bytes < largest_packet_ || rows > 1) return bytes < largest_packet_;
    throw Error(ErrorCode::limit, {name()},
                fmt::format("a row has {} bytes, and the server takes {} at most", bytes, largest_packet_),
                "raise the server's max_allowed_packet");
  }

  const Libmariadb& library_ = loaded<Libmariadb>();
  MysqlSession session_;
  std::string database_;
  std::size_t largest_packet_ = 0;
  std::vector<std::string> working_tables_;
  std::vector<NewTable> new_tables_;
  bool fills_old_tables_ = false;
  bool creates_in_place_ = false;
};

}  // namespace

std::unique_ptr<Connection> connect_mysql(const std::string& address, Connection::Access access) {
  return std::make_unique<MysqlConnection>(address, access);
}

}  // namespace xmlmap
