#include <boost/test/unit_test.hpp>

#include "tests/support/flattened.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_fates)
using namespace xmlmap;
using test::tables_of;
using test::with_rejects;

const std::string orders = "tree: {d/o: {$loop: o, r: {$loop: r, $column: v integer}, n: n integer}}";

FlattenOptions limited_to(std::uint64_t rows) {
  FlattenOptions options;
  options.limit = rows;
  return options;
}

BOOST_AUTO_TEST_CASE(the_first_bad_row_stops_the_run_with_place_cause_and_cure) {
  const Error error =
      test::error_of([] { test::flatten_documents(orders, {"<d><o>\n<r>3 boxes</r>\n<n>x</n></o></d>"}); });
  BOOST_TEST(error.what() == std::string("1.xml:2: r.v: expected an integer, found \"3 boxes\"\n"
                                         "  hint: change the type at mapping.yaml:1:38, or go on with --rejects FILE"));
}

BOOST_AUTO_TEST_CASE(a_rejected_row_takes_its_children_and_uses_up_its_number) {
  const std::string document = "<d><o><r>1</r><r>2</r><n>x</n></o><o><r>3</r><n>4</n></o></d>";
  BOOST_TEST(tables_of(orders, document, with_rejects()) == "o_row,n\n2,4\n\no_row,v\n2,3\n");
  const auto result = test::flatten_documents(orders, {document}, with_rejects());
  BOOST_TEST(result.rejects == "1.xml,1,o,n,\"expected an integer, found \"\"x\"\"\",x\n");
  BOOST_TEST(result.summary.notes == std::vector<std::string>{"2 rows left out along with rejected ones"});
}

BOOST_AUTO_TEST_CASE(whole_rejects_all_of_a_row_with_a_bad_one_inside) {
  BOOST_TEST(tables_of("tree: {d/o: {$loop: o, $whole: true, r: {$loop: r, $column: v integer}}}",
                       "<d><o><r>1</r><r>2</r><r>x</r></o><o><r>3</r></o></d>",
                       with_rejects()) == "o_row\n2\n\no_row,v\n2,3\n");
}

BOOST_AUTO_TEST_CASE(a_row_that_the_format_cannot_hold_takes_its_children_too) {
  BOOST_TEST(tables_of("text: {quote: none}\ntree: {d/o: {$loop: o, r: {$loop: r, $column: v}, n: n}}",
                       "<d><o><r>1</r><r>2</r><n>a,b</n></o><o><r>3</r><n>c</n></o></d>",
                       with_rejects()) == "o_row,n\n2,c\n\no_row,v\n2,3\n");
}

BOOST_AUTO_TEST_CASE(a_malformed_document_gives_one_reject_and_none_of_its_rows) {
  for (const std::size_t piece_bytes : {1, 4096}) {
    FlattenOptions options = with_rejects();
    options.piece_bytes = piece_bytes;
    const auto result = test::flatten_documents(
        orders, {"<d><o><n>1</n></o></d>", "<d><o><n>2</n></o><o><n>x</n></o>\n<o>", "<e/>", "<d><o><n>3</n></o></d>"},
        options);
    BOOST_TEST(result.tables == "o_row,n\n1,1\n2,3\n\no_row,v\n");
    BOOST_TEST(result.summary.rejects == 2);
    BOOST_TEST(result.rejects.starts_with("2.xml,2,,,the document ends before </o>,\n3.xml,1,"));
  }
}

BOOST_AUTO_TEST_CASE(one_reject_past_the_most_allowed_fails_the_run) {
  FlattenOptions options = with_rejects();
  options.max_rejects = 1;
  BOOST_TEST(test::flatten_documents(orders, {"<d><o><n>x</n></o></d>"}, options).summary.rejects == 1);
  BOOST_CHECK_THROW(test::flatten_documents(orders, {"<d><o><n>x</n></o><o><n>y</n></o></d>"}, options), Error);
}

BOOST_AUTO_TEST_CASE(a_required_value_must_be_there) {
  BOOST_TEST(tables_of("tree: {d/r: {$loop: r, v: {$column: v, $required: true}}}", "<d><r/><r><v>1</v></r></d>",
                       with_rejects()) == "v\n1\n");
}

BOOST_AUTO_TEST_CASE(a_filtered_row_takes_its_children_but_stays_for_other_outputs) {
  BOOST_TEST(tables_of(orders +
                           "\ntables: {o: {flatten: {where: n > 1, compute: {twice: n * 2}}}, r: {columns: [twice, v]},"
                           " rest: {loop: o, otherwise: true, columns: [n]}}",
                       "<d><o><r>x</r><n>1</n></o><o><r>8</r><n>2</n></o></d>") ==
             "o_row,n,twice\n2,2,4\n\ntwice,v\n4,8\n\nn\n1\n");
}

BOOST_AUTO_TEST_CASE(combinations_stay_within_their_parent) {
  FlattenOptions options;
  options.tables = {"x"};
  BOOST_TEST(
      tables_of(
          "tree: {d/p: {$loop: p, a: {$loop: a, $column: a}, b: {$loop: b, $column: b}}}\ntables: {x: {loop: [a, b]}}",
          "<d><p><b>x</b><a>1</a><a>2</a><b>y</b></p><p><a>3</a></p><p><a>4</a><b>z</b></p></d>",
          options) == "p_row,a,b\n1,1,x\n1,1,y\n1,2,x\n1,2,y\n3,4,z\n");
}

BOOST_AUTO_TEST_CASE(a_table_that_was_not_asked_for_cannot_fail_the_run) {
  FlattenOptions options;
  options.tables = {"o"};
  BOOST_TEST(tables_of(orders, "<d><o><r>x</r><n>1</n></o></d>", options) == "o_row,n\n1,1\n");
}

BOOST_AUTO_TEST_CASE(a_limit_counts_outermost_rows_and_ignores_what_follows) {
  const std::string document = "<d><o><r>1</r><r>2</r><n>1</n></o><o><r>x</r></o><o><r>3</r></o><broken></d>";
  BOOST_TEST(tables_of(orders, document, limited_to(0)) == "o_row,n\n\no_row,v\n");
  BOOST_TEST(tables_of(orders, document, limited_to(1)) == "o_row,n\n1,1\n\no_row,v\n1,1\n1,2\n");
}

BOOST_AUTO_TEST_CASE(a_limit_counts_the_rows_that_pass_the_filter_and_waits_for_carried_values) {
  BOOST_TEST(
      tables_of("tree: {d: {r: {$loop: r, $column: v integer}, end: end}}\ntables: {r: {flatten: {where: v > 1}}}",
                "<d><r>1</r><r>2</r><r>3</r><end>z</end></d>", limited_to(1)) == "end,v\nz,2\n");
}

BOOST_AUTO_TEST_SUITE_END()
