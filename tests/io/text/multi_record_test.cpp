#include <boost/test/unit_test.hpp>

#include "tests/io/text/text_support.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(multi_record)

/// Orders (a, b) with their lines (c).
std::vector<TableLayout> orders(const std::string& order, const std::string& line, const std::string& text = "{}") {
  return text_layouts("tree: {d/o: {$loop: o, a: a, b: b, l: {$loop: l, c: c}}}\ntables: {o: " + order +
                      ", l: " + line + "}\ntext: " + text);
}

/// Checks that `text` gives `rows` at any block size, and that they give it back.
void check_both_ways(const std::vector<TableLayout>& layouts, const std::string& text, const std::string& rows) {
  for (std::size_t block = 1; block <= text.size(); ++block) {
    BOOST_TEST(read_text(layouts, text, {.block_bytes = block}).shown == rows);
  }
  BOOST_TEST(rewrite_text(layouts, text) == text);
}

BOOST_AUTO_TEST_CASE(rows_come_in_file_order) {
  check_both_ways(orders("{record: O}", "{record: OL}"), "O,1,\nOL,\"x\ny\"\nO,2,3\n", "o 1|~\nl x\ny\no 2|3\n");
}

BOOST_AUTO_TEST_CASE(an_unknown_code_is_a_flaw_with_no_row) {
  const TextRead read = read_text(orders("{record: O}", "{record: L}"), "O,1,2\nZ,3\n");
  BOOST_TEST(read.rows.size() == 1);
  BOOST_TEST(read.bad.at(0).place.line == 2);
  BOOST_TEST(read.bad.at(0).reason == "unknown record code \"Z\"");
  BOOST_TEST(contains(read.bad.at(0).hint, "O, L"));
}

BOOST_AUTO_TEST_CASE(a_code_may_have_blanks_around_it) {
  BOOST_TEST(read_text(orders("{record: O}", "{record: L}"), "O ,1,2\n  L,x\n").shown == "o 1|2\nl x\n");
}

BOOST_AUTO_TEST_CASE(the_delimiter_is_found_from_the_codes) {
  BOOST_TEST(read_text(orders("{record: O}", "{record: L}"), "O;1,5;2\nL;x\n").shown == "o 1,5|2\nl x\n");
}

BOOST_AUTO_TEST_CASE(the_columns_fill_the_fields_around_the_code) {
  check_both_ways(orders("{record: O}", "{record: L, columns: [_, c]}", "{record-at: 2}"), "1,O,2\n,L,x\n",
                  "o 1|2\nl ~|x\n");
}

BOOST_AUTO_TEST_CASE(each_record_type_may_have_its_own_delimiter) {
  check_both_ways(orders("{record: O}", "{record: L, text: {delimiter: '|'}}"), "O,a|b,\"\n\"\nL|x,y\nL|\"\n|\"\n",
                  "o a|b|\n\nl x,y\nl \n|\n");
}

BOOST_AUTO_TEST_CASE(in_fixed_width_the_longest_code_wins_wherever_its_parts_stand) {
  const auto layouts = orders("{record: {2: X}, columns: [{name: a, width: 1}, {name: b, width: 2}]}",
                              "{record: {2: X, 4: L}, columns: [{name: c, width: 1}]}");
  check_both_ways(layouts, "éXab\ncX L\n", "o é|ab\nl c\n");
  BOOST_TEST(contains(write_text(layouts, {{0, {"1", "aL"}}}).bad.at(0).reason, "would read back as a row of l"));
}

BOOST_AUTO_TEST_CASE(a_code_inside_a_field_is_a_mapping_error) {
  const auto layouts = orders("{record: {2: X}, columns: [{name: a, width: 3}]}", "{record: L, columns: []}");
  BOOST_TEST((error_of([&] { return read_text(layouts, ""); }).code() == ErrorCode::mapping));
}

