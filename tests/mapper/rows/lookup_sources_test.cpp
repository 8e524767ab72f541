#include <boost/test/unit_test.hpp>

#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(lookup_sources)

/// Sales to be joined with products, which a mapping of their own can turn into any kind of table.
struct Catalogue : test::Scratch {
  Catalogue() {
    write("in.xml", "<d><r>007</r><r>8</r><r>none</r></d>");
    write("p.xml", R"(<c><p id="7" price="1.50"/><p id="9" price="2"/></c>)");
    write("p.yaml", R"(tree: {c/p: {$loop: p, "@id": id integer, "@price": price decimal}})");
  }

  Outcome joined_with(const std::string& lookup) const {
    write("m.yaml", "tree: {d/r: {$loop: r, $column: id}}\nlookups: {p: " + lookup +
                        "}\ntables: {r: {flatten: {join: {lookup: p, by: {id: id}}, compute: {twice: p.price * 2}}}}");
    return run("xmlmap flatten in.xml -m m.yaml");
  }
};

const std::string joined = "id,twice\n007,3.00\n8,\nnone,\n";

BOOST_FIXTURE_TEST_CASE(text_meets_the_typed_key_of_an_xml_file, Catalogue) {
  BOOST_TEST(joined_with("{file: p.xml, mapping: p.yaml}").out == joined);
}

BOOST_FIXTURE_TEST_CASE(text_meets_the_typed_key_of_a_query, Catalogue) {
  BOOST_REQUIRE(run("xmlmap flatten p.xml -m p.yaml -o p.db").status == 0);
  BOOST_TEST(joined_with("{database: p.db, query: 'select id, price, price$written from p'}").out == joined);
}

BOOST_FIXTURE_TEST_CASE(an_xml_file_needs_a_mapping, Catalogue) {
  BOOST_TEST(test::contains(joined_with("{file: p.xml}").err, "needs a mapping"));
}

BOOST_FIXTURE_TEST_CASE(mappings_that_look_each_other_up_are_refused, Catalogue) {
  write("loop.yaml",
        "tree: {d/r: {$loop: r, $column: id, price: price}}\nlookups: {p: {file: in.xml, mapping: loop.yaml}}\n"
        "tables: {r: {flatten: {join: {lookup: p, by: {id: id}}}}}");
  const Outcome outcome = joined_with("{file: in.xml, mapping: loop.yaml}");
  BOOST_TEST(outcome.status == 2);
  BOOST_TEST(test::contains(outcome.err, "in a circle"));
}

BOOST_FIXTURE_TEST_CASE(a_file_has_the_mappings_encoding_unless_it_is_utf8, test::Scratch) {
  write("m.yaml", R"(tree: {d/r: {$loop: r, $column: name}}
lookups: {p: {file: p.csv}}
tables: {r: {build: {join: {lookup: p, by: {k: name}}, compute: {name: p.v}}}})");
  write("r.csv", "name\n\xE9\n");
  for (const char* lookup : {"k,v\n\xE9,\xFC\n", "k,v\né,ü\n"}) {
    write("p.csv", lookup);
    BOOST_TEST(test::contains(run("xmlmap build r.csv -m m.yaml --encoding windows-1252").out, "<r>ü</r>"));
  }
}

BOOST_FIXTURE_TEST_CASE(what_a_lookups_own_mapping_reads_is_not_overwritten, Catalogue) {
  write("p.yaml", read("p.yaml") + "\nlookups: {inner: {file: inner.csv}, circle: {file: in.xml, mapping: m.yaml}}");
  write("inner.csv", "a\n1\n");
  BOOST_TEST(joined_with("{file: p.xml, mapping: p.yaml}").out == joined);
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o inner.csv").status == 2);
  BOOST_TEST(read("inner.csv") == "a\n1\n");
}

BOOST_AUTO_TEST_SUITE_END()
