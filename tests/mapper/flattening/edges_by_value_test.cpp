#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/support/flattened.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(edges_by_value)

BOOST_AUTO_TEST_CASE(keys_that_are_found_by_value_match_what_each_would_by_itself) {
  std::mt19937 random(3);
  std::string document = "<d xmlns:p='urn:p'>";
  for (int row = 0; row < 60; ++row) {
    document += "<r>";
    for (int field = 0; field < 5; ++field) {
      const char* const attribute = random() % 8 == 0 ? "p:n" : random() % 8 == 0 ? "m" : "n";
      document += fmt::format("<f {}='{}'>{}</f>", attribute, random() % 8, random() % 100);
    }
    document += "</r>";
  }
  // A test that stands twice with `or` is the same test, but is not indexed.
  const auto mapping = [](const char* test) {
    std::string yaml = "tree:\n  d/r:\n    $loop: r\n    f[not(@n)]: {$column: none, $many: join}\n";
    for (int value = 0; value < 6; ++value) {
      yaml += fmt::format("    f[{}]: {{$column: c{}, $many: join}}\n", fmt::format(fmt::runtime(test), value), value);
      if (value == 2) yaml += "    f[@m='1']: {$column: m, $many: join}\n    f[@n='2'][2]: second\n";
    }
    return yaml;
  };
  BOOST_TEST(tables_of(mapping("@n='{0}'"), document + "</d>") ==
             tables_of(mapping("@n='{0}' or @n='{0}'"), document + "</d>"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
