#include "io/json/json_lines.hpp"

#include <boost/test/unit_test.hpp>

#include <random>

#include "io/json/encoder.hpp"
#include "io/tables/open.hpp"
#include "tests/io/tables/table_support.hpp"
#include "tests/io/text/text_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(json_lines)

TableRead read_json(std::string_view columns, std::string_view text, const Limits& limits = {}) {
  return read_all(*json_lines_source(std::make_unique<MemorySource>(text), "in", text_table(columns).at(0), limits));
}

BOOST_FIXTURE_TEST_CASE(numbers_and_booleans_are_bare_and_the_rest_is_a_string, Scratch) {
  write("m.yaml", "tree: {d/r: {$loop: r, '@n': n decimal, '@f': f double, '@b': b boolean, '@x': x}}");
  write("in.xml", R"(<d><r n="1.50" f="-INF" b="1" x="7&#10;\"/><r f="1e3"/></d>)");
  BOOST_TEST(
      output_of(*this, "xmlmap flatten in.xml -m m.yaml --format jsonl") ==
      "{\"n\":1.50,\"f\":\"-INF\",\"b\":true,\"x\":\"7\\n\\\\\"}\n{\"n\":null,\"f\":1e3,\"b\":null,\"x\":null}\n");
}

BOOST_FIXTURE_TEST_CASE(awkward_values_come_back_through_a_pipe, Scratch) {
  write("m.yaml", every_type_mapping);
  write("in.xml", awkward_document);
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml -m m.yaml --format jsonl | xmlmap build - -m m.yaml") ==
             awkward_document);
}

BOOST_AUTO_TEST_CASE(any_text_reads_back_as_it_was_written) {
  std::mt19937 random(7);
  const std::vector<std::string> pieces = {"a", "\"", "\\", "\n", "\x01", "\x1F", " ", "é", "😀", "0123456789abcdef"};
  Arena arena;
  ByteBuffer lines;
  std::string expected;
  for (int row = 0; row < 3'000; ++row) {
    std::string text;
    for (std::size_t count = random() % 30; count > 0; --count) text += pieces[random() % pieces.size()];
    lines.append("{\"a\":");
    append_json_string(arena.copy(text), lines);
    lines.append("}\n");
    expected += text + '\n';
  }
  BOOST_TEST((read_json("a", lines.view()).shown == expected));
}

BOOST_AUTO_TEST_CASE(keys_come_in_any_order_and_case_and_an_absent_one_is_null) {
  const TableRead read = read_json("id, unit_price, note", R"({"ID": 1, "Unit Price" : "x" , "tags": [{"id": 9}]}
{"Unit Price": null, "\u0049D": true}
{}
{"ID": "\u00e9", "Unit Price": ""})");
  BOOST_TEST(read.shown == "1|x|~\ntrue|~|~\n~|~|~\né||~\n");
  BOOST_TEST(read.notes == "in: passed over the keys tags\nin: no line has note\n");
}

BOOST_AUTO_TEST_CASE(a_key_may_first_appear_late) {
  std::string text;
  for (int row = 0; row < 200; ++row) text += "{\"a\":1}\n";
  BOOST_TEST(read_json("a, b", text + R"({"B":2})").shown.ends_with("1|~\n~|2\n"));
}

BOOST_AUTO_TEST_CASE(a_misspelt_key_is_not_taken_for_an_absent_one) {
  BOOST_TEST(contains(error_of([] { return read_json("id, amount", R"({"id":1,"amuont":2})"); }).hint(), "amuont"));
}

BOOST_AUTO_TEST_CASE(numbers_keep_every_digit_whatever_their_spelling) {
  BOOST_TEST(read_json("n decimal, i integer", R"({"n":12345678901234567890.10,"i":5.000}
{"n":1.5e-7,"i":1E3}
{"n":"2.50","i":"7"})")
                 .shown == "12345678901234567890.10|5\n0.00000015|1000\n2.50|7\n");
}

BOOST_AUTO_TEST_CASE(a_byte_order_mark_line_ends_and_blank_lines_change_nothing) {
  BOOST_TEST(read_json("a", "\xEF\xBB\xBF{\"a\":1}\r\n\r\n \n {\"a\":2} ").shown == "1\n2\n");
  BOOST_TEST(read_json("a", std::string("\xFF\xFE{\0\"\0a\0\"\0:\0\61\0}\0", 16)).shown == "1\n");
  BOOST_TEST(read_json("a", "").shown == "");
}

BOOST_AUTO_TEST_CASE(a_bad_line_is_a_bad_row_and_the_others_are_read) {
  for (const std::string line :
       {R"({"a":1)", R"({"a":1}{"a":2})", R"({"a":1},{"a":2})", R"({"a":1},)", "[1]", R"({"a":tru})", R"({"a":})",
        R"({"a":[1]})", R"({"a":1,"a":2})", R"({"a":"x)", R"({"a":"\q"})", "{\"a\":\"\xFF\"}", R"({"a":1,})",
        R"({"a" 1})", R"({"a":"x" "y"})", R"({"z":[})", "}", "{"}) {
    const TableRead read = read_json("a", "{\"a\":0}\n\n" + line + "\n{\"a\":9}\n");
    BOOST_TEST(read.shown == "0\n9\n", line << " gave " << read.shown);
    BOOST_TEST(read.flaws.starts_with("3: "), line);
  }
  BOOST_TEST(read_json("a integer", R"({"a":1.5})").flaws == "1: a: expected an integer, found \"1.5\"\n");
}

BOOST_AUTO_TEST_CASE(an_object_must_not_span_lines) {
  const TableRead read = read_json("a", "{\"a\":0}\n{\"a\":\n1}\n");
  BOOST_TEST(read.shown == "0\n");
  BOOST_TEST(std::ranges::count(read.flaws, '\n') == 2);
}

BOOST_AUTO_TEST_CASE(an_array_is_refused_with_the_way_to_convert_it) {
  BOOST_TEST(contains(error_of([] { return read_json("a", "[\n {\n  \"a\": 1\n }\n]\n"); }).hint(), "jq -c"));
}

BOOST_AUTO_TEST_CASE(a_line_may_be_as_long_as_the_limit) {
  const std::string line = R"({"a":")" + std::string(300'000, 'x') + "\"}";
  BOOST_TEST(read_json("a", "{}\n" + line + "\n{}", {.value_bytes = line.size()}).shown.size() == 300'005);
  const Error error = error_of([&] { return read_json("a", "{}\n" + line + "\n", {.value_bytes = line.size() - 1}); });
  BOOST_TEST((error.code() == ErrorCode::limit));
  BOOST_TEST(error.place().line == 2);
}

BOOST_FIXTURE_TEST_CASE(a_lookup_gets_every_key, Scratch) {
  const std::vector<std::string> wanted = {"code"};
  const FoundTable found = open_table_file(write("p.jsonl", R"({"Code":"a","price":1.50})"), {}, wanted, {});
  BOOST_TEST(found.layout.columns.at(0).name == "code");
  BOOST_TEST(read_all(*found.source).shown == "a|1.50\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
