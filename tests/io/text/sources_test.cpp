#include <boost/test/unit_test.hpp>

#include "tests/io/text/text_support.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(text_sources)

std::string rows_of(std::string_view text, const std::string& more = {}) {
  const TextRead read = read_text(text_table("a, b", more), text);
  return read.bad.empty() ? read.shown : read.bad[0].place.text() + ": " + read.bad[0].reason;
}

Error refusal_of(std::string_view text, const TextOptions& options = {}) {
  return error_of([&] { return read_text(text_table("a, b"), text, options); });
}

BOOST_AUTO_TEST_CASE(nothing_is_null_and_two_quotes_are_the_empty_string) {
  BOOST_TEST(rows_of("a,b\n,\"\"\n") == "~|\n");
}

BOOST_AUTO_TEST_CASE(two_quotes_are_null_in_a_file_that_quotes_every_field) {
  const std::string text = "\"a\",\"b\"\n\"1\",\"\"\n\"\",\"\"\n\"\"\"\",\"\"\n";
  BOOST_TEST(rows_of(text) == "1|~\n\"|~\n");
  BOOST_TEST(contains(read_text(text_table("a, b"), text).notes.at(0), "every field is quoted"));
  BOOST_TEST(rows_of(text, "text: {null-text: ''}") == "1|\n|\n\"|\n");
  BOOST_TEST(rows_of("\"a\",\"b\"\n\"1\",\"\"\n\"2\",\n") == "1|\n2|~\n");
}

BOOST_AUTO_TEST_CASE(quotes_hold_delimiters_line_breaks_and_doubled_quotes) {
  BOOST_TEST(rows_of("a,b\n\"x,\r\ny\",\"say \"\"hi\"\"\"") == "x,\r\ny|say \"hi\"\n");
}

BOOST_AUTO_TEST_CASE(a_quote_inside_a_bare_field_is_text_at_any_block_size) {
  for (std::size_t block = 1; block < 40; ++block) {
    const TextRead read = read_text(text_table("a, b"), "a,b\n5\" pipe,\"x\ny\"\n2,3\"\n4,5\n", {.block_bytes = block});
    BOOST_TEST(read.shown == "5\" pipe|x\ny\n2|3\"\n4|5\n");
  }
}

BOOST_AUTO_TEST_CASE(lines_are_numbered_across_quoted_breaks_and_any_line_end) {
  for (std::size_t block = 1; block < 40; ++block) {
    const TextRead read =
        read_text(text_table("a, b"), "title\r\na,b\r\n\"1\r\n\n\",x\r\n\r\n2,y\r3,z\n4,w", {.block_bytes = block});
    BOOST_TEST(read.lines == (std::vector<std::uint64_t>{3, 7, 8, 9}));
  }
}

BOOST_AUTO_TEST_CASE(the_header_is_found_under_a_title_and_the_summary_says_what_was_passed_over) {
  const TextRead read = read_text(text_table("a, unit_price"),
                                  "\xEF\xBB\xBF\"List;;\r\n;;\r\n Unit Price ;Remark;A\r\n\r\n1;x;2\r\n;;\r\n");
  BOOST_TEST(read.shown == "2|1\n");
  BOOST_TEST(read.notes ==
             (std::vector<std::string>{"in.txt: passed over 2 lines above the header",
                                       "in.txt: passed over the column \"Remark\"", "in.txt: skipped 2 empty rows"}));
}

BOOST_AUTO_TEST_CASE(the_header_may_be_line_100_but_not_101) {
  BOOST_TEST(rows_of(std::string(99, '\n') + "a,b\n1,2\n") == "1|2\n");
  BOOST_TEST(contains(refusal_of("title" + std::string(100, '\n') + "a,b\n1,2\n").hint(), "first 100"));
}