BOOST_AUTO_TEST_CASE(filler_completes_the_last_block_and_is_not_read) {
  const auto layouts = orders("{record: 1, columns: [{name: a, width: 2}]}",
                              "{record: 9, columns: [{name: c, width: 2}]}", "{filler: 9, blocking-factor: 4}");
  check_both_ways(layouts, "1ab\n998\n999\n999\n", "o ab\nl 98\n");
  BOOST_TEST(read_text(layouts, "1ab \n999 \n").shown == "o ab\n");
  BOOST_TEST(read_text(layouts, "1ab998999999\n").shown == "o ab\nl 98\n");
}

BOOST_AUTO_TEST_CASE(initiator_and_terminator_frame_each_line) {
  check_both_ways(orders("{record: O}", "{record: L}", "{delimiter: '|', initiator: '|', terminator: '|'}"),
                  "|O|\"1||\n|L|x|\n", "o \"1|~\nl x\n");
}

BOOST_AUTO_TEST_CASE(a_terminator_and_a_blank_may_stand_for_a_line_end) {
  const auto layouts = orders("{record: 01}", "{record: 02, columns: [{name: c, holds: rest}]}", "{terminator: /}");
  const TextRead read = read_text(layouts, "01,a,b/  02,on 1/01, x/ 02,y/ \n02,z\n");
  BOOST_TEST(read.shown == "o a|b\nl on 1/01, x\nl y\nl z\n");
  BOOST_TEST(read.lines == (std::vector<std::uint64_t>{1, 1, 1, 2}));
  BOOST_TEST(contains(write_text(layouts, {{1, {"x/ 02,y"}}}).bad.at(0).reason, "two records"));
}

BOOST_AUTO_TEST_CASE(continuation_lines_add_fields_or_lines_of_text) {
  const auto layouts = orders("{record: O, columns: [a, {name: b, holds: field-counts}]}",
                              "{record: L, columns: [_, {name: c, holds: rest}]}", "{continuation: 88, terminator: /}");
  check_both_ways(layouts, "O/\n88,1/\nL,,x,y/\n88,z/\nO,2/\n", "o 1|1 1\nl ~|x,y\nz\no 2|~\n");
}

BOOST_AUTO_TEST_CASE(field_counts_bring_ragged_lines_back_and_cost_no_value) {
  const auto layouts =
      orders("{record: O, columns: [a, {name: b, holds: field-counts}]}", "{record: L}", "{ragged: true}");
  check_both_ways(layouts, "O\nO,1,,\nO,2\n", "o ~|1\no 1|4\no 2|~\n");
  BOOST_TEST(write_text(layouts, {{0, {"", std::nullopt}}}).text == "O,\n");
  BOOST_TEST(write_text(layouts, {{0, {"new", "1"}}}).text == "O,new\n");
  BOOST_TEST(write_text(layouts, {{0, {"new", "many"}}}).bad.at(0).column == "b");
}

BOOST_AUTO_TEST_CASE(a_conditional_field_is_there_only_with_its_value) {
  const auto layouts = orders("{record: O, columns: [a, {name: b, when: {a: [V, W]}}]}", "{record: L}");
  check_both_ways(layouts, "O,V,1\nO,S\n", "o V|1\no S|~\n");
  BOOST_TEST(write_text(layouts, {{0, {"S", "1"}}}).bad.at(0).reason == "a line with a \"S\" has no field for \"1\"");
}

BOOST_AUTO_TEST_CASE(repeated_fields_are_child_rows) {
  check_both_ways(orders("{record: O}", "{repeat: {after: a}}"), "O,1,x,,z,2\nO,3,4\n",
                  "o 1|2\nl x\nl ~\nl z\no 3|4\n");
  check_both_ways(orders("{record: O}", "{repeat: {after: a, counted: true}}"), "O,1,2,x,y,b\nO,3,0,4\n",
                  "o 1|b\nl x\nl y\no 3|4\n");
  check_both_ways(orders("{record: O, columns: [{name: a, width: 1}, {name: b, width: 1}]}",
                         "{repeat: {after: a}, columns: [{name: c, width: 2}]}"),
                  "O1x yy2\n", "o 1|2\nl x\nl yy\n");
}

