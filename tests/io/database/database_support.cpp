#include "tests/io/database/database_support.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>

#include "io/database/catalog.hpp"
#include "io/tables/open.hpp"

namespace xmlmap::test {
namespace {

std::string server_address(Product product, const char* variable) {
  if (variable == nullptr) variable = product == Product::mysql ? "XMLMAP_TEST_MYSQL" : "XMLMAP_TEST_POSTGRESQL";
  const char* const address = std::getenv(variable);
  return address == nullptr ? "" : address;
}

void execute_at(const std::string& location, const std::vector<std::string>& statements) {
  const std::unique_ptr<Connection> connection = connect(location, {Connection::Access::write});
  // The tests' own tables need none.
  if (connection->dialect().requires_primary_key) connection->execute("SET sql_require_primary_key = 0");
  for (const std::string& statement : statements) connection->execute(statement);
  connection->commit();
}

}  // namespace

TestDatabase::TestDatabase(Product kind, const char* variable)
    : product(kind),
      server_(server_address(kind, variable)),
      name_(fmt::format("test_{}", ::getpid())),
      location_(path("t.db")) {
  if (product == Product::sqlite) return;
  location_ = product == Product::mysql ? server_.substr(0, server_.rfind('/') + 1) + name_
                                        : server_ + "?options=-csearch_path%3D" + name_;
  // PgBouncer passes on no options, and scripts/with-servers gives its sessions this schema.
  if (variable != nullptr && std::string_view(variable) == pgbouncer_variable) {
    name_ = "pooled";
    location_ = server_;
  }
  execute_at(server_, {"CREATE SCHEMA " + name_});
}

TestDatabase::~TestDatabase() {
  if (product == Product::sqlite) return;
  execute_at(server_, {"DROP SCHEMA " + name_ + (product == Product::mysql ? "" : " CASCADE")});
}

void TestDatabase::execute(const std::vector<std::string>& statements) const { execute_at(location_, statements); }

std::string TestDatabase::rows(const std::string& query) const {
  return read_all(*open_query(location_, query).source).shown;
}

std::string TestDatabase::tables() const {
  if (product == Product::sqlite && !has("t.db")) return "";
  std::string names;
  for (const std::string& name : Catalog(*connect(location_)).names()) names += name + ' ';
  return names;
}

std::string TestDatabase::load(const std::string& xml, const std::string& options, int status) const {
  write("in.xml", xml);
  return failure_of(*this, fmt::format("xmlmap flatten in.xml -m m.yaml -o '{}' {}", location_, options), status);
}

std::string TestDatabase::document() const {
  return output_of(*this, fmt::format("xmlmap build '{}' -m m.yaml", location_));
}

boost::unit_test::precondition needs_server(Product product, const char* variable) {
  return boost::unit_test::precondition([=](boost::unit_test::test_unit_id /*test*/) {
    boost::test_tools::assertion_result result = !server_address(product, variable).empty();
    result.message() << "no server; run the tests through scripts/with-servers --all";
    return result;
  });
}

}  // namespace xmlmap::test
