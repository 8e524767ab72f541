#pragma once

#include <boost/test/unit_test.hpp>

#include <string>

#include "io/database/dialect.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

/// An empty database, and a folder, that last for one test.
class TestDatabase : public Scratch {
 public:
  explicit TestDatabase(Product kind);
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
  std::string name_;
  std::string location_;
};

/// Skips a test unless scripts/with-servers has started the server.
[[nodiscard]] boost::unit_test::precondition needs_server(Product product);

/// A test that runs on each product, with a `TestDatabase db`.
#define DATABASE_TEST(name)                                                                                    \
  void name(const TestDatabase& db);                                                                           \
  BOOST_AUTO_TEST_CASE(name##_in_sqlite) { name(TestDatabase(Product::sqlite)); }                              \
  BOOST_AUTO_TEST_CASE(name##_in_postgresql, *needs_server(Product::postgresql)) {                             \
    name(TestDatabase(Product::postgresql));                                                                   \
  }                                                                                                            \
  BOOST_AUTO_TEST_CASE(name##_in_mysql, *needs_server(Product::mysql)) { name(TestDatabase(Product::mysql)); } \
  void name(const TestDatabase& db)

}  // namespace xmlmap::test
