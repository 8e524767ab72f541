#pragma once

#include <mysql.h>

#include <memory>
#include <string>
#include <vector>

#include "io/database/connection.hpp"
#include "model/support/shared_library.hpp"

// MariaDB's client library, which speaks to MySQL too.

namespace xmlmap {

struct Libmariadb : SharedLibrary {
  Libmariadb() : SharedLibrary(file(), "libmariadb3") {}
  [[nodiscard]] static const char* file();
  XMLMAP_IMPORT(mysql_init);
  XMLMAP_IMPORT(mysql_close);
  XMLMAP_IMPORT(mysql_options);
  XMLMAP_IMPORT(mysql_real_connect);
  XMLMAP_IMPORT(mysql_get_ssl_cipher);
  XMLMAP_IMPORT(mysql_real_query);
  XMLMAP_IMPORT(mysql_affected_rows);
  XMLMAP_IMPORT(mysql_warning_count);
  XMLMAP_IMPORT(mysql_store_result);
  XMLMAP_IMPORT(mysql_fetch_row);
  XMLMAP_IMPORT(mysql_free_result);
  XMLMAP_IMPORT(mysql_errno);
  XMLMAP_IMPORT(mysql_error);
  XMLMAP_IMPORT(mysql_stmt_init);
  XMLMAP_IMPORT(mysql_stmt_close);
  XMLMAP_IMPORT(mysql_stmt_prepare);
  XMLMAP_IMPORT(mysql_stmt_param_count);
  XMLMAP_IMPORT(mysql_stmt_field_count);
  XMLMAP_IMPORT(mysql_stmt_attr_set);
  XMLMAP_IMPORT(mysql_stmt_bind_param);
  XMLMAP_IMPORT(mysql_stmt_bind_result);
  XMLMAP_IMPORT(mysql_stmt_execute);
  XMLMAP_IMPORT(mysql_stmt_fetch);
  XMLMAP_IMPORT(mysql_stmt_fetch_column);
  XMLMAP_IMPORT(mysql_stmt_errno);
  XMLMAP_IMPORT(mysql_stmt_error);
  XMLMAP_IMPORT(mariadb_stmt_fetch_fields);
};

struct FreeMysql {
  void operator()(MYSQL* session) const { loaded<Libmariadb>().mysql_close(session); }
  void operator()(MYSQL_RES* result) const { loaded<Libmariadb>().mysql_free_result(result); }
  void operator()(MYSQL_STMT* statement) const { loaded<Libmariadb>().mysql_stmt_close(statement); }
};
using MysqlSession = std::unique_ptr<MYSQL, FreeMysql>;

/// What the address leaves out comes from the [client] group of the usual option files, and from MYSQL_PWD.
[[nodiscard]] MysqlSession open_mysql_session(const std::string& address);

/// `number` is the client's or the server's.
[[nodiscard]] Error mysql_failure(const std::string& database, unsigned number, const char* words);

/// A prepared statement, whose parameters are sent as text, but for those of BIT columns.
class MysqlStatement {
 public:
  /// `database` is for messages.
  MysqlStatement(MYSQL* session, std::string database, const std::string& text);

  [[nodiscard]] MYSQL_STMT* get() const { return statement_.get(); }
  /// `columns`, if given, are those that the parameters go to, row after row.
  void execute(std::span<const Cell> parameters, std::span<const StoredColumn> columns = {});
  /// Throws unless `status` is 0.
  void check(int status) const;

 private:
  const Libmariadb& library_ = loaded<Libmariadb>();
  std::string database_;
  std::unique_ptr<MYSQL_STMT, FreeMysql> statement_;
  std::vector<MYSQL_BIND> bindings_;
  std::vector<std::uint64_t> numbers_;  ///< one for each binding
};

/// Runs a SELECT whose rows the server holds, so that several can be read by turns.
[[nodiscard]] std::unique_ptr<Cursor> mysql_cursor(MysqlStatement statement, std::span<const Cell> parameters);

}  // namespace xmlmap
