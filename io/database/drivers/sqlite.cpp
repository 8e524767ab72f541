#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>
#include <unistd.h>

#include <charconv>
#include <cmath>
#include <filesystem>
#include <limits>
#include <map>

#include "io/database/connection.hpp"
#include "io/database/stored_form.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/files/staging_folder.hpp"
#include "io/files/stored_file.hpp"
#include "io/tables/cell_reader.hpp"
#include "model/support/nearest.hpp"
#include "model/support/shared_library.hpp"
#include "model/value/number.hpp"

namespace xmlmap {
namespace {

struct Sqlite : SharedLibrary {
  Sqlite() : SharedLibrary("libsqlite3.so.0", "libsqlite3-0") {}
  XMLMAP_IMPORT(sqlite3_open_v2);
  XMLMAP_IMPORT(sqlite3_close_v2);
  XMLMAP_IMPORT(sqlite3_busy_timeout);
  XMLMAP_IMPORT(sqlite3_errcode);
  XMLMAP_IMPORT(sqlite3_errmsg);
  XMLMAP_IMPORT(sqlite3_changes);
  XMLMAP_IMPORT(sqlite3_prepare_v2);
  XMLMAP_IMPORT(sqlite3_step);
  XMLMAP_IMPORT(sqlite3_reset);
  XMLMAP_IMPORT(sqlite3_finalize);
  XMLMAP_IMPORT(sqlite3_stmt_readonly);
  XMLMAP_IMPORT(sqlite3_bind_null);
  XMLMAP_IMPORT(sqlite3_bind_int64);
  XMLMAP_IMPORT(sqlite3_bind_double);
  XMLMAP_IMPORT(sqlite3_bind_text64);
  XMLMAP_IMPORT(sqlite3_bind_blob64);
  XMLMAP_IMPORT(sqlite3_column_count);
  XMLMAP_IMPORT(sqlite3_column_name);
  XMLMAP_IMPORT(sqlite3_column_decltype);
  XMLMAP_IMPORT(sqlite3_column_value);
  XMLMAP_IMPORT(sqlite3_value_type);
  XMLMAP_IMPORT(sqlite3_value_int64);
  XMLMAP_IMPORT(sqlite3_value_double);
  XMLMAP_IMPORT(sqlite3_value_text);
  XMLMAP_IMPORT(sqlite3_value_blob);
  XMLMAP_IMPORT(sqlite3_value_bytes);
  XMLMAP_IMPORT(sqlite3_create_function);
  XMLMAP_IMPORT(sqlite3_result_blob64);
  XMLMAP_IMPORT(sqlite3_result_text64);
  XMLMAP_IMPORT(sqlite3_result_value);
  XMLMAP_IMPORT(sqlite3_result_error_nomem);
};

struct FreeSqlite {
  void operator()(sqlite3* database) const { loaded<Sqlite>().sqlite3_close_v2(database); }
  void operator()(sqlite3_stmt* statement) const { loaded<Sqlite>().sqlite3_finalize(statement); }
};
using SqliteStatement = std::unique_ptr<sqlite3_stmt, FreeSqlite>;

Cell sqlite_cell(const Sqlite& library, sqlite3_value* value, int type, Arena& arena) {
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_FLOAT) return write_double(library.sqlite3_value_double(value), arena);
  if (type == SQLITE_INTEGER) {
    constexpr std::size_t longest = 20;
    char* const start = arena.reserve(longest);
    return arena.keep(std::to_chars(start, start + longest, library.sqlite3_value_int64(value)).ptr - start);
  }
  const void* const bytes = type == SQLITE_BLOB ? library.sqlite3_value_blob(value) : library.sqlite3_value_text(value);
  return arena.copy(std::string_view(static_cast<const char*>(bytes), library.sqlite3_value_bytes(value)));
}

Cell sqlite_cell(const Sqlite& library, sqlite3_value* value, Arena& arena) {
  return sqlite_cell(library, value, library.sqlite3_value_type(value), arena);
}

/// The SQL function xmlmap_value(kind, value), whose results are equal exactly for equal values of that `TypeKind`.
void typed_value(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) noexcept {
  const auto& library = loaded<Sqlite>();
  try {
    thread_local Arena arena;
    arena.clear();
    const Type type{static_cast<TypeKind>(library.sqlite3_value_int64(arguments[0]))};
    Cell cell = sqlite_cell(library, arguments[1], arena);
    if (type.kind == TypeKind::decimal) cell = without_exponent(cell, arena);
    if (!ValueReader(type, {.as_typed_by_people = true}).read(cell, arena) || cell.is_null()) {
      return library.sqlite3_result_value(context, arguments[1]);
    }
    std::string key;
    append_key(key, type, cell);
    library.sqlite3_result_blob64(context, key.data(), key.size(), SQLITE_TRANSIENT);
  } catch (const std::bad_alloc&) {
    library.sqlite3_result_error_nomem(context);
  }
}

/// The SQL function xmlmap_decimal(value), which spells a number as build does. SQLite's own text has 15 digits.
void decimal_text(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) noexcept {
  const auto& library = loaded<Sqlite>();
  try {
    Arena arena;
    const int type = library.sqlite3_value_type(arguments[0]);
    if (type != SQLITE_FLOAT && type != SQLITE_INTEGER) return library.sqlite3_result_value(context, arguments[0]);
    const Cell text = without_exponent(sqlite_cell(library, arguments[0], arena), arena);
    library.sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
  } catch (const std::bad_alloc&) {
    library.sqlite3_result_error_nomem(context);
  }
}

/// By SQLite's rules of affinity. Dates count as text, because a date column there may hold anything.
TypeKind sqlite_kind(const char* declared, int first_value_type) {
  const std::string name = lower_case(declared == nullptr ? "" : declared);
  const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
  if (has("int")) return TypeKind::integer;
  if (has("bool")) return TypeKind::boolean;
  if (has("dec") || has("numeric") || (name.empty() && first_value_type == SQLITE_INTEGER)) return TypeKind::decimal;
  const bool is_real = has("real") || has("floa") || has("doub") || (name.empty() && first_value_type == SQLITE_FLOAT);
  return is_real ? TypeKind::floating : TypeKind::text;
}

StoredColumn sqlite_column(const char* name, const char* declared, int first_value_type) {
  const TypeKind kind = sqlite_kind(declared, first_value_type);
  const bool is_text = declared != nullptr && lower_case(declared).find("text") != std::string::npos;
  using enum StoredColumn::Decimals;
  return {.name = name,
          .type = {kind},
          .holds_utc = false,
          .decimals = kind == TypeKind::decimal && !is_text ? as_doubles : exact,
          .holds_bytes = declared != nullptr && lower_case(declared).find("blob") != std::string::npos};
}

class SqliteConnection final : public Connection {
 public:
  SqliteConnection(const std::string& path, const ConnectOptions& options)
      : Connection(without_password(path), SqlDialect::of(Product::sqlite)), path_(path) {
    if (options.access == Access::read) {
      if (is_missing()) throw cannot_open(name());
      // Not read-only, so that SQLite can take back what a killed writer left.
      open(path, SQLITE_OPEN_READWRITE);
      execute("PRAGMA query_only = 1");
      execute("BEGIN");
      return;
    }
    if (options.access == Access::write && options.appends && is_missing()) lock_folder();
    // A run that was killed as it made the file may have left its folder.
    StagingFolder::sweep(std::filesystem::path(path).parent_path());
    is_missing() ? create() : open(path, SQLITE_OPEN_READWRITE);
    if (!new_file_) folder_lock_ = {};
    execute("PRAGMA cache_size = -32768");
    library_.sqlite3_create_function(database_.get(), "xmlmap_value", 2, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                     typed_value, nullptr, nullptr);
    library_.sqlite3_create_function(database_.get(), "xmlmap_decimal", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr,
                                     decimal_text, nullptr, nullptr);
    library_.sqlite3_busy_timeout(database_.get(), std::numeric_limits<int>::max());
    if (options.access == Access::inspect) {
      execute("BEGIN");
      return;
    }
    execute("BEGIN IMMEDIATE");
    library_.sqlite3_busy_timeout(database_.get(), patience_in_milliseconds);
  }

