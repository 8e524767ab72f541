#include <fmt/format.h>
#include <fmt/ranges.h>
#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "io/database/connection.hpp"
#include "io/database/drivers/postgresql_rights.hpp"
#include "io/files/names.hpp"
#include "io/tables/rules.hpp"
#include "model/support/shared_library.hpp"

namespace xmlmap {
namespace {

struct Libpq : SharedLibrary {
  Libpq() : SharedLibrary("libpq.so.5", "libpq5") {}
  XMLMAP_IMPORT(PQconninfoParse);
  XMLMAP_IMPORT(PQconninfoFree);
  XMLMAP_IMPORT(PQconnectdbParams);
  XMLMAP_IMPORT(PQfinish);
  XMLMAP_IMPORT(PQstatus);
  XMLMAP_IMPORT(PQerrorMessage);
  XMLMAP_IMPORT(PQsetNoticeProcessor);
  XMLMAP_IMPORT(PQexec);
  XMLMAP_IMPORT(PQexecParams);
  XMLMAP_IMPORT(PQgetResult);
  XMLMAP_IMPORT(PQclear);
  XMLMAP_IMPORT(PQresultStatus);
  XMLMAP_IMPORT(PQresultErrorField);
  XMLMAP_IMPORT(PQcmdTuples);
  XMLMAP_IMPORT(PQntuples);
  XMLMAP_IMPORT(PQnfields);
  XMLMAP_IMPORT(PQfname);
  XMLMAP_IMPORT(PQftype);
  XMLMAP_IMPORT(PQfmod);
  XMLMAP_IMPORT(PQgetisnull);
  XMLMAP_IMPORT(PQgetvalue);
  XMLMAP_IMPORT(PQgetlength);
  XMLMAP_IMPORT(PQputCopyData);
  XMLMAP_IMPORT(PQputCopyEnd);
};

struct FreeLibpq {
  void operator()(PGconn* connection) const { loaded<Libpq>().PQfinish(connection); }
  void operator()(PGresult* result) const { loaded<Libpq>().PQclear(result); }
  void operator()(PQconninfoOption* options) const { loaded<Libpq>().PQconninfoFree(options); }
};
using PostgresResult = std::unique_ptr<PGresult, FreeLibpq>;

/// The numbers of the built-in types never change, but only the server's headers have them.
enum class PostgresType : Oid {
  boolean = 16,
  bytea = 17,
  int8 = 20,
  int2 = 21,
  int4 = 23,
  float4 = 700,
  float8 = 701,
  money = 790,
  bpchar = 1042,
  date = 1082,
  time = 1083,
  timestamp = 1114,
  timestamptz = 1184,
  numeric = 1700,
};

Type our_type(PostgresType type) {
  switch (type) {
    case PostgresType::boolean:
      return {TypeKind::boolean};
    case PostgresType::int2:
    case PostgresType::int4:
    case PostgresType::int8:
      return {TypeKind::integer};
    case PostgresType::float4:
    case PostgresType::float8:
      return {TypeKind::floating};
    case PostgresType::numeric:
    case PostgresType::money:
      return {TypeKind::decimal};
    case PostgresType::date:
      return {TypeKind::date};
    case PostgresType::time:
      return {TypeKind::time};
    case PostgresType::timestamp:
    case PostgresType::timestamptz:
      return {TypeKind::datetime};
    default:
      return {};
  }
}

StoredColumn postgres_column(const char* name, PostgresType type, int modifier) {
  const bool is_zoned = type == PostgresType::timestamptz;
  StoredColumn column{.name = name, .type = our_type(type), .zoned = is_zoned, .holds_utc = is_zoned};
  column.holds_bytes = type == PostgresType::bytea;
  if (column.type.is_temporal() && modifier >= 0) column.fraction_digits = modifier;
  return column;
}

/// How the server's lc_monetary spells money.
struct MoneyFormat {
  std::size_t places = 0;
  char decimal_mark = '.';
};

/// From any locale's spelling, such as -$1,234.50 or (1.234,50 €).
Cell money_cell(std::string_view text, std::size_t places, Arena& arena) {
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits), [](char c) { return c >= '0' && c <= '9'; });
  if (places > 0) digits.insert(digits.size() - std::min(places, digits.size()), 1, '.');
  return arena.copy(text.find_first_of("-(") == std::string_view::npos ? digits : '-' + digits);
}

