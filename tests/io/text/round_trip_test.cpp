#include <boost/test/unit_test.hpp>

#include <random>

#include "io/simd.hpp"
#include "tests/io/text/text_support.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(text_round_trip)

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, std::size_t most) {
  std::string text;
  for (std::size_t count = random() % (most + 1); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

/// Every row has a value, since one with none is skipped on reading.
std::vector<TextRow> random_rows(std::mt19937& random, const std::vector<TableLayout>& layouts, std::size_t count) {
  const std::vector<std::string> pieces = {"x",  "é", "🌲",  " ",  ",", ";", "|",
                                           "\"", "'", "\n", "\r", "#", "N", "0123456789abcdefghijklm"};
  std::vector<TextRow> rows(count);
  for (TextRow& row : rows) {
    row.table = random() % layouts.size();
    row.cells.resize(layouts[row.table].columns.size());
    const std::size_t filled = random() % row.cells.size();
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      if (i == filled || random() % 4 > 0) row.cells[i] = random_text(random, pieces, random() % 8 == 0 ? 20 : 2);
    }
  }
  return rows;
}

void check_at_every_block_size(const std::vector<TableLayout>& layouts, const std::vector<TextRow>& rows) {
  const TextWritten written = write_text(layouts, rows, 3);
  BOOST_REQUIRE(written.bad.empty());
  const std::vector<std::uint64_t> lines = read_text(layouts, written.text).lines;
  for (std::size_t block = 1; block <= written.text.size(); ++block) {
    const TextRead read = read_text(layouts, written.text, {.block_bytes = block});
    BOOST_REQUIRE_MESSAGE(read.rows == rows && read.lines == lines && read.bad.empty(),
                          "block " << block << " of " << written.text);
  }
}

BOOST_AUTO_TEST_CASE(delimited_rows_read_back_at_every_block_size) {
  std::mt19937 random(1);
  for (const std::string text :
       {"{}", "{delimiter: ;, quote: \"'\", newline: \"\\r\\n\"}", "{delimiter: '||', header: false}",
        "{comment: '#', null-text: N, newline: \"\\r\"}", "{encoding: UTF-16}"}) {
    const auto table = text_table("a, b, c", "text: " + text);
    check_at_every_block_size(table, random_rows(random, table, 12));
    const auto records = text_layouts(
        "tree: {d/o: {$loop: o, a: a, b: b, l: {$loop: l, c: c}}}\n"
        "tables: {o: {record: O}, l: {record: L}}\ntext: " +
        text);
    check_at_every_block_size(records, random_rows(random, records, 12));
  }
}

BOOST_AUTO_TEST_CASE(fixed_width_rows_read_back_at_every_block_size) {
  std::mt19937 random(2);
  for (const std::string text : {"{}", "{record-length: 30}", "{record-length: 30, width-unit: bytes}"}) {
    const auto table = text_table("a, n decimal(2)",
                                  "tables: {r: {columns: [{name: a, width: 21}, "
                                  "{name: n, width: 8, pad: 0, implied-decimals: 2}]}}\ntext: " +
                                      text);
    std::vector<TextRow> rows;
    for (int count = 0; count < 10; ++count) {
      const std::string number = std::to_string(static_cast<int>(random() % 2000) - 1000) + ".25";
      rows.push_back({0, {random_text(random, {"x", "é", "🌲", " ", "\""}, 5) + "y", number}});
    }
    check_at_every_block_size(table, rows);
  }
}

BOOST_AUTO_TEST_CASE(any_text_gives_the_same_rows_and_flaws_at_any_block_size) {
  std::mt19937 random(3);
  const auto table = text_table("a, b");
  // A null-text that no field has takes the table off the short way for ordinary rows.
  const auto careful = text_table("a, b", "text: {null-text: '%'}");
  const auto outcome = [](const auto& layouts, const std::string& text, std::size_t block) -> std::string {
    try {
      TextRead read = read_text(layouts, text, {.block_bytes = block});
      for (const BadRow& bad : read.bad) read.shown += bad.place.text() + bad.reason;
      return read.shown;
    } catch (const Error& error) {
      return error.what();
    }
  };
  for (int round = 0; round < 200; ++round) {
    const std::string text =
        "a,b\n" + random_text(random, {"x", "abcdefghi", ",", ",", "\"", ",\"", "\"\n", "\n", "\r"}, 60);
    const std::string whole = outcome(careful, text, 1000);
    for (const std::size_t block : {1, 5, 16, 70, 1000}) BOOST_REQUIRE_EQUAL(outcome(table, text, block), whole);
  }
}

BOOST_AUTO_TEST_CASE(the_vector_encoder_agrees_with_the_row_writer_on_every_instruction_set) {
  std::mt19937 random(4);
  const auto ordinary = text_table("a, b, c");
  const std::vector<TextRow> rows = random_rows(random, ordinary, 400);
  // A comment that no row starts with takes the table off the vector path.
  const std::string expected = write_text(text_table("a, b, c", "text: {comment: '%'}"), rows).text;
  for (std::size_t level = 0; level <= best_simd_level(); ++level) {
    simd_level = level;
    BOOST_TEST(write_text(ordinary, rows).text == expected);
    BOOST_TEST((read_text(ordinary, expected, {.block_bytes = 500}).rows == rows));
  }
}

BOOST_AUTO_TEST_CASE(a_date_is_written_exactly_when_its_pattern_gives_it_back) {
  std::mt19937 random(5);
  const auto one_of = [&](const std::vector<std::string>& texts) { return texts[random() % texts.size()]; };
  std::size_t refused = 0;
  for (const std::string pattern : {"dd/MM/yy HH:mm", "yyyyMd", "yyyy-MM", "yyyyDDD hh:mm:ss a", "yyyyMMddHHmmssXXX"}) {
    const auto table = text_table("a datetime", "tables: {r: {columns: [{name: a, format: '" + pattern + "'}]}}");
    for (int round = 0; round < 60; ++round) {
      const std::string value =
          one_of({"1968", "1969", "2068", "2069"}) + one_of({"-01-01", "-01-11", "-11-01"}) +
          one_of({"T00:00:00", "T00:00:00", "T13:05:00", "T13:05:09", "T13:05:09.125", "T13:05:09Z"});
      const TextWritten written = write_text(table, {{0, {value}}});
      refused += written.bad.size();
      BOOST_TEST(read_text(table, written.text).shown == (written.bad.empty() ? value + '\n' : ""), pattern);
    }
  }
  BOOST_TEST((refused > 100 && refused < 250));
}

BOOST_AUTO_TEST_CASE(a_value_that_would_read_back_as_another_is_a_bad_row) {
  const auto reason = [](std::string_view columns, const std::string& more, const std::string& value) {
    return write_text(text_table(columns, more), {{0, {value}}}).bad.at(0).reason;
  };
  BOOST_TEST(reason("a date", "text: {date-format: dd/MM/yy}", "1955-03-04") ==
             "1955-03-04 would be written as \"04/03/55\", which means 2055-03-04");
  BOOST_TEST(reason("a", "text: {encoding: EUC-JP}", "¥1") == "EUC-JP has no \"¥\", in \"¥1\"");
  BOOST_TEST(reason("a", "tables: {r: {columns: [{name: a, width: 5, pad: 0}]}}", "100") ==
             "the 0 of \"100\" would read back as padding");
}

BOOST_AUTO_TEST_CASE(a_file_with_no_line_ends_keeps_its_last_letter) {
  const auto table = text_table("a",
                                "tables: {r: {columns: [{name: a, width: 1}]}}\n"
                                "text: {encoding: BIG5-HKSCS, record-length: 1}");
  BOOST_TEST(read_text(table, write_text(table, {{0, {"Ê"}}}).text).shown == "Ê\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