  void begin() override { execute("BEGIN"); }

  void create_temporary(const std::string& table, const std::string& select, const std::string& index) override {
    execute("DROP TABLE IF EXISTS temp." + table);
    execute(fmt::format("CREATE TEMPORARY TABLE {} AS {}", table, select));
    if (!index.empty()) execute(fmt::format("CREATE INDEX {0}_key ON {0} ({1})", table, index));
  }

  std::uint64_t execute(const std::string& statement) override {
    const SqliteStatement prepared = prepare(statement);
    while (step(prepared.get())) {
    }
    return library_.sqlite3_changes(database_.get());
  }

  std::unique_ptr<Cursor> query(const std::string& statement, const std::vector<std::string>& parameters) override {
    SqliteStatement prepared = prepare(statement);
    if (!prepared || library_.sqlite3_stmt_readonly(prepared.get()) == 0 ||
        library_.sqlite3_column_count(prepared.get()) == 0) {
      throw Error(ErrorCode::usage, {name()}, "the query is no SELECT");
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      library_.sqlite3_bind_text64(prepared.get(), static_cast<int>(i + 1), parameters[i].data(), parameters[i].size(),
                                   SQLITE_TRANSIENT, SQLITE_UTF8);
    }
    return std::make_unique<Rows>(*this, std::move(prepared));
  }

