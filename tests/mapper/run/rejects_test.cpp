#include <boost/test/unit_test.hpp>

#include "tests/support/flattened.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(many_rejects)
using namespace xmlmap;

const char* const numbers = "tree: {d/r: {$loop: r, $column: v integer}}";

std::string bad_rows(int count) {
  std::string rows;
  while (count-- > 0) rows += "<r>x</r>\n";
  return rows;
}

BOOST_AUTO_TEST_CASE(those_that_wait_on_disk_come_back_whole) {
  const std::vector<std::string> documents = {"<d>" + bad_rows(3000) + "<r>1</r></d>"};
  FlattenOptions little = test::with_rejects();
  little.memory = 64 << 10;
  little.piece_bytes = 1000;
  const test::Flattened result = test::flatten_documents(numbers, documents, little);
  BOOST_TEST(result.summary.rejects == 3000U);
  BOOST_TEST(result.rejects == test::flatten_documents(numbers, documents, test::with_rejects()).rejects);
}

BOOST_AUTO_TEST_CASE(far_too_many_end_the_run_before_their_document_does) {
  FlattenOptions options = test::with_rejects();
  options.max_rejects = 10;
  options.piece_bytes = 1000;
  BOOST_TEST(test::flatten_documents(numbers, {"<d>" + bad_rows(1000)}, options).summary.rejects == 1U);
  const Error error = test::error_of([&] {
    test::flatten_documents(numbers, {"<d><r>x</r></d>", "<d>" + bad_rows(110'000)}, options);
  });
  BOOST_TEST(error.place().text() == "2.xml:10");
  BOOST_TEST(test::contains(error.hint(), "--max-rejects 10"));
}

BOOST_AUTO_TEST_SUITE_END()
