#include <boost/test/unit_test.hpp>

#include "tests/support/flattened.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(resent_inputs)

const std::vector<std::string> first_sent_twice = {"<d><o id='1'><l/></o><o id='2'/></d>", "<d/>", "<d><o id='3'/></d>",
                                                   "<d><o id='01'><l/></o></d>"};

BOOST_AUTO_TEST_CASE(an_input_that_starts_with_an_earlier_key_is_named) {
  for (const std::size_t piece_bytes : {8, 1 << 16}) {
    FlattenOptions options;
    options.piece_bytes = piece_bytes;
    const std::vector<std::string> notes =
        test::flatten_documents("tree: {d/o: {$loop: o, $key: id, '@id': id integer, l: {$loop: l, $column: v}}}",
                                first_sent_twice, options)
            .summary.notes;
    BOOST_TEST_REQUIRE(notes.size() == 1U);
    BOOST_TEST(notes[0].starts_with("o: 4.xml starts with the same key as 1.xml, so"));
  }
}

BOOST_AUTO_TEST_CASE(the_file_in_the_key_tells_them_apart) {
  const std::string yaml = "tree: {d/o: {$loop: o, $key: [f, id], $file: f, '@id': id, l: {$loop: l, $column: v}}}";
  BOOST_TEST(test::flatten_documents(yaml, first_sent_twice).summary.notes.empty());
}

BOOST_AUTO_TEST_SUITE_END()
