#include <boost/test/unit_test.hpp>

#include "tests/io/text/text_support.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(text_sinks)

using Cells = std::vector<std::optional<std::string>>;

std::string text_of(const Cells& cells, const std::string& more = {}) {
  const TextWritten written = write_text(text_table("a, b", more), {{0, cells}});
  return written.bad.empty() ? written.text : written.bad[0].column + ": " + written.bad[0].reason;
}

BOOST_AUTO_TEST_CASE(a_field_is_quoted_only_if_it_must_be) {
  BOOST_TEST(text_of({" x;y ", std::nullopt}) == "a,b\n x;y ,\n");
  BOOST_TEST(text_of({"", "x,y"}) == "a,b\n\"\",\"x,y\"\n");
  BOOST_TEST(text_of({"5\"", "x\ry"}) == "a,b\n\"5\"\"\",\"x\ry\"\n");
}

BOOST_AUTO_TEST_CASE(a_table_with_no_rows_has_its_header) {
  BOOST_TEST(write_text(text_table("a, b"), {}).text == "a,b\n");
}

BOOST_AUTO_TEST_CASE(a_lone_null_is_two_quotes) {
  for (const char* more : {"", "text: {comment: '#'}"}) {
    BOOST_TEST(write_text(text_table("a", more), {{0, {std::nullopt}}}).text == "a\n\"\"\n");
  }
}

BOOST_AUTO_TEST_CASE(the_dialect_sets_delimiter_quote_line_end_and_header) {
  BOOST_TEST(text_of({"x;y", "it's"}, R"(text: {delimiter: ";", quote: "'", newline: "\r\n", header: false})") ==
             "'x;y';'it''s'\r\n");
  BOOST_TEST(text_of({"1", "2"}, "text: {byte-order-mark: true}") ==
             "\xEF\xBB\xBF"
             "a,b\n1,2\n");
}

BOOST_AUTO_TEST_CASE(what_would_read_as_null_a_comment_or_a_delimiter_is_quoted) {
  BOOST_TEST(text_of({"NULL", std::nullopt}, "text: {null-text: NULL}") == "a,b\n\"NULL\",NULL\n");
  BOOST_TEST(text_of({"#1", "#2"}, "text: {comment: '#'}") == "a,b\n\"#1\",#2\n");
  BOOST_TEST(text_of({"x|", "|y"}, "text: {delimiter: '||'}") == "a||b\n\"x|\"|||y\n");
  BOOST_TEST(text_of({"\uFEFFx", "y"}, "text: {header: false}") == "\"\uFEFFx\",y\n");
}

BOOST_AUTO_TEST_CASE(without_quotes_a_value_that_needs_them_is_a_bad_row) {
  BOOST_TEST(text_of({"5\"", std::nullopt}, "text: {quote: none}") == "a,b\n5\",\n");
  BOOST_TEST(contains(text_of({"1", "x,y"}, "text: {quote: none}"), "b: \"x,y\" holds the delimiter"));
  BOOST_TEST(contains(text_of({"", "x"}, "text: {quote: none}"), "a: \"\" would read back as null"));
  BOOST_TEST(text_of({"", std::nullopt}, "text: {quote: none, null-text: '\\N'}") == "a,b\n,\\N\n");
}

BOOST_AUTO_TEST_CASE(quoting_may_be_always_or_never) {
  BOOST_TEST(text_of({"1", std::nullopt}, "text: {quoting: always}") == "\"a\",\"b\"\n\"1\",\"\"\n");
  BOOST_TEST(text_of({"x,\"\n", ""}, "text: {quoting: never}") == "a,b\nx,\"\n,\n");
  BOOST_TEST(write_text(text_table("a", "text: {quoting: never}"), {{0, {std::nullopt}}}).text == "a\n\n");
}

BOOST_AUTO_TEST_CASE(numbers_and_dates_take_the_stated_spelling) {
  const auto layouts = text_table("n decimal, d date", "text: {decimal: ',', thousands: ., date-format: dd/MM/yyyy}");
  BOOST_TEST(write_text(layouts, {{0, {"1200.50", "2027-01-04"}}}).text == "n,d\n\"1.200,50\",04/01/2027\n");
}

BOOST_AUTO_TEST_CASE(a_character_that_the_encoding_lacks_is_a_bad_row) {
  BOOST_TEST(text_of({"é", "x"}, "text: {encoding: ISO-8859-1}") == "a,b\n\xE9,x\n");
  BOOST_TEST(text_of({"é", "5 €"}, "text: {encoding: ISO-8859-1}") == "b: ISO-8859-1 has no \"€\", in \"5 €\"");
}

BOOST_AUTO_TEST_CASE(a_row_of_plain_strings_is_one_line_of_csv) {
  std::string out = "x\n";
  append_csv_row(out, std::vector<std::string_view>{"", "a,b", "say \"hi\""});
  BOOST_TEST(out == "x\n,\"a,b\",\"say \"\"hi\"\"\"\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