Cell postgres_cell(std::string_view text, PostgresType type, Arena& arena) {
  // The spaces that pad a char(N) are no part of its value.
  if (type == PostgresType::bpchar) return arena.copy(text.substr(0, text.find_last_not_of(' ') + 1));
  if (type == PostgresType::boolean) return arena.copy(text == "t" ? "true" : "false");
  char* const start = arena.reserve(text.size());
  std::size_t size = 0;
  if (type == PostgresType::bytea) {
    for (std::size_t at = 2; at + 1 < text.size(); at += 2) {
      std::from_chars(&text[at], &text[at] + 2, reinterpret_cast<unsigned char&>(start[size++]), 16);
    }
    return arena.keep(size);
  }
  size = text.copy(start, text.size());
  if (type == PostgresType::timestamp || type == PostgresType::timestamptz) {
    constexpr std::size_t date_size = 10;
    if (size > date_size && start[date_size] == ' ') start[date_size] = 'T';
    if (text.ends_with("+00")) start[(size -= 2) - 1] = 'Z';
  }
  return arena.keep(size);
}

void append_copy_bytes(ByteBuffer& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  char* const start = out.reserve(2 * bytes.size() + 4);
  char* at = std::copy_n(R"(\\x)", 3, start);
  for (const char byte : bytes) {
    *at++ = digits[byte >> 4 & 15];
    *at++ = digits[byte & 15];
  }
  *at++ = '\t';
  out.extend(at - start);
}

/// Appends a row in COPY's text format.
void append_copy_row(ByteBuffer& out, std::span<const Cell> row, const StoredColumn* column) {
  for (const Cell cell : row) {
    if (column++->holds_bytes && !cell.is_null()) {
      append_copy_bytes(out, cell.text());
      continue;
    }
    char* const start = out.reserve(2 * cell.size() + 3);
    char* at = cell.is_null() ? std::copy_n("\\N", 2, start) : start;
    for (const char c : cell.text()) {
      if (c == '\\' || c == '\t' || c == '\n' || c == '\r') [[unlikely]] {
        *at++ = '\\';
        *at++ = c == '\t' ? 't' : c == '\n' ? 'n' : c == '\r' ? 'r' : c;
      } else {
        *at++ = c;
      }
    }
    *at++ = '\t';
    out.extend(at - start);
  }
  out.data()[out.size() - 1] = '\n';
}

