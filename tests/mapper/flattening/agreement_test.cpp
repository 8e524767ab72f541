#include <boost/test/unit_test.hpp>

#include "mapper/split.hpp"
#include "model/load/load.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/rounds.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_agreement)
using namespace xmlmap;

const std::vector<std::string> mappings = test::mappings_for_random_documents();

/// Tables and rejects, or the kind of failure and its message. What libxml2 may differ in comes after "details:".
std::string outcome_of(const std::string& mapping, const std::vector<std::string>& documents,
                       const FlattenOptions& options, bool use_libxml2 = false) {
  try {
    const test::Flattened result = test::flatten_documents(mapping, documents, options, use_libxml2);
    std::string counts;
    std::string places;
    for (const Summary::LeftBehind& left : result.summary.left_behind) {
      counts += left.path + ' ' + left.remark + ' ' + std::to_string(left.count) + '\n';
      places += left.first.text() + '\n';
    }
    return result.tables + counts + "\ndetails:\n" + result.rejects + places;
  } catch (const Error& error) {
    BOOST_REQUIRE_MESSAGE(error.code() != ErrorCode::mapping, error.what());
    return "failed with " + std::to_string(static_cast<int>(error.code())) + "\ndetails:\n" + error.what();
  }
}

bool has_failed(const std::string& outcome) { return outcome.starts_with("failed"); }

/// libxml2 has its own words, and counts a tag's line at its end.
std::string without_details(const std::string& outcome) { return outcome.substr(0, outcome.find("\ndetails:\n")); }

/// A malformed document may have a bad row too. Read in pieces, it reports whichever of the two it meets first.
bool are_two_faults(const std::string& outcome, const std::string& expected) {
  const auto failed_with = [](ErrorCode code) { return "failed with " + std::to_string(static_cast<int>(code)); };
  return without_details(expected) == failed_with(ErrorCode::malformed) &&
         without_details(outcome) == failed_with(ErrorCode::bad_row);
}

BOOST_AUTO_TEST_CASE(rows_and_errors_do_not_depend_on_the_parser_the_pieces_the_threads_or_the_memory) {
  std::mt19937 random(2);
  for (const std::string& mapping : mappings) {
    unsigned finished = 0;
    for (unsigned round = 0; round < test::rounds(12); ++round) {
      std::vector<std::string> documents{test::random_document(random, 30), test::random_document(random, 2)};
      if (round % 3 == 0) documents[0] = test::mutated(documents[0], random);
      FlattenOptions options = round % 2 == 0 ? test::with_rejects() : FlattenOptions();
      options.strict = round == 10;
      options.threads = 1;
      const std::string expected = outcome_of(mapping, documents, options);
      finished += !has_failed(expected);
      BOOST_TEST_INFO_SCOPE(mapping << '\n' << documents[0] << '\n' << documents[1]);

      for (const std::size_t threads : {1, 2, 3, 7}) {
        options.threads = threads;
        options.piece_bytes = threads == 1 ? 1 : 30 + random() % 600;
        options.memory = threads == 2 ? 1 : std::size_t{1} << 30;
        const std::string outcome = outcome_of(mapping, documents, options);
        if (!are_two_faults(outcome, expected)) BOOST_REQUIRE_EQUAL(outcome, expected);
      }
      const std::string by_libxml2 = outcome_of(mapping, documents, options, /*use_libxml2=*/true);
      if (!are_two_faults(by_libxml2, expected))
        BOOST_REQUIRE_EQUAL(without_details(by_libxml2), without_details(expected));
    }
    BOOST_TEST(finished >= test::rounds(12) / 3, mapping);
  }
}

BOOST_AUTO_TEST_CASE(only_names_that_the_document_really_has_are_taken_for_near_misses) {
  const std::string mapping = "tree: {d/r: {$loop: r, b: {$loop: b, $column: v}}}";
  const std::string near_miss = "<r><b xmlns='urn:other'/></r>";
  std::string records;
  for (int record = 0; record < 200; ++record) records += "<r/>";
  std::string commented = "<d>" + records + "<!--";
  for (int record = 0; record < 50; ++record) commented += near_miss;
  commented += "-->" + records;
  FlattenOptions options;
  options.threads = 2;
  options.piece_bytes = 100;
  BOOST_TEST(!has_failed(outcome_of(mapping, {commented + "</d>"}, options)));
  BOOST_TEST(has_failed(outcome_of(mapping, {commented + near_miss + records + "</d>"}, options)));
}

BOOST_AUTO_TEST_CASE(the_first_bad_row_is_named_though_a_later_document_has_one_in_an_earlier_line) {
  const std::string outcome = outcome_of("tree: {d/r: {$loop: r, $column: n integer}}",
                                         {"<d>\n\n<r>one</r></d>", "<d><r>two</r></d>"}, FlattenOptions());
  BOOST_TEST(outcome.find("1.xml:3:") != std::string::npos, outcome);
}

BOOST_AUTO_TEST_CASE(the_parts_of_a_file_give_the_rows_of_the_whole) {
  std::mt19937 random(3);
  const test::Scratch scratch;
  std::size_t compared_parts = 0;
  for (const std::string& yaml : mappings) {
    const Mapping mapping = parse_mapping(yaml);
    for (unsigned round = 0; round < test::rounds(6); ++round) {
      const std::string document = (round == 0 ? "\uFEFF" : "") + test::random_document(random, 12);
      const std::string path = scratch.write("in.xml", document);
      BOOST_TEST_INFO_SCOPE(yaml << '\n' << document);
      FlattenOptions options;
      options.piece_bytes = 1 + random() % 200;
      options.first_row_number = 100;
      test::CsvTables whole;
      test::CsvTables joined;
      const auto read_whole = [&] { flatten(mapping, std::span(&path, 1), whole.target(), options); };
      const auto read_parts = [&] {
        for (const FilePart& part : split_file(mapping, path, 300, options)) {
          flatten(mapping, part, joined.target(), options);
          ++compared_parts;
        }
      };
      try {
        read_whole();
      } catch (const Error& error) {
        // Splitting finds the faults of the rows that span parts, so of several bad rows another may come first.
        BOOST_REQUIRE(test::error_of(read_parts).code() == error.code());
        continue;
      }
      read_parts();
      BOOST_REQUIRE_EQUAL(joined.text(), whole.text());
    }
  }
  BOOST_TEST(compared_parts > 50 * std::size_t{test::rounds(6)});
}

BOOST_AUTO_TEST_CASE(a_part_with_a_cut_or_changed_context_is_refused) {
  const test::Scratch scratch;
  std::string document = "<d>";
  for (int row = 0; row < 50; ++row) document += "<r><a>1</a></r>";
  const Mapping mapping = parse_mapping("tree: {d: {r: {$loop: rows, a: a}}}");
  FlattenOptions options;
  options.piece_bytes = 100;
  const FilePart part = split_file(mapping, scratch.write("in.xml", document + "</d>"), 200, options).at(1);
  for (std::size_t at = 1; at < part.context.size(); ++at) {
    FilePart cut = part;
    FilePart changed = part;
    cut.context.resize(at);
    changed.context[at] ^= 0x40;
    test::CsvTables tables;
    BOOST_CHECK_THROW(flatten(mapping, cut, tables.target()), Error);
    BOOST_CHECK_THROW(flatten(mapping, changed, tables.target()), Error);
  }
}

BOOST_AUTO_TEST_SUITE_END()