  /// The whole file is locked already.
  void lock(std::span<const std::string> /*tables*/) override {}

  std::vector<std::string> make_way(std::span<const NewTable> tables) override {
    std::vector<std::string> names;
    for (const NewTable& table : tables) {
      if (table.replaces) execute("DROP TABLE " + dialect().quote(table.name));
      names.push_back(dialect().quote(table.name));
    }
    return names;
  }

  void insert(const Insertion& insertion, const RowFeed& rows) override {
    constexpr std::size_t most_cells = 512;
    std::map<std::size_t, SqliteStatement> statements;
    while (const TableRows* block = rows()) {
      for_each_run(*block, most_cells, [&](std::span<const Cell> cells, std::size_t count) {
        SqliteStatement& statement = statements[count];
        if (!statement) statement = prepare(insert_statement(insertion, count));
        for (std::size_t index = 0; index < cells.size();) {
          for (const StoredColumn& column : insertion.columns) {
            if (bind(statement.get(), static_cast<int>(index + 1), column, cells[index]) != SQLITE_OK) fail();
            ++index;
          }
        }
        step(statement.get());
      });
    }
  }

  void commit() override {
    execute("COMMIT");
    if (!new_file_) return;
    database_.reset();
    // SQLite would play the journal of a file that was deleted into the new one.
    for (const char* ending : {"-journal", "-wal", "-shm"}) {
      if (is_missing()) ::unlink((path_ + ending).c_str());
    }
    new_file_->publish(OutputFiles::Sync::to_disk);
    folder_lock_ = {};
  }

 private:
  static constexpr int patience_in_milliseconds = 60'000;

  class Rows final : public Cursor {
   public:
    Rows(SqliteConnection& connection, SqliteStatement statement)
        : connection_(connection), statement_(std::move(statement)), has_row_(connection.step(statement_.get())) {
      const Sqlite& library = connection.library_;
      for (int column = 0; column < library.sqlite3_column_count(statement_.get()); ++column) {
        const int first = library.sqlite3_value_type(library.sqlite3_column_value(statement_.get(), column));
        columns_.push_back(sqlite_column(library.sqlite3_column_name(statement_.get(), column),
                                         library.sqlite3_column_decltype(statement_.get(), column), first));
      }
    }

    [[nodiscard]] const std::vector<StoredColumn>& columns() const override { return columns_; }

    bool next(std::span<Cell> row, Arena& arena) override {
      if (!has_row_) return false;
      const Sqlite& library = connection_.library_;
      int column = 0;
      types_.resize(row.size());
      for (Cell& cell : row) {
        sqlite3_value* const value = library.sqlite3_column_value(statement_.get(), column);
        cell = sqlite_cell(library, value, types_[column++] = library.sqlite3_value_type(value), arena);
      }
      has_row_ = connection_.step(statement_.get());
      return true;
    }

    /// Any column may hold a blob.
    [[nodiscard]] bool gave_bytes(std::size_t column) const override { return types_[column] == SQLITE_BLOB; }

   private:
    SqliteConnection& connection_;
    SqliteStatement statement_;
    bool has_row_;
    std::vector<StoredColumn> columns_;
    std::vector<int> types_;  ///< of the last row's values
  };

  [[nodiscard]] bool is_missing() const { return !status_of(path_); }

