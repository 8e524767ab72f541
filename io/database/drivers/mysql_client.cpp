#include "io/database/drivers/mysql_client.hpp"

#include <dlfcn.h>
#include <errmsg.h>
#include <fmt/core.h>
#include <libxml/uri.h>
#include <mysqld_error.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/files/names.hpp"
#include "model/support/nearest.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

struct MysqlAddress {
  std::optional<std::string> user, password, host, database, socket, certificate_authority;
  unsigned port = 0;
  bool needs_tls = false;
  bool verifies_server = false;
};

std::string percent_decoded(std::string_view text) {
  std::string decoded(text);
  xmlURIUnescapeString(std::string(text).c_str(), 0, decoded.data());
  return decoded.substr(0, decoded.find('\0'));
}

/// Takes what follows `mark` off the end of `text`.
std::optional<std::string_view> take_after(std::string_view& text, char mark, std::size_t from = 0) {
  const std::size_t at = text.find(mark, from);
  if (at == std::string_view::npos) return std::nullopt;
  return std::exchange(text, text.substr(0, at)).substr(at + 1);
}

bool apply_setting(MysqlAddress& address, std::string_view setting) {
  const std::string value = percent_decoded(take_after(setting, '=').value_or(""));
  if (setting == "socket") return address.socket.emplace(value), true;
  if (setting == "user") return address.user.emplace(value), true;
  if (setting == "password") return address.password.emplace(value), true;
  if (setting == "ssl-ca") return address.certificate_authority.emplace(value), true;
  const std::string mode = lower_case(value);
  address.needs_tls = true;
  address.verifies_server = mode == "verify_identity";
  return setting == "ssl-mode" && (mode == "required" || address.verifies_server);
}

std::optional<MysqlAddress> parse_mysql_address(std::string_view text) {
  MysqlAddress address;
  text.remove_prefix(text.find("://") + 3);
  for (std::optional<std::string_view> rest = take_after(text, '?'); rest;) {
    std::string_view setting = *rest;
    rest = take_after(setting, '&');
    if (!apply_setting(address, setting)) return std::nullopt;
  }
  const std::string_view database = take_after(text, '/').value_or("");
  if (!database.empty()) address.database = percent_decoded(database);
  if (const auto server = take_after(text, '@')) {
    if (const auto password = take_after(text, ':')) address.password = percent_decoded(*password);
    address.user = percent_decoded(text);
    text = *server;
  }
  const bool is_ipv6 = text.starts_with('[');
  if (const auto port = take_after(text, ':', is_ipv6 ? text.find(']') : 0)) {
    const auto number = whole_number<decltype(address.port)>(*port);
    if (!number) return std::nullopt;
    address.port = *number;
  }
  if (!text.empty()) address.host = is_ipv6 ? text.substr(1, text.size() - 2) : text;
  // The client library would take localhost for the usual socket, whatever the port.
  if (address.host == "localhost" && address.port != 0 && !address.socket) address.host = "127.0.0.1";
  return address;
}

const char* text_or_null(const std::optional<std::string>& text) { return text ? text->c_str() : nullptr; }

}  // namespace

const char* Libmariadb::file() {
  // Conda keeps it in lib/mariadb/, where the loader does not look. Its lib/ is the folder that libxml2 came from.
  static const std::string path = []() -> std::string {
    const char* const name = "libmariadb.so.3";
    Dl_info libxml{};
    if (::dladdr(reinterpret_cast<void*>(&xmlURIUnescapeString), &libxml) == 0) return name;
    const std::filesystem::path beside = std::filesystem::path(libxml.dli_fname).parent_path() / "mariadb" / name;
    std::error_code ignored;
    return beside.is_absolute() && std::filesystem::exists(beside, ignored) ? beside.string() : name;
  }();
  return path.c_str();
}