class PostgresConnection final : public Connection {
 public:
  PostgresConnection(const std::string& address, Access access)
      : Connection(without_password(address), SqlDialect::of(Product::postgresql)), access_(access) {
    // libpq's own words for this would quote the address, password and all.
    if (!std::unique_ptr<PQconninfoOption, FreeLibpq>(library_.PQconninfoParse(address.c_str(), nullptr))) {
      throw Error(ErrorCode::usage, {name()}, "the address is not well-formed, or has an unknown setting",
                  "write postgresql://USER@HOST:PORT/NAME?SETTING=VALUE, with % as %25");
    }
    const std::array<const char*, 4> settings = {"dbname", "client_encoding", "fallback_application_name", nullptr};
    const std::array<const char*, 4> values = {address.c_str(), "UTF8", "xmlmap", nullptr};
    connection_.reset(library_.PQconnectdbParams(settings.data(), values.data(), 1));
    if (library_.PQstatus(connection_.get()) != CONNECTION_OK) {
      fail(nullptr, "check the address; a password comes from ~/.pgpass or PGPASSWORD");
    }
    library_.PQsetNoticeProcessor(
        connection_.get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
    begin();
  }

  /// All settings, locks and temporary tables end with the transaction, since a pooler may then hand the session on.
  /// The planner's usual cost of a random read would have it scan a large table to match a hundredth of its rows.
  void begin() override {
    temporary_tables_.clear();
    execute(fmt::format(
        "BEGIN ISOLATION LEVEL {}; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO'; "
        "SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = 'hex'; SET LOCAL cursor_tuple_fraction = 1{}",
        access_ == Access::read ? "REPEATABLE READ, READ ONLY" : "READ COMMITTED",
        access_ == Access::read ? "" : "; SET LOCAL random_page_cost = 1; SET LOCAL jit = off"));
  }

  /// PostgreSQL joins by hashing, so it needs no index.
  void create_temporary(const std::string& table, const std::string& select, const std::string& /*index*/) override {
    // Each table that a transaction makes takes locks, of which the server has only some thousands.
    const bool is_new = temporary_tables_.insert(table).second;
    execute(is_new ? fmt::format("CREATE TEMPORARY TABLE {} ON COMMIT DROP AS {}", table, select)
                   : "TRUNCATE " + table);
  }
  void drop_temporary(const std::string& table) override {
    execute("DROP TABLE " + table);
    temporary_tables_.erase(table);
  }

  std::uint64_t execute(const std::string& statement) override {
    return std::strtoull(library_.PQcmdTuples(run(statement).get()), nullptr, 10);
  }

  std::unique_ptr<Cursor> query(const std::string& statement, const std::vector<std::string>& parameters) override {
    std::string cursor = fmt::format("xmlmap_{}", ++cursors_);
    std::vector<const char*> values;
    values.reserve(parameters.size());
    for (const std::string& parameter : parameters) values.push_back(parameter.c_str());
    // Unlike PQexec, this takes one statement only.
    const std::string declaration = fmt::format("DECLARE {} NO SCROLL CURSOR FOR {}", cursor, statement);
    checked(library_.PQexecParams(connection_.get(), declaration.c_str(), static_cast<int>(values.size()), nullptr,
                                  values.data(), nullptr, nullptr, 0));
    return std::make_unique<Rows>(*this, std::move(cursor));
  }

  void lock(std::span<const std::string> tables) override {
    std::string statements;
    for (const std::string& table : tables) {
      statements += fmt::format("SELECT pg_advisory_xact_lock({});", lasting_hash("xmlmap " + table) >> 1);
    }
    execute(statements);
  }

  std::vector<std::string> make_way(std::span<const NewTable> tables) override {
    std::vector<std::string> names;
    std::vector<std::string> replaced;
    for (const NewTable& table : tables) {
      if (table.replaces) {
        names.push_back(replaced.emplace_back(rights_.emplace_back(*this, table.name).table()));
      } else {
        names.push_back(dialect().quote(table.name));
      }
    }
    if (!replaced.empty()) execute(fmt::format("DROP TABLE {}", fmt::join(replaced, ", ")));
    return names;
  }

  void restore_rights() override {
    for (const PostgresRights& rights : rights_) rights.restore(*this);
  }

  void insert(const Insertion& insertion, const RowFeed& rows) override {
    const bool is_new = insertion.into == Insertion::Into::new_table;
    run(fmt::format("COPY {} FROM STDIN{}", insertion_target(insertion), is_new ? " (FREEZE)" : ""));
    ByteBuffer text;
    while (const TableRows* block = rows()) {
      text.clear();
      for (std::size_t row = 0; row < block->size(); ++row)
        append_copy_row(text, block->row(row), insertion.columns.data());
      if (library_.PQputCopyData(connection_.get(), text.data(), static_cast<int>(text.size())) != 1) break;
    }
    library_.PQputCopyEnd(connection_.get(), nullptr);
    checked(library_.PQgetResult(connection_.get()));
    if (const PostgresResult more(library_.PQgetResult(connection_.get())); more) fail(more.get());
  }

  void commit() override { execute_last_step("COMMIT"); }

 private:
  class Rows final : public Cursor {
   public:
    Rows(PostgresConnection& connection, std::string cursor) : connection_(connection), cursor_(std::move(cursor)) {
      fetch();
      for (int column = 0; column < library_.PQnfields(block_.get()); ++column) {
        const auto type = types_.emplace_back(static_cast<PostgresType>(library_.PQftype(block_.get(), column)));
        columns_.push_back(
            postgres_column(library_.PQfname(block_.get(), column), type, library_.PQfmod(block_.get(), column)));
        if (type != PostgresType::money) continue;
        money_ = connection.money_format();
        columns_.back().decimal_mark = money_.decimal_mark;
      }
    }

    [[nodiscard]] const std::vector<StoredColumn>& columns() const override { return columns_; }

    bool next(std::span<Cell> row, Arena& arena) override {
      if (row_ == asked_) {
        asked_ = static_cast<int>(next_block_rows(asked_, bytes_));
        fetch();
      }
      if (row_ == library_.PQntuples(block_.get())) return false;
      for (int column = 0; column < std::ssize(row); ++column) {
        const std::string_view text(library_.PQgetvalue(block_.get(), row_, column),
                                    library_.PQgetlength(block_.get(), row_, column));
        const bool is_null = text.empty() && library_.PQgetisnull(block_.get(), row_, column) != 0;
        row[column] = is_null                                 ? Cell()
                      : types_[column] == PostgresType::money ? money_cell(text, money_.places, arena)
                                                              : postgres_cell(text, types_[column], arena);
        bytes_ += text.size() + sizeof(Cell);
      }
      ++row_;
      return true;
    }

   private:
    void fetch() {
      block_.reset();
      block_ = connection_.run(fmt::format("FETCH {} FROM {}", asked_, cursor_));
      if (library_.PQntuples(block_.get()) < asked_) connection_.run("CLOSE " + cursor_);
      row_ = 0;
      bytes_ = 0;
    }

    const Libpq& library_ = loaded<Libpq>();
    PostgresConnection& connection_;
    std::string cursor_;
    std::vector<PostgresType> types_;
    std::vector<StoredColumn> columns_;
    MoneyFormat money_;
    PostgresResult block_;
    int asked_ = first_block_rows;
    int row_ = 0;
    std::size_t bytes_ = 0;
  };

  MoneyFormat money_format() {
    const auto row = fetch("SELECT scale(0::money::numeric), substring(1.5::money::text FROM '1(.)5')").front();
    return {.places = std::stoul(row[0]), .decimal_mark = row[1].size() == 1 ? row[1][0] : '.'};
  }

  PostgresResult run(const std::string& statement) {
    return checked(library_.PQexec(connection_.get(), statement.c_str()));
  }

  PostgresResult checked(PGresult* raw) const {
    PostgresResult result(raw);
    const ExecStatusType status = library_.PQresultStatus(raw);
    if (status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE) fail(raw);
    return result;
  }

  [[noreturn]] void fail(const PGresult* result, std::string hint = {}) const {
    std::string cause;
    for (const char field : {PG_DIAG_MESSAGE_PRIMARY, PG_DIAG_MESSAGE_DETAIL, PG_DIAG_CONTEXT}) {
      if (const char* const words = library_.PQresultErrorField(result, field)) {
        cause += (cause.empty() ? "" : "; ") + std::string(words);
      }
    }
    if (cause.empty()) cause = library_.PQerrorMessage(connection_.get());
    cause.erase(std::min(cause.find("\n\t"), cause.find_last_not_of('\n') + 1));
    const char* const state = library_.PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state != nullptr && std::string_view(state) == "2BP01")
      hint = "drop what depends on the table, or use --append";
    const bool is_alive = library_.PQstatus(connection_.get()) == CONNECTION_OK;
    throw Error(is_alive ? ErrorCode::data : ErrorCode::io, {name()}, cause, std::move(hint));
  }

  const Libpq& library_ = loaded<Libpq>();
  std::unique_ptr<PGconn, FreeLibpq> connection_;
  Access access_;
  std::vector<PostgresRights> rights_;  ///< of the tables that are replaced
  std::set<std::string> temporary_tables_;
  std::size_t cursors_ = 0;
};

}  // namespace

std::unique_ptr<Connection> connect_postgresql(const std::string& address, Connection::Access access) {
  return std::make_unique<PostgresConnection>(address, access);
}

}  // namespace xmlmap
