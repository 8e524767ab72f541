#include <boost/test/unit_test.hpp>

#include <numeric>

#include "model/load/load.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(shapes)

/// Each table with its columns. * marks the primary key, ^ the parent's, ? an optional column and - an unused one.
std::string shapes_of(const std::string& yaml, Direction direction = Direction::flatten,
                      Medium medium = Medium::files) {
  const Mapping mapping = parse_mapping(yaml);
  std::vector<TableId> tables(mapping.tables.size());
  std::iota(tables.begin(), tables.end(), 0);
  std::string text;
  for (const TableShape& shape : table_shapes(mapping, tables, direction, medium)) {
    text += (text.empty() ? "" : "; ") + shape.layout.name + ':';
    for (std::size_t i = 0; i < shape.fields.size(); ++i) {
      const ColumnLayout& column = shape.layout.columns[i];
      text += ' ' + column.name + (column.type.kind == TypeKind::decimal ? "(decimal)" : "");
      text += std::string(std::ranges::count(shape.layout.primary_key, i), '*') +
              std::string(std::ranges::count(shape.layout.parent_key, i), '^');
      text += std::string(column.optional ? "?" : "") + (shape.fields[i] ? "" : "-");
    }
  }
  return text;
}

const std::string orders = R"(
tree:
  d:
    order:
      $loop: orders
      box:
        $group: true
        line: {$loop: lines, $key: [box, "no"], "@no": "no", part: {$loop: parts, $column: part}}
        "@id": box
      day: day
    foot: foot
)";

BOOST_AUTO_TEST_CASE(default_columns_are_keys_then_carried_then_own) {
  BOOST_TEST(shapes_of(orders) ==
             "orders: foot orders_row* day; lines: orders_row*^ box* no*; parts: orders_row^ box^ no^ part");
}

BOOST_AUTO_TEST_CASE(records_have_no_keys_and_databases_number_all_rows) {
  BOOST_TEST(shapes_of(orders, Direction::flatten, Medium::records) == "orders: foot day; lines: box no; parts: part");
  BOOST_TEST(shapes_of(orders, Direction::build, Medium::database) ==
             "orders: foot orders_row* day; lines: orders_row*^ box* lines_row? no*; parts: orders_row^ box^ no^ "
             "parts_row? part");
}

BOOST_AUTO_TEST_CASE(a_recursive_loop_has_a_generated_key) {
  BOOST_TEST(shapes_of("tree: {d/p: {$loop: p, n: n, p: {$like: p}}}") == "p: p_row* parent_p_row n");
}

BOOST_AUTO_TEST_CASE(a_combination_has_the_columns_of_each_loop) {
  BOOST_TEST(shapes_of("tree: {d/p: {$loop: p, a: {$loop: a, $column: x}, b: {$loop: b, $column: y}}}\ntables: {ab: "
                       "{loop: [b, a]}}") == "p: p_row*; a: p_row^ x; b: p_row^ y; ab: p_row^ y x");
}

BOOST_AUTO_TEST_CASE(a_replaced_column_keeps_its_place_and_reaches_the_children) {
  const std::string yaml = R"(
tree: {d/o: {$loop: o, $key: id, id: id, v: v, r: {$loop: r, $column: w}}}
tables: {o: {flatten: {compute: {twice: v * 2, id: id + 0}}}})";
  BOOST_TEST(shapes_of(yaml) == "o: id(decimal)* v twice(decimal); r: id(decimal)^ w");
  BOOST_TEST(shapes_of(yaml, Direction::build) == "o: id* v twice(decimal)?-; r: id^ w");
}

BOOST_AUTO_TEST_CASE(build_needs_no_column_that_it_can_do_without) {
  BOOST_TEST(shapes_of(R"(
tree: {d/r: {$loop: r, $line: line, a: {$column: a, $default: x}, made: made, changed: changed}}
tables: {r: {build: {compute: {made: a, changed: upper(changed)}}}})",
                       Direction::build) == "r: line? a? made?- changed");
}

BOOST_AUTO_TEST_CASE(listed_columns_may_be_outer_skipped_or_only_for_expressions) {
  const std::string yaml = R"(
tree: {d/o: {$loop: o, name: name, r: {$loop: r, name: name, total: total}}}
tables: {r: {columns: [name, {name: Outer, from: o.name}, _, price], build: {compute: {total: price * 2}}}})";
  BOOST_TEST(shapes_of(yaml, Direction::build) == "o: o_row* name; r: name Outer _?- price(decimal)");
  BOOST_TEST(shapes_of(yaml) == "o: o_row* name; r: name Outer _?- price(decimal)-");
}

BOOST_AUTO_TEST_CASE(a_record_type_gains_its_keys_outside_the_multi_record_file) {
  const std::string yaml = R"(
tree: {d/o: {$loop: o, name: name, r: {$loop: r, $position: place, v: v}}}
tables: {o: {record: O, columns: [name]}, r: {record: R, columns: [v]}})";
  BOOST_TEST(shapes_of(yaml, Direction::flatten, Medium::records) == "o: name; r: v");
  BOOST_TEST(shapes_of(yaml) == "o: o_row* name; r: o_row^ place v");
  BOOST_TEST(shapes_of(yaml, Direction::flatten, Medium::database) == "o: o_row* name; r: o_row^ r_row place v");
}

BOOST_AUTO_TEST_SUITE_END()
