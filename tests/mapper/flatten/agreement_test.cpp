#include <boost/test/unit_test.hpp>

#include "mapper/split.hpp"
#include "model/load/load.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_agreement)
using namespace xmlmap;

// Between them these use every way in which a row can depend on another part of the document.
const std::vector<std::string> mappings = {
    "tree: {d/r: {$loop: r, '@k': k, a: {$column: a, $many: last}, b: {$loop: b, $column: v, $position: at}}}",
    "tree: {d: {'@t': t, a: late, r: {$loop: r, $position: at, $column: v}, g: {$loop: g, $position: at}}}",
    "tree: {d/g: {$group: true, a: {$column: a, $many: join}, r: {$loop: r, $keep-parent: true, '@k': k}}}",
    R"(tree: {d/g: {$loop: g, $key: a, a: {$column: a, $many: first},
  r: {$loop: r, $position: at, b: {$loop: b, $keep-parent: true}}}})",
    "tree: {//r: {$loop: r, '@k': k, //b: {$column: b, $many: join}}}",
    "tree: {//g//r//b: {$loop: b, $column: v}}",
    "tree: {d/r|g: {$loop: n, $name: name, '@k': k, r: {$like: n}}}",
    R"(tree:
  d/g[r/a='1']: {$loop: g, r: {$loop: r, 'b[2]': b, "b[@k='1'][1]": c}}
  d/r[b='2'][2]/@k: k)",
    "tree: {d/g: {$loop: g, $sequence s: {a: a, $choice c: {r/@k: k, b: b}}}}",
    "tree: {d: {$sequence s: {g/@k: k, r: {$loop: r, '@k': rk}}}}",
    R"(namespaces: {p: 'urn:p'}
tree: {d/r: {$loop: r, text(): own, 'p:a': {$column: a xml, $many: first}, $any: rest}})",
    R"(tree: {d/g: {$loop: g, $whole: true,
  r: {$loop: r, '@k': k integer, b: {$column: b, $required: true, $many: first}}}})",
    "tree: {d/g: {$loop: g, a: a integer, r: {$loop: r, b: b}}}",
    R"(tree:
  d/g: {$loop: g, 'r[count(b) > 1]': {$loop: r, $xpath: {n integer: count(*), up: ../@k, top: /d/a}}})",
    R"(tree:
  d/g/r[last()]: {$loop: r, $xpath: {before: 'preceding-sibling::r[1]/@k'}})",
    R"(tree: {d/g: {$loop: g, '@k': k, r: {$loop: r, '@k': rk}, b: {$loop: b, $column: v}}}
tables: {g: {flatten: {where: "k <> '1'", compute: {up: upper(k)}}}, r: {columns: [up, rk]}, x: {loop: [r, b]}})",
};

/// Tables and rejects, or the kind of failure.
std::string outcome_of(const std::string& mapping, const std::vector<std::string>& documents,
                       const FlattenOptions& options) {
  try {
    const test::Flattened result = test::flatten_documents(mapping, documents, options);
    // libxml2 has its own words, and counts a tag's line at its end.
    return result.tables + (options.use_libxml2 ? "" : "\nrejects:\n" + result.rejects);
  } catch (const Error& error) {
    BOOST_REQUIRE_MESSAGE(error.code() != ErrorCode::mapping, error.what());
    return "failed";
  }
}

BOOST_AUTO_TEST_CASE(rows_do_not_depend_on_the_parser_the_pieces_the_threads_or_the_memory) {
  std::mt19937 random(2);
  for (const std::string& mapping : mappings) {
    int finished = 0;
    for (int round = 0; round < 12; ++round) {
      std::vector<std::string> documents{test::random_document(random, 30), test::random_document(random, 2)};
      if (round % 3 == 0) documents[0] = test::mutated(documents[0], random);
      FlattenOptions options = round % 2 == 0 ? test::with_rejects() : FlattenOptions();
      options.threads = 1;
      const std::string expected = outcome_of(mapping, documents, options);
      finished += expected != "failed";
      BOOST_TEST_INFO_SCOPE(mapping << '\n' << documents[0] << '\n' << documents[1]);

      for (const std::size_t threads : {1, 2, 3, 7}) {
        options.threads = threads;
        options.piece_bytes = threads == 1 ? 1 : 30 + random() % 600;
        options.memory = threads == 2 ? 1 : std::size_t{1} << 30;
        BOOST_REQUIRE_EQUAL(outcome_of(mapping, documents, options), expected);
      }
      options.use_libxml2 = true;
      BOOST_REQUIRE_EQUAL(outcome_of(mapping, documents, options), expected.substr(0, expected.find("\nrejects:\n")));
    }
    BOOST_TEST(finished >= 4, mapping);
  }
}

BOOST_AUTO_TEST_CASE(the_parts_of_a_file_give_the_rows_of_the_whole) {
  std::mt19937 random(3);
  const test::Scratch scratch;
  std::size_t compared_parts = 0;
  for (const std::string& yaml : mappings) {
    const Mapping mapping = parse_mapping(yaml);
    for (int round = 0; round < 6; ++round) {
      const std::string document = (round == 0 ? "\uFEFF" : "") + test::random_document(random, 12);
      const std::string path = scratch.write("in.xml", document);
      BOOST_TEST_INFO_SCOPE(yaml << '\n' << document);
      FlattenOptions options;
      options.piece_bytes = 1 + random() % 200;
      options.first_row_number = 100;
      test::CsvTables whole;
      try {
        flatten(mapping, std::span(&path, 1), whole.target(), options);
      } catch (const Error&) {
        continue;
      }
      test::CsvTables joined;
      for (const FilePart& part : split_file(mapping, path, 300, options)) {
        flatten(mapping, part, joined.target(), options);
        ++compared_parts;
      }
      BOOST_REQUIRE_EQUAL(joined.text(), whole.text());
    }
  }
  BOOST_TEST(compared_parts > 300);
}

BOOST_AUTO_TEST_SUITE_END()
