#include "mapper/check.hpp"

#include <boost/test/unit_test.hpp>

#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(checking)

BOOST_AUTO_TEST_CASE(a_mapping_is_shown_as_its_tree_and_tables) {
  BOOST_TEST(check(parse_mapping(R"(
params: {sender: }
tree:
  d:
    from: {$ref: sender}
    order:
      $loop: orders
      $key: id
      "@id": id integer
      lines/line: {$loop: lines, price: {$column: price decimal, $required: true}}
tables:
  lines: {flatten: {compute: {dear: price > 100}}}
)")) == R"(mapping.yaml can flatten and build.

Tree
  d
  ├─ from           = parameter sender
  └─ order          loop orders
     ├─ @id         → id
     └─ lines/line  loop lines
        └─ price    → price (required)

Tables
  orders
    id     integer  key

  lines (under orders)
    id     integer  key of orders
    price  decimal
    dear   boolean
    on flatten:
      dear = price > 100

Parameters
  sender  needs --set sender=VALUE

Memory
  Everything streams, within --memory.
)");
}

BOOST_AUTO_TEST_CASE(what_stops_build_and_what_is_held_in_memory_are_named) {
  const std::string report =
      check(parse_mapping("tree:\n  //r:\n    $loop: r\n    $xpath: {n: count(following::x)}\n"));
  BOOST_TEST(test::contains(report, "can flatten, but not build:\n  mapping.yaml:2"));
  BOOST_TEST(test::contains(report, "The rest streams"));
}

BOOST_AUTO_TEST_CASE(a_lookup_that_is_not_there_yet_is_a_warning_but_a_missing_column_is_an_error) {
  const test::Scratch scratch;
  scratch.write("m.yaml",
                "tree: {d/r: {$loop: r, $column: v}}\nlookups: {p: {file: p.csv}}\n"
                "tables: {r: {flatten: {join: {lookup: p, by: {code: v}}, compute: {t: p.titel}}}}");
  const auto absent = scratch.run("xmlmap check m.yaml");
  BOOST_TEST(absent.status == 0);
  BOOST_TEST(test::contains(absent.out, "Warnings\n  m.yaml:3"));

  scratch.write("p.csv", "code,title\n");
  const auto misspelt = scratch.run("xmlmap check m.yaml");
  BOOST_TEST(misspelt.status == 2);
  BOOST_TEST(test::contains(misspelt.err, "titel"));
}

BOOST_AUTO_TEST_SUITE_END()
