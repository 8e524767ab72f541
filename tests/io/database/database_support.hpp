#pragma once

#include <boost/test/unit_test.hpp>

#include <string>

#include "io/database/dialect.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

/// An empty database, and a folder, that last for one test.
class TestDatabase : public Scratch {
 public:
  /// `variable` holds the address of a server other than the usual one.
  explicit TestDatabase(Product kind, const char* variable = nullptr);
  ~TestDatabase();

  const Product product;
  [[nodiscard]] const std::string& location() const { return location_; }

  void execute(const std::vector<std::string>& statements) const;
  /// A line for each row: cells between `|`, and null as `~`.
  [[nodiscard]] std::string rows(const std::string& query) const;
  /// Their names, each with a space after it.
  [[nodiscard]] std::string tables() const;

  /// Flattens `xml` as in.xml with m.yaml, and returns the summary or the error.
  std::string load(const std::string& xml, const std::string& options = {}, int status = 0) const;
  /// Builds with m.yaml.
  [[nodiscard]] std::string document() const;

 private:
  std::string server_;
  std::string name_;
  std::string location_;
};

/// Skips a test unless scripts/with-servers has started the server.
[[nodiscard]] boost::unit_test::precondition needs_server(Product product, const char* variable = nullptr);

inline constexpr const char* mysql8_variable = "XMLMAP_TEST_MYSQL8";
inline constexpr const char* pgbouncer_variable = "XMLMAP_TEST_PGBOUNCER";

#define DATABASE_CASE(name, server, ...) \
  BOOST_AUTO_TEST_CASE(name##_##server, *needs_server(__VA_ARGS__)) { name(TestDatabase(__VA_ARGS__)); }
#define POSTGRESQL_CASES(name)                            \
  DATABASE_CASE(name, in_postgresql, Product::postgresql) \
  DATABASE_CASE(name, through_pgbouncer, Product::postgresql, pgbouncer_variable)
#define MYSQL_CASES(name)                         \
  DATABASE_CASE(name, in_mariadb, Product::mysql) \
  DATABASE_CASE(name, in_mysql8, Product::mysql, mysql8_variable)

/// Tests that have a `TestDatabase db`, and run on every database or on the servers of one product.
#define DATABASE_TEST(name)                                                       \
  void name(const TestDatabase& db);                                              \
  BOOST_AUTO_TEST_CASE(name##_in_sqlite) { name(TestDatabase(Product::sqlite)); } \
  POSTGRESQL_CASES(name) MYSQL_CASES(name) void name(const TestDatabase& db)
#define POSTGRESQL_TEST(name)        \
  void name(const TestDatabase& db); \
  POSTGRESQL_CASES(name) void name(const TestDatabase& db)
#define MYSQL_TEST(name)             \
  void name(const TestDatabase& db); \
  MYSQL_CASES(name) void name(const TestDatabase& db)

}  // namespace xmlmap::test