BOOST_AUTO_TEST_CASE(repeated_fields_end_where_until_says_even_in_ragged_lines) {
  const auto layouts = orders("{record: O}", "{repeat: {after: a, until: Q}}", "{ragged: true}");
  BOOST_TEST(read_text(layouts, "O,1,x,y,Q7,,,\n").shown == "o 1|Q7\nl x\nl y\n");
  check_both_ways(layouts, "O,1,\"Q2\",Q\n", "o 1|Q\nl Q2\n");
  BOOST_TEST(read_text(layouts, "O,1,x, Q\n").bad.at(0).reason == "no field ends the run of l");
  BOOST_TEST(write_text(layouts, {{0, {"1", "R"}}}).bad.at(0).reason == "\"R\" would read back as more l");
}

BOOST_AUTO_TEST_CASE(a_wrong_number_of_repeats_makes_the_line_bad) {
  BOOST_TEST(read_text(orders("{record: O}", "{repeat: {}, occurs: 2..3}"), "O,1,2,x\n").bad.at(0).reason ==
             "expected at least 2 rows of l, found 1");
  BOOST_TEST(!read_text(orders("{record: O}", "{repeat: {counted: true}}"), "O,1,2,99999999999,x\n").bad.empty());
}

BOOST_AUTO_TEST_CASE(a_repeated_row_needs_a_place_in_its_parents_line) {
  const auto layouts = orders("{record: O}", "{repeat: {when: {a: D}}}");
  check_both_ways(layouts, "O,D,2,x\nO,S,2\n", "o D|2\nl x\no S|2\n");
  BOOST_TEST(error_of([&] { return write_text(layouts, {{0, {"S", "2"}}, {1, {"x"}}}); }).place().line == 2);
}

BOOST_AUTO_TEST_CASE(one_record_too_many_is_bad_and_one_too_few_ends_the_run) {
  const auto layouts = orders("{record: O}", "{record: L, occurs: 1}");
  BOOST_TEST(read_text(layouts, "O,1,2\nL,x\nL,y\n").bad.at(0).reason ==
             "expected 1 row of l, found 2 in one row of o");
  for (const char* text : {"O,1,2\nL,x\nO,3,4\n", "O,1,2\nL,x\nO,3,4\nO,5,6\nL,y\n"}) {
    const Error error = error_of([&] { return read_text(layouts, text); });
    BOOST_TEST(error.place().line == 3);
    BOOST_TEST(error.cause() == "o: expected 1 row of l, found 0 (record L)");
  }
}

BOOST_AUTO_TEST_CASE(occurs_binds_the_writer_too) {
  const auto layouts = orders("{record: O}", "{record: L, occurs: 1}");
  BOOST_CHECK_THROW(std::ignore = write_text(layouts, {{0, {"1", "2"}}}), Error);
  BOOST_CHECK_THROW(std::ignore = write_text(layouts, {{0, {"1", "2"}}, {1, {"x"}}, {1, {"y"}}}), Error);
}

BOOST_AUTO_TEST_CASE(a_shared_code_means_the_table_of_the_nearest_parent) {
  const auto layouts = text_layouts(R"(
tree:
  d/a: {$loop: a, x: {$loop: x, $column: v}}
  d/b: {$loop: b, y: {$loop: y, $column: w}}
tables: {a: {record: A}, b: {record: B}, x: {record: 1}, y: {record: 1}})");
  check_both_ways(layouts, "B\n1,p\n1,q\nA\n1,r\n", "b \ny p\ny q\na \nx r\n");
}

BOOST_AUTO_TEST_CASE(after_the_last_record_only_what_is_no_record_is_passed_over) {
  const auto layouts = orders("{record: O}", "{record: L, last: true}");
  BOOST_TEST(read_text(layouts, "O,1,2\nL,x\nsignature\n").notes.at(0) ==
             "in.txt: passed over 1 line after the last record");
  BOOST_TEST(read_text(layouts, "O,1,2\nL,x\nO,3,4\n").bad.at(0).place.line == 3);
}

BOOST_AUTO_TEST_CASE(lines_with_no_code_are_written_but_not_read) {
  const auto layouts = orders("{record: {}}", "{record: {}, text: {delimiter: ;, quoting: always}}");
  BOOST_TEST(write_text(layouts, {{0, {"1", "2"}}, {1, {"x"}}}).text == "1,2\n\"x\"\n");
  BOOST_TEST((error_of([&] { return read_text(layouts, "1,2\n"); }).code() == ErrorCode::mapping));
}