  void open(const std::filesystem::path& file, int flags) {
    sqlite3* database = nullptr;
    // An absolute path cannot be taken for a file: address.
    const int status = library_.sqlite3_open_v2(std::filesystem::absolute(file).c_str(), &database,
                                                flags | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(database);
    if (status != SQLITE_OK) fail();
    library_.sqlite3_busy_timeout(database, patience_in_milliseconds);
  }

  /// A new file appears only once it is complete, so it needs no journal.
  void create() {
    new_file_ = std::make_unique<OutputFiles>();
    open(new_file_->stage(path_, OutputFiles::IfTaken::refuse), SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    execute("PRAGMA journal_mode = OFF");
    execute("PRAGMA synchronous = OFF");
  }

  /// There is no file to lock yet, so the nearest folder stands in.
  void lock_folder() {
    for (auto folder = std::filesystem::absolute(path_); !folder_lock_ && folder.has_relative_path();) {
      folder = folder.parent_path();
      folder_lock_ = Descriptor(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    }
    ::flock(folder_lock_.get(), LOCK_EX);
  }

  SqliteStatement prepare(const std::string& text) {
    sqlite3_stmt* statement = nullptr;
    const char* rest = nullptr;
    if (library_.sqlite3_prepare_v2(database_.get(), text.c_str(), -1, &statement, &rest) != SQLITE_OK) fail();
    SqliteStatement prepared(statement);
    if (*rest != '\0' && prepare(rest)) throw Error(ErrorCode::usage, {name()}, "the query has several statements");
    return prepared;
  }

  /// False at the end, where the statement is made ready to run again.
  bool step(sqlite3_stmt* statement) {
    const int status = library_.sqlite3_step(statement);
    if (status == SQLITE_ROW) return true;
    if (status != SQLITE_DONE) fail();
    library_.sqlite3_reset(statement);
    return false;
  }

  int bind(sqlite3_stmt* statement, int index, const StoredColumn& column, Cell cell) const {
    if (cell.is_null()) return library_.sqlite3_bind_null(statement, index);
    if (column.holds_bytes)
      return library_.sqlite3_bind_blob64(statement, index, cell.data(), cell.size(), SQLITE_STATIC);
    const TypeKind kind = column.type.kind;
    const bool is_decimal = column.decimals == StoredColumn::Decimals::as_doubles;
    const char* const end = cell.data() + cell.size();
    // A column that takes integers too keeps more digits of a long whole number that way.
    if (kind == TypeKind::integer || kind == TypeKind::boolean || (is_decimal && cell.size() > double_digits)) {
      std::int64_t number = 0;
      const auto [stop, fault] = std::from_chars(cell.data(), end, number);
      if (stop == end && fault == std::errc{}) return library_.sqlite3_bind_int64(statement, index, number);
    }
    if (kind == TypeKind::floating || is_decimal) {
      // SQLite's own reading of doubles can be off in the last digit, and it would store a NaN as null.
      double number = 0;
      const auto [stop, fault] = std::from_chars(cell.data(), end, number);
      if (stop == end && fault == std::errc{} && !std::isnan(number)) {
        return library_.sqlite3_bind_double(statement, index, number);
      }
    }
    return library_.sqlite3_bind_text64(statement, index, cell.data(), cell.size(), SQLITE_STATIC, SQLITE_UTF8);
  }

  [[noreturn]] void fail() const {
    const int code = library_.sqlite3_errcode(database_.get());
    const char* hint = code == SQLITE_BUSY ? "another program holds it; run again once that is done" : "";
    if (code == SQLITE_FULL) hint = "free some space, or write to another disk";
    const bool is_about_data = code == SQLITE_ERROR || code == SQLITE_CONSTRAINT || code == SQLITE_NOTADB;
    throw Error(is_about_data ? ErrorCode::data : ErrorCode::io, {name()}, library_.sqlite3_errmsg(database_.get()),
                hint);
  }

  const Sqlite& library_ = loaded<Sqlite>();
  std::string path_;
  Descriptor folder_lock_;
  std::unique_ptr<OutputFiles> new_file_;
  std::unique_ptr<sqlite3, FreeSqlite> database_;
};

}  // namespace

std::unique_ptr<Connection> connect_sqlite(const std::string& path, const ConnectOptions& options) {
  return std::make_unique<SqliteConnection>(path, options);
}

}  // namespace xmlmap
