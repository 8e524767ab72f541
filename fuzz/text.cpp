// A text file gives the same rows in blocks of any size. The input's first byte picks the layout.

#include <fmt/core.h>

#include "fuzz/samples.hpp"
#include "io/files/input.hpp"
#include "tests/io/text/text_support.hpp"

namespace xmlmap::fuzz {
namespace {

struct TextExample {
  std::vector<TableLayout> layouts;
  std::string text;
};

std::vector<TextExample> one_table_examples() {
  const auto typed = [](const std::string& more) {
    return test::text_table("a, b integer, c decimal(2), d date, e boolean, f datetime, g double, h time", more);
  };
  const auto fixed = [](const std::string& text) {
    return test::text_table("a, n decimal, d date", "text: " + text + R"(
tables: {r: {columns: [{name: a, width: 3}, {name: _, width: 1}, {name: n, width: 5, pad: 0, implied-decimals: 2},
  {name: d, width: 6, format: ddMMyy}]}})");
  };
  return {
      {typed(""), "a,b,c,d,e,f,g,h\n\"x\"\"\n\",-1,1.50,2027-01-04,true,2027-01-04T09:30:00+01:00,1e3,09:30:00.5\n"},
      {typed("text: {delimiter: ;, decimal: ',', thousands: ., date-format: d MMM yyyy, encoding: windows-1252}"),
       "title\r\nH;G;F;E;D;C;B;A\r\n;1,5;2027/1/4 9:30;TRUE;4 Jan 2027;1.200,5;1.000;\x80\r\n"},
      {test::text_table("a, b"), "\xEF\xBB\xBF\"a\";\"b\";\"c\"\n\"\";\"1\";\"\"\n"},
      {test::text_table("a, b", "text: {header: false, comment: ['#', '--'], null-text: NULL}"),
       "# x\nNULL|\"NULL\"\n"},
      {test::text_table("a, b", "text: {delimiter: '|~', quote: none, ragged: any, nulls: false}"), "a|~b\n1|~2|~3\n4"},
      {test::text_table("a, b", "text: {encoding: Shift_JIS, quote: \"'\"}"), "a,b\n'\x93\x8C',1\n"},
      {fixed("{}"), "é   00150040127\nabc -0150311299\n"},
      {fixed("{header: true, ragged: true, encoding: ISO-8859-1}"), "a   n    d\n\xE9   00150\n"},
      {fixed("{record-length: 15}"), "abc 00150040127abc 00150040127"}};
}

const std::vector<TextExample>& text_examples() {
  static const std::vector<TextExample> examples = [] {
    std::vector<TextExample> all = one_table_examples();
    for (const std::filesystem::path file :
         {"bai2/statement.bai", "cnab240/remessa.rem", "cnab400/remessa.rem", "discs/catalogue.txt",
          "nacha/payroll.ach", "nem12/readings.csv", "sped/efd.txt"}) {
      const std::filesystem::path path = settings().project / "mappings" / file;
      all.push_back({test::text_layouts(read_whole(path.parent_path() += ".yaml")), read_whole(path)});
    }
    return all;
  }();
  return examples;
}

std::string outcome_of(const TextExample& example, std::string_view text, std::size_t block_bytes) {
  std::string outcome;
  const auto refusal = refusal_of([&] {
    const test::TextRead read = test::read_text(example.layouts, text, {.block_bytes = block_bytes});
    outcome = read.shown;
    for (const std::uint64_t line : read.lines) outcome += fmt::format("line {}\n", line);
    for (const BadRow& bad : read.bad) outcome += fmt::format("{}: {}\n", bad.place.text(), bad.reason);
  });
  return refusal ? "refused" : outcome;
}

void compare_blocks(std::string_view input) {
  if (input.empty()) return;
  const TextExample& example = text_examples()[static_cast<unsigned char>(input[0]) % text_examples().size()];
  const std::size_t block_bytes = 1 + std::hash<std::string_view>()(input) % 100;
  expect_same(outcome_of(example, input.substr(1), block_bytes), outcome_of(example, input.substr(1), 1 << 16),
              fmt::format("rows in blocks of {}", block_bytes));
}

Texts text_seeds() {
  Texts seeds;
  for (const TextExample& example : text_examples()) seeds.push_back(static_cast<char>(seeds.size()) + example.text);
  return seeds;
}

const Listed text_target({"text", compare_blocks, text_seeds, "io/text"});

}  // namespace
}  // namespace xmlmap::fuzz