BOOST_AUTO_TEST_CASE(a_record_type_with_a_file_to_itself_is_plain_csv) {
  std::string text;
  std::vector<std::unique_ptr<ByteSink>> streams;
  streams.push_back(std::make_unique<StringSink>(text));
  const auto layouts =
      orders("{record: O, columns: [{name: a, width: 1}, {name: b, width: 1}]}", "{record: L, columns: []}");
  text_tables_sink({layouts[0]}, std::move(streams))->commit();
  BOOST_TEST(text == "a,b\n");
}

BOOST_AUTO_TEST_CASE(settings_that_contradict_each_other_are_mapping_errors) {
  const auto cause_of = [](const std::string& order, const std::string& line, const std::string& text = "{}") {
    return error_of([&] { return orders(order, line, text); }).cause();
  };
  BOOST_TEST(contains(cause_of("{record: O}", "{record: O}"), "same record code"));
  BOOST_TEST(contains(cause_of("{record: O}", "{}"), "no record code"));
  BOOST_TEST(contains(cause_of("{record: {0: O}}", "{record: L}"), "positions from 1"));
  BOOST_TEST(contains(cause_of("{record: O}", "{record: L, occurs: 2..1}"), "a range"));
  BOOST_TEST(contains(cause_of("{repeat: {}}", "{record: L}"), "needs a parent"));
  BOOST_TEST(contains(cause_of("{record: O}", "{record: L, text: {encoding: UTF-16}}"), "whole multi-record file"));
  BOOST_TEST(
      contains(cause_of("{record: O, columns: [{name: a, holds: rest}, b]}", "{record: L}"), "follows the rest"));
  BOOST_TEST(
      contains(cause_of("{record: O, columns: [{name: a, when: {b: x}}, b]}", "{record: L}"), "no column before"));
  BOOST_TEST(contains(cause_of("{record: O, columns: [{name: a, width: 1}, b]}", "{record: L}"), "has no width"));
  BOOST_TEST(contains(cause_of("{record: O}", "{record: L}", "{record-length: 9}"), "need a width"));
  BOOST_TEST(contains(cause_of("{record: O}", "{record: L}", "{null-text: 'a,b'}"), "null-text cannot"));
  BOOST_TEST(contains(cause_of("{record: O}", "{record: L}", "{delimiter: '\"'}"), "delimiter cannot"));
}

BOOST_AUTO_TEST_CASE(free_text_runs_to_the_end_of_the_line_and_has_no_terminator) {
  const auto layouts = orders("{record: O, columns: [a, {name: b, holds: free-text}]}",
                              "{repeat: {after: a, when: {a: D}, counted: true}}", "{continuation: 88, terminator: /}");
  check_both_ways(layouts, "O,1,x/ O,2/\n88,/y/\nO,D,2,p,q,z/\nO,3,/\nO,4,/\n88,w\n",
                  "o 1|x/ O,2/\n/y/\no D|z/\nl p\nl q\no 3|~\no 4|\nw\n");
  BOOST_TEST(read_text(layouts, "O,1,/ O,2,x\n").shown == "o 1|~\no 2|x\n");
  BOOST_TEST(write_text(layouts, {{0, {"1", "/x"}}}).bad.at(0).column == "b");
}

BOOST_AUTO_TEST_CASE(further_signs_tell_records_apart_and_stay_in_their_columns) {
  const auto layouts = orders("{record: X, has-any: {2: A, 3: B}, has-none: {3: N}}", "{record: X}");
  check_both_ways(layouts, "X,A,1\nX,c\nX,2,B\n", "o A|1\nl c\no 2|B\n");
  BOOST_TEST(contains(write_text(layouts, {{0, {"A", "N"}}}).bad.at(0).reason, "as a row of l"));
  BOOST_TEST(contains(write_text(layouts, {{1, {"A"}}}).bad.at(0).reason, "as a row of o"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