BOOST_AUTO_TEST_CASE(any_usual_delimiter_is_found_unless_one_is_stated) {
  for (const char* text : {"b,a\n1,2\n", "b;a\n1;2\n", "b\ta\n1\t2\n", "b|a\n1|2\n"})
    BOOST_TEST(rows_of(text) == "2|1\n");
  BOOST_TEST(rows_of("a::b\n1:,::2\n", "text: {delimiter: '::'}") == "1:,|2\n");
  BOOST_CHECK_THROW(rows_of("a,b\n1,2\n", "text: {delimiter: ';'}"), Error);
}

BOOST_AUTO_TEST_CASE(spaces_after_delimiters_are_dropped_only_if_the_header_has_them) {
  BOOST_TEST(rows_of("a, b\n1, \"x, y\"\n") == "1|x, y\n");
  BOOST_TEST(rows_of("a,b\n1, x\n") == "1| x\n");
}

BOOST_AUTO_TEST_CASE(a_missing_column_is_named_with_the_heading_that_comes_near) {
  const Error error = error_of([] { return read_text(text_table("id, name"), "\nid,nmae\n1,x\n"); });
  BOOST_TEST(error.place().line == 2);
  BOOST_TEST(contains(error.cause(), "missing column \"name\""));
  BOOST_TEST(contains(error.hint(), "\"nmae\""));
}

BOOST_AUTO_TEST_CASE(a_heading_that_stands_twice_is_refused_unless_one_is_exact) {
  BOOST_TEST(contains(refusal_of("a,b,b\n1,2,3\n").cause(), "more than one heading"));
  BOOST_TEST(rows_of("a,B,b\n1,2,3\n") == "1|3\n");
}

BOOST_AUTO_TEST_CASE(two_columns_cannot_share_a_heading) {
  const auto layouts = text_table("a, b", "tables: {r: {columns: [{name: x y, from: a}, {name: x_y, from: b}]}}");
  BOOST_TEST(read_text(layouts, "x_y,x y\n1,2\n").shown == "2|1\n");
  BOOST_TEST(contains(error_of([&] { return read_text(layouts, "x_y\n1\n"); }).cause(), "missing column \"x y\""));
}

BOOST_AUTO_TEST_CASE(a_column_with_a_default_may_be_missing) {
  const auto layouts = text_layouts("tree: {d/r: {$loop: r, a: a, b: {$column: b, $default: x}}}");
  const auto source = text_table_source(std::make_unique<MemorySource>("a\n1\n"), "in", layouts[0]);
  BOOST_TEST(source->has_column(0, 0));
  BOOST_TEST(!source->has_column(0, 1));
  BOOST_TEST(read_text(layouts, "a\n1\n").shown == "1|~\n");
}

BOOST_AUTO_TEST_CASE(an_empty_file_has_no_header) { BOOST_TEST(refusal_of("").cause() == "found no header"); }

BOOST_AUTO_TEST_CASE(a_row_with_too_many_or_too_few_fields_is_bad_and_keeps_its_place) {
  const TextRead read = read_text(text_table("a, b integer"), "a,b\n1,x,2\n3\n4,5\n");
  BOOST_TEST(read.shown == "1|~\n3|~\n4|5\n");
  BOOST_TEST(read.bad.at(0).reason == "expected 2 fields, found 3");
  BOOST_TEST(read.bad.at(0).data == "1,x,2");
  BOOST_TEST(read.bad.at(1).place.line == 3);
}

BOOST_AUTO_TEST_CASE(ragged_lines_may_end_early_or_go_on_with_empty_fields) {
  BOOST_TEST(rows_of("a,b\n1\n2,3,,\n", "text: {ragged: true}") == "1|~\n2|3\n");
  BOOST_TEST(rows_of("a,b\n2,3,,4\n", "text: {ragged: true}") == "in.txt:2: expected 2 fields, found 4");
}

BOOST_AUTO_TEST_CASE(ragged_any_passes_over_further_values_and_counts_their_lines) {
  const TextRead read = read_text(text_table("a, b", "text: {ragged: any}"), "a,b\n1,2,3\n4,5,\n");
  BOOST_TEST(read.shown == "1|2\n4|5\n");
  BOOST_TEST(read.notes.at(0) == "in.txt: passed over values after the last column in 1 line");
}