MysqlSession open_mysql_session(const std::string& address) {
  const std::string name = without_password(address);
  const std::optional<MysqlAddress> parts = parse_mysql_address(address);
  if (!parts) {
    throw Error(ErrorCode::usage, {name}, "the address is not well-formed, or has an unknown setting",
                "write mysql://USER@HOST:PORT/NAME, with any of ?socket=PATH, ssl-ca=FILE and "
                "ssl-mode=required or verify_identity");
  }
  const auto& library = loaded<Libmariadb>();
  MysqlSession session(library.mysql_init(nullptr));
  const unsigned no = 0;
  const my_bool yes = 1;
  library.mysql_options(session.get(), MYSQL_READ_DEFAULT_GROUP, "xmlmap");
  // Otherwise a server could ask for any file of ours.
  library.mysql_options(session.get(), MYSQL_OPT_LOCAL_INFILE, &no);
  if (parts->certificate_authority) {
    library.mysql_options(session.get(), MYSQL_OPT_SSL_CA, parts->certificate_authority->c_str());
  }
  if (parts->needs_tls) library.mysql_options(session.get(), MYSQL_OPT_SSL_ENFORCE, &yes);
  if (parts->verifies_server) library.mysql_options(session.get(), MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &yes);
  if (library.mysql_real_connect(session.get(), text_or_null(parts->host), text_or_null(parts->user),
                                 text_or_null(parts->password), text_or_null(parts->database), parts->port,
                                 text_or_null(parts->socket), 0) == nullptr) {
    throw Error(ErrorCode::io, {name}, library.mysql_error(session.get()),
                "check the address; a password comes from ~/.my.cnf or MYSQL_PWD");
  }
  if ((parts->needs_tls || parts->certificate_authority) && library.mysql_get_ssl_cipher(session.get()) == nullptr) {
    throw Error(ErrorCode::io, {name}, "the server offers no TLS", "set it up on the server, or leave ssl-mode out");
  }
  return session;
}

Error mysql_failure(const std::string& database, unsigned number, const char* words) {
  const bool is_too_wide = number == ER_TOO_BIG_ROWSIZE || number == ER_TOO_MANY_FIELDS;
  return {number >= CR_MIN_ERROR && number <= CR_MAX_ERROR ? ErrorCode::io : ErrorCode::data,
          {database},
          words,
          is_too_wide ? "list fewer columns for the table, or split it into several outputs of its loop" : ""};
}

MysqlStatement::MysqlStatement(MYSQL* session, std::string database, const std::string& text)
    : database_(std::move(database)), statement_(library_.mysql_stmt_init(session)) {
  if (!statement_) throw mysql_failure(database_, library_.mysql_errno(session), library_.mysql_error(session));
  check(library_.mysql_stmt_prepare(get(), text.data(), text.size()));
  bindings_.resize(library_.mysql_stmt_param_count(get()));
  numbers_.resize(bindings_.size());
}

void MysqlStatement::execute(std::span<const Cell> parameters, std::span<const StoredColumn> columns) {
  static my_bool null = 1;
  if (parameters.size() != bindings_.size())
    throw Error(ErrorCode::usage, {database_}, "the query has a ? for a value");
  for (std::size_t i = 0; i < bindings_.size(); ++i) {
    const bool is_bytes = !columns.empty() && columns[i % columns.size()].holds_bytes;
    bindings_[i].buffer_type = is_bytes ? MYSQL_TYPE_LONG_BLOB : MYSQL_TYPE_STRING;
    bindings_[i].buffer = const_cast<char*>(parameters[i].data());
    bindings_[i].buffer_length = parameters[i].size();
    bindings_[i].length = &bindings_[i].buffer_length;
    bindings_[i].is_null = parameters[i].is_null() ? &null : nullptr;
  }
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t i = column; columns[column].holds_bits && i < bindings_.size(); i += columns.size()) {
      const auto number = whole_number<std::uint64_t>(parameters[i].text());
      if (!number) continue;
      bindings_[i].buffer_type = MYSQL_TYPE_LONGLONG;
      bindings_[i].is_unsigned = 1;
      bindings_[i].buffer = &(numbers_[i] = *number);
    }
  }
  check(library_.mysql_stmt_bind_param(get(), bindings_.data()));
  check(library_.mysql_stmt_execute(get()));
}

void MysqlStatement::check(int status) const {
  if (status != 0) throw mysql_failure(database_, library_.mysql_stmt_errno(get()), library_.mysql_stmt_error(get()));
}

}  // namespace xmlmap
