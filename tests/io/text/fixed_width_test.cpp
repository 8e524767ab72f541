#include <boost/test/unit_test.hpp>

#include "tests/io/text/text_support.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(fixed_width)

std::vector<TableLayout> with_widths(std::string_view columns, const std::string& listed,
                                     const std::string& text = "{}") {
  return text_table(columns, "tables: {r: {columns: [" + listed + "]}}\ntext: " + text);
}

std::vector<TableLayout> two_texts(const std::string& text = "{}") {
  return with_widths("a, b", "{name: a, width: 4}, {name: b, width: 2, align: right}", text);
}

std::vector<TableLayout> amounts() {
  return with_widths("n decimal", "{name: n, width: 6, pad: 0, implied-decimals: 2}");
}

BOOST_AUTO_TEST_CASE(padding_is_stripped_from_its_side_and_short_lines_are_padded) {
  BOOST_TEST(read_text(two_texts(), " é   x\nab\n     y  \n").shown == " é|x\nab|~\n~|y\n");
  BOOST_TEST(rewrite_text(two_texts(), " é   x\nab\n") == " é   x\nab    \n");
}

BOOST_AUTO_TEST_CASE(a_line_longer_than_its_columns_is_bad) {
  BOOST_TEST(read_text(two_texts(), "abcdefg\n").bad.at(0).reason == "the line is 7 wide, and its columns end at 6");
}

BOOST_AUTO_TEST_CASE(a_value_wider_than_its_field_or_with_a_line_break_is_bad) {
  const TextWritten written = write_text(two_texts(), {{0, {"éééé", "x"}}, {0, {"abcde", "x"}}, {0, {"a\nb", "x"}}});
  BOOST_TEST(written.text == "éééé x\n");
  BOOST_TEST(written.bad.at(0).reason == "\"abcde\" is 5 wide, and its field 4");
  BOOST_TEST(contains(written.bad.at(1).reason, "line break"));
}

BOOST_AUTO_TEST_CASE(implied_decimals_and_signs_go_both_ways) {
  const std::string text = "001050\n-00005\n000000\n123456\n";
  BOOST_TEST(read_text(amounts(), text).shown == "10.50\n-0.05\n0.00\n1234.56\n");
  BOOST_TEST(rewrite_text(amounts(), text) == text);
  BOOST_TEST(write_text(amounts(), {{0, {"7"}}, {0, {"1.500"}}}).text == "000700\n000150\n");
}

BOOST_AUTO_TEST_CASE(implied_decimals_lose_no_digit_and_take_no_mark) {
  BOOST_TEST(write_text(amounts(), {{0, {"1.505"}}}).bad.at(0).reason == "1.505 has more than 2 decimals");
  BOOST_TEST(contains(read_text(amounts(), "010.50\n").bad.at(0).hint, "implied-decimals"));
}

BOOST_AUTO_TEST_CASE(a_date_keeps_its_zeros_and_one_of_only_zeros_is_null) {
  const auto layouts = with_widths("a, d date", "{name: a, width: 1}, {name: d, width: 6, pad: 0, format: ddMMyy}");
  BOOST_TEST(read_text(layouts, "x010220\ny000000\n").shown == "x|2020-02-01\ny|~\n");
  BOOST_TEST(rewrite_text(layouts, "x010220\ny000000\n") == "x010220\ny000000\n");
}

BOOST_AUTO_TEST_CASE(widths_in_bytes_are_those_of_the_encoding) {
  BOOST_TEST(read_text(two_texts("{width-unit: bytes}"), "éé x\n").shown == "éé|x\n");
  BOOST_TEST(
      contains(read_text(two_texts("{width-unit: bytes}"), "abcéx\n").bad.at(0).reason, "middle of a character"));
  const auto japanese = two_texts("{width-unit: bytes, encoding: SHIFT_JIS}");
  BOOST_TEST(read_text(japanese, "\x93\xFA\xB1  x\n").shown == "日ｱ|x\n");
  BOOST_TEST(rewrite_text(japanese, "\x93\xFA\xB1  x\n") == "\x93\xFA\xB1  x\n");
}

BOOST_AUTO_TEST_CASE(a_record_length_stands_for_line_ends) {
  const auto layouts = two_texts("{record-length: 7}");
  BOOST_TEST(read_text(layouts, "é    x ab  cd \n").shown == "é|x\nab|cd\n");
  BOOST_TEST(rewrite_text(layouts, "é    x \r\nab  cd \r\n") == "é    x ab  cd ");
  const BadRow cut = read_text(layouts, "a    x ab").bad.at(0);
  BOOST_TEST(cut.reason == "the record is 2 wide, not 7");
  BOOST_TEST(cut.place.line == 2);
}

BOOST_AUTO_TEST_CASE(null_text_stands_for_null_and_for_no_value) {
  const auto layouts = two_texts("{null-text: NA}");
  BOOST_TEST(read_text(layouts, "x   NA\n").shown == "x|~\n");
  BOOST_TEST(rewrite_text(layouts, "x   NA\n") == "x   NA\n");
  BOOST_TEST(write_text(layouts, {{0, {"x", "NA"}}}).bad.at(0).column == "b");
}

BOOST_AUTO_TEST_CASE(pad_none_keeps_the_blanks_that_a_line_has) {
  const auto layouts = with_widths("a, b", "{name: a, width: 3, pad: none}, {name: b, width: 2}", "{nulls: false}");
  BOOST_TEST(read_text(layouts, "x  y \nx \n").shown == "x  |y\nx |\n");
}

BOOST_AUTO_TEST_CASE(a_header_is_there_only_if_stated) {
  const auto layouts = with_widths("amount integer", "{name: amount, width: 4, pad: 0}", "{header: true}");
  BOOST_TEST(rewrite_text(layouts, "AMT\n0012\n") == "amou\n0012\n");
}

BOOST_AUTO_TEST_CASE(a_line_that_ends_within_a_number_is_bad) {
  const auto table =
      text_table("a, n integer, m integer",
                 "tables: {r: {columns: [{name: a, width: 2}, {name: n, width: 4, pad: 0}, {name: m, width: 4}]}}");
  const TextRead read = read_text(table, "a\nb 0012\nc 001\nd 0012 34\ne 001234\n");
  BOOST_TEST_REQUIRE(read.bad.size() == 2);
  BOOST_TEST(read.bad[0].place.text() + read.bad[0].column == "in.txt:3n");
  BOOST_TEST(read.bad[1].place.text() + read.bad[1].column == "in.txt:4m");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
