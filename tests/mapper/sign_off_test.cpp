#include "mapper/sign_off.hpp"

#include <boost/test/unit_test.hpp>

#include "mapper/check/outline.hpp"
#include "mapper/check/source_to_target.hpp"
#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(signing_off)

const char* const orders_to_sign = R"(
params: {sender: confidential}
tree:
  d:
    from: {$ref: sender}
    audit: {$ignore: true}
    order:
      $loop: orders
      $key: id
      "@id": id integer
      "note[@kind='<b>']": {$column: note, $default: none}
      lines/line: {$loop: lines, price: price decimal, tax: tax decimal}
tables:
  lines:
    columns: [id, price, cheap]
    flatten: {compute: {cheap: price < 100}}
    build: {compute: {tax: price / 5}}
)";

BOOST_AUTO_TEST_CASE(every_node_and_every_column_has_a_line) {
  const Mapping mapping = parse_mapping(orders_to_sign);
  std::string lines = "\n";
  for (const SourceAndTarget& line : source_to_target(mapping, written_shapes(mapping))) {
    lines += line.path + '|' + line.table + '|' + line.column + '|' + line.type + '|' + line.rule + '\n';
  }
  BOOST_TEST(lines == R"(
/d/from||||= parameter sender
/d/audit||||ignored
/d/order|orders|||loop orders
/d/order/@id|orders|id|integer|key
/d/order/@id|lines|id|integer|key of orders
/d/order/note[@kind='<b>']|orders|note|text|default "none"
/d/order/lines/line|lines|||loop lines
/d/order/lines/line/price|lines|price|decimal|
/d/order/lines/line/tax|||decimal|tax is in no table, on build = price / 5
|lines|cheap|boolean|on flatten = price < 100
)");
}

BOOST_AUTO_TEST_CASE(a_child_table_is_drawn_inside_the_item_of_its_parent) {
  BOOST_TEST(test::contains(sign_off_page(parse_mapping(orders_to_sign)),
                            "<li><div class=\"table\"><b>orders</b><br>id <small>key</small><br><small>1 more column"
                            "</small></div><ul>\n<li><div class=\"table\"><b>lines</b><br>id <small>link</small>"));
}

BOOST_AUTO_TEST_CASE(the_text_of_a_mapping_stays_text_and_parameters_stay_private) {
  const std::string page = sign_off_page(parse_mapping(orders_to_sign));
  BOOST_TEST(test::contains(page, "note[@kind='&lt;b&gt;']"));
  BOOST_TEST(!test::contains(page, "< 100"));
  BOOST_TEST(!test::contains(page, "confidential"));
}

BOOST_AUTO_TEST_SUITE_END()
