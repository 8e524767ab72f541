#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "mapper/flatten.hpp"
#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(load_sizer)
using namespace xmlmap;

struct BatchCounter final : TableSink {
  explicit BatchCounter(std::vector<std::size_t>& counts) : rows(counts) {}
  void write(RowBatch& batch) override { rows.push_back(batch.tables[0].size()); }
  void commit() override {}

  std::vector<std::size_t>& rows;
};

/// The most rows in one batch, for a table of 2,000 columns.
std::size_t largest_batch(const std::string& row, int count) {
  std::string yaml = "tree:\n  d/r:\n    $loop: r\n";
  for (int column = 0; column < 2000; ++column) yaml += fmt::format("    c{0}: c{0}\n", column);
  std::string document = "<d>";
  while (count-- > 0) document += row;
  const test::Scratch scratch;
  const std::string file = scratch.write("in.xml", document + "</d>");
  std::vector<std::size_t> rows;
  const auto open = [&](const std::vector<TableLayout>& /*layouts*/) { return std::make_unique<BatchCounter>(rows); };
  flatten(parse_mapping(yaml), {&file, 1}, FlattenTarget{Medium::files, open});
  return std::ranges::max(rows);
}

BOOST_AUTO_TEST_CASE(short_rows_of_a_wide_table_come_in_small_batches) {
  BOOST_TEST(largest_batch("<r/>", 4000) < 1000U);
}

BOOST_AUTO_TEST_CASE(long_rows_of_a_wide_table_still_come_in_whole_pieces) {
  BOOST_TEST(largest_batch("<r><c1>" + std::string(1000, 'x') + "</c1></r>", 4000) > 200U);
}

BOOST_AUTO_TEST_SUITE_END()