BOOST_AUTO_TEST_CASE(without_nulls_an_empty_or_missing_text_is_the_empty_string) {
  const auto layouts = text_table("a, n integer, b", "text: {nulls: false, ragged: true}");
  BOOST_TEST(read_text(layouts, "a,n,b\n,,\n\nx\n").shown == "|~|\nx|~|\n");
}

BOOST_AUTO_TEST_CASE(text_after_a_closing_quote_is_a_bad_row) {
  BOOST_TEST(rows_of("a,b\n\"x\"y,2\n") == "in.txt:2: a field goes on after its closing quote");
  BOOST_TEST(rows_of("a,b\n\"x\" ,2\n") == "x|2\n");
}

BOOST_AUTO_TEST_CASE(an_unclosed_quote_is_located_where_it_opens) {
  const Error error = refusal_of("a,b\n\"1\n\",\"x\n2,y\n");
  BOOST_TEST(error.place().line == 3);
  BOOST_TEST(contains(error.cause(), "never closed"));
}

BOOST_AUTO_TEST_CASE(a_row_may_reach_the_limit_but_not_pass_it) {
  const TextOptions options{.limits = {.value_bytes = 10}};
  for (const std::string end : {"\n", "\r\n"}) {
    BOOST_TEST(read_text(text_table("a, b"), "a,b\n1,34567890" + end + "1,2\n", options).rows.size() == 2);
    BOOST_TEST((refusal_of("a,b\n1,345678901" + end + "1,2\n", options).code() == ErrorCode::limit));
  }
  BOOST_TEST(contains(refusal_of("a,b\n1,\"x\n2,y\n3,z\n4,w\n", options).cause(), "a quote is not closed"));
}

BOOST_AUTO_TEST_CASE(a_row_of_more_than_a_million_fields_is_bad) {
  BOOST_TEST(rows_of("a,b\n" + std::string(1 << 20, ',') + "\n") == "in.txt:2: the row has more than 1048576 fields");
}

BOOST_AUTO_TEST_CASE(comments_are_ignored_with_their_quotes_but_not_inside_quotes) {
  for (std::size_t block = 1; block < 30; ++block) {
    const auto layouts = text_table("a, b", "text: {comment: ['#', '//']}");
    BOOST_TEST(read_text(layouts, "#a,b\na,b\n// x,\"\n1,\"\n#2\"\n", {.block_bytes = block}).shown == "1|\n#2\n");
  }
}

BOOST_AUTO_TEST_CASE(null_text_is_null_unless_it_is_quoted) {
  BOOST_TEST(rows_of("a,b\nNULL,\"NULL\"\n", "text: {null-text: NULL}") == "~|NULL\n");
}

BOOST_AUTO_TEST_CASE(blanks_are_a_value_only_where_one_field_is_the_whole_row) {
  BOOST_TEST(rows_of("a,b\n  \n1,2\n\x1A") == "1|2\n");
  BOOST_TEST(read_text(text_table("a"), "a\n \n\n").shown == " \n");
}

BOOST_AUTO_TEST_CASE(without_a_header_fields_go_by_position) {
  BOOST_TEST(rows_of("1,2\n", "text: {header: false}") == "1|2\n");
  BOOST_TEST(rows_of("1;2\n", "text: {header: false}") == "1|2\n");
  BOOST_TEST(rows_of("1,x,2\n", "text: {header: false}\ntables: {r: {columns: [b, _, a]}}") == "1|~|2\n");
}

BOOST_AUTO_TEST_CASE(spellings_with_one_meaning_are_read) {
  const auto layouts = text_table("n decimal, d date, t datetime, f boolean");
  BOOST_TEST(read_text(layouts, "n;d;t;f\n1,50;4.1.2027;2027/1/4 10:00:00;TRUE\n").shown ==
             "1.50|2027-01-04|2027-01-04T10:00:00|true\n");
}

