#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/database/dialect.hpp"
#include "io/rows.hpp"
#include "model/value/type.hpp"

namespace xmlmap {

/// A column of a table or a query's result.
struct StoredColumn {
  enum class Decimals { exact, without_trailing_zeros, as_doubles };
  static constexpr std::size_t microsecond_digits = 6;

  std::string name;
  Type type;                                         ///< the nearest of ours
  bool zoned = false;                                ///< it holds instants, and gives them with a Z
  bool holds_utc = true;                             ///< false: a datetime with an offset goes in by its own clock
  std::size_t fraction_digits = microsecond_digits;  ///< of a second
  Decimals decimals = Decimals::exact;
  bool holds_bits = false;   ///< MySQL's BIT, which would take the characters of a number for its bits
  bool holds_bytes = false;  ///< it gives them as they are; in an `Insertion`, it takes them so
  char decimal_mark = '.';   ///< PostgreSQL's money takes that of the server's locale
};

/// The rows of a query. Memory: a few hundred kilobytes, or the largest row. It must not outlive its connection.
class Cursor {
 public:
  virtual ~Cursor() = default;
  [[nodiscard]] virtual const std::vector<StoredColumn>& columns() const = 0;
  /// Fills a cell for each column, in `arena`; false at the end. Cells are spelt as near to their plain form as the
  /// database allows, but are not checked.
  [[nodiscard]] virtual bool next(std::span<Cell> row, Arena& arena) = 0;
  /// True if that cell of the last row has bytes, and not text.
  [[nodiscard]] virtual bool gave_bytes(std::size_t column) const { return columns()[column].holds_bytes; }
};

/// A server's cursor is read in blocks of rows, each sized by the bytes of the one before.
inline constexpr std::size_t first_block_rows = 16;
[[nodiscard]] std::size_t next_block_rows(std::size_t rows, std::size_t bytes);

/// Rows on their way into a table, a block at a time; null at the end. Booleans are 1 and 0, and times have no zone.
using RowFeed = std::function<const TableRows*()>;

struct Insertion {
  enum class Into { old_table, new_table, temporary_table };
  std::string table;  ///< quoted
  std::vector<StoredColumn> columns;
  Into into = Into::old_table;
};

struct NewTable {
  std::string name;
  bool replaces = false;
};

/// One transaction with one database: a snapshot to read, or a load that counts only after `commit`. Several cursors
/// may be read by turns. One thread at a time. Failures throw an `Error` with the database's own words.
class Connection {
 public:
  /// `inspect` looks at the tables before a load, and makes only temporary ones. It keeps no other load waiting.
  enum class Access { read, inspect, write };

  Connection(std::string name, SqlDialect dialect) : name_(std::move(name)), dialect_(std::move(dialect)) {}
  virtual ~Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;

  /// For messages; it has no password.
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const SqlDialect& dialect() const { return dialect_; }

  /// Returns the number of rows that the statement changed.
  virtual std::uint64_t execute(const std::string& statement) = 0;
  [[nodiscard]] virtual std::unique_ptr<Cursor> query(const std::string& statement,
                                                      const std::vector<std::string>& parameters) = 0;
  /// All of a small result, with "" for null.
  [[nodiscard]] std::vector<std::vector<std::string>> fetch(const std::string& statement,
                                                            const std::vector<std::string>& parameters = {});

  /// False if the database refuses the statement, which then leaves the transaction as it was.
  bool try_execute(const std::string& statement);

  /// On a server: rolls back, and leaves the connection idle until `begin`.
  void roll_back() { execute("ROLLBACK"); }
  virtual void begin() = 0;

  /// Makes a table with the columns of `select`, which lasts no longer than the transaction or connection.
  /// Its column xmlmap_row must be unique. `index` lists what rows are looked up by, and may be empty. `select` has no
  /// rows; if the table was made before, by the same statement, it is emptied.
  virtual void create_temporary(const std::string& table, const std::string& select, const std::string& index) = 0;
  virtual void drop_temporary(const std::string& table) { execute("DROP TABLE " + table); }

  /// Waits until no other load has one of these tables. They are in lower case, and sorted, so that two loads cannot
  /// wait for each other.
  virtual void lock(std::span<const std::string> tables) = 0;
  /// Clears the way for tables to be created. Returns the names, quoted, to create them under until `commit`.
  [[nodiscard]] virtual std::vector<std::string> make_way(std::span<const NewTable> tables) = 0;
  /// Before `make_way`, for a load whose rows must count at the same moment in its old and its new tables. MySQL then
  /// shows the new ones while they are still empty, and a load that is killed leaves them so.
  virtual void create_in_place() {}
  /// Once the new tables are filled: gives those that replace others the owners and rights that these had.
  virtual void restore_rights() {}
  /// Values travel apart from the statement, never as SQL.
  virtual void insert(const Insertion& insertion, const RowFeed& rows) = 0;
  /// Throws an `OutputInDoubt` if some or all of the load may count although it failed.
  virtual void commit() = 0;

 protected:
  /// Runs the statement that makes a load count on a server, whose answer may get lost.
  void execute_last_step(const std::string& statement);
  /// `"t" ("a", "b")`
  [[nodiscard]] std::string insertion_target(const Insertion& insertion) const;
  /// An INSERT of `rows` rows, with a ? for each value.
  [[nodiscard]] std::string insert_statement(const Insertion& insertion, std::size_t rows) const;
  SqlDialect& adjustable_dialect() { return dialect_; }

 private:
  std::string name_;
  SqlDialect dialect_;
};

struct ConnectOptions {
  Connection::Access access = Connection::Access::read;
  /// Of loads that would each create the same SQLite file, one waits for the other instead of failing.
  bool appends = false;
};

/// `location` is an SQLite file, or a postgresql:// or mysql:// address.
[[nodiscard]] std::unique_ptr<Connection> connect(const std::string& location, const ConnectOptions& options = {});

[[nodiscard]] std::unique_ptr<Connection> connect_sqlite(const std::string& path, const ConnectOptions& options);
[[nodiscard]] std::unique_ptr<Connection> connect_postgresql(const std::string& address, Connection::Access access);
[[nodiscard]] std::unique_ptr<Connection> connect_mysql(const std::string& address, Connection::Access access);

/// Cuts `rows` into runs whose lengths are powers of two, so that a few prepared statements serve for all.
void for_each_run(const TableRows& rows, std::size_t most_cells,
                  const std::function<void(std::span<const Cell> cells, std::size_t rows)>& work);

}  // namespace xmlmap