BOOST_AUTO_TEST_CASE(spellings_with_two_meanings_name_the_setting) {
  const TextRead read = read_text(text_table("n decimal, d date"), "n;d\n1.200;\n;04/01/2027\n");
  BOOST_TEST(contains(read.bad.at(0).hint, "decimal"));
  BOOST_TEST(contains(read.bad.at(1).hint, "format"));
  const auto stated = text_table("n decimal, d date", "text: {decimal: ',', thousands: ., date-format: dd/MM/yyyy}");
  BOOST_TEST(read_text(stated, "n;d\n1.200,5;04/01/2027\n").shown == "1200.5|2027-01-04\n");
}

BOOST_AUTO_TEST_CASE(bytes_outside_the_encoding_are_located) {
  const Error error = refusal_of("a,b\n1,2\n3,M\xFCller\n");
  BOOST_TEST(error.place().line == 3);
  BOOST_TEST(contains(error.hint(), "--encoding"));
  BOOST_TEST(rows_of("a,b\n3,M\xFCller\n", "text: {encoding: windows-1252}") == "3|Müller\n");
}

BOOST_AUTO_TEST_CASE(a_byte_order_mark_says_what_the_encoding_is) {
  const std::string utf16("a\0\t\0b\0\n\0\xE9\0\t\0x\0", 14);
  BOOST_TEST(rows_of("\xFF\xFE" + utf16) == "é|x\n");
  BOOST_TEST(contains(refusal_of(utf16).hint(), "UTF-16"));
  BOOST_TEST(rows_of("\xEF\xBB\xBF"
                     "a,b\né,x\n",
                     "text: {encoding: ISO-8859-1}") == "é|x\n");
}

BOOST_AUTO_TEST_CASE(a_table_of_unknown_columns_has_those_of_its_header) {
  const std::vector<std::string> wanted = {"code"};
  const FoundTable found =
      find_text_table(std::make_unique<MemorySource>("Products\n Title ;CODE\nTea;7\n"), "in", {}, wanted);
  BOOST_TEST(found.layout.columns.at(0).name == "Title");
  BOOST_TEST(found.layout.columns.at(1).name == "code");
  BOOST_TEST(found.layout.text.delimiter.value() == ";");
  RowBatch batch;
  BOOST_REQUIRE(found.source->next(batch));
  BOOST_TEST(batch.tables[0].row(0)[1].text() == "7");
}

BOOST_AUTO_TEST_CASE(the_header_of_a_file_that_was_joined_on_is_a_bad_row) {
  BOOST_TEST(rows_of("b,A\n1,2\nb,A\n3,4\n") == "in.txt:3: this line is the header again");
  BOOST_TEST(rows_of("a,b\n1,2\n\uFEFFa,b\n") == "in.txt:3: this line is the header again");
  BOOST_TEST(rows_of("a,b\na,2\n") == "a|2\n");
  BOOST_TEST(read_text(text_table("a"), "a\na\n").bad.empty());
}

BOOST_AUTO_TEST_CASE(a_misspelt_heading_does_not_give_way_to_the_default) {
  std::vector<TableLayout> layouts = text_table("id, unit_price");
  layouts[0].columns[1].optional = true;
  for (const std::string heading : {"UnitPrice", "unit prise", "unit_pirce", "Unit Prices"}) {
    const Error error = error_of([&] { return read_text(layouts, "id," + heading + "\n1,2\n"); });
    BOOST_TEST(contains(error.hint(), heading + "\" is meant"));
  }
  BOOST_TEST(read_text(layouts, "id,unit_price2,unit_size\n1,2,3\n").shown == "1|~\n");
}

BOOST_AUTO_TEST_CASE(a_word_for_null_in_a_typed_column_names_its_setting) {
  BOOST_TEST(contains(read_text(text_table("a integer"), "a\nNULL\n").bad.at(0).hint, "text.null-text: 'NULL'"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
