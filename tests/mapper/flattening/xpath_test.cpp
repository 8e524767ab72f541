#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "mapper/matching/xpath/xpath_reach.hpp"
#include "model/load/load.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_xpath)
using namespace xmlmap;
using namespace xmlmap::flattening;
using test::tables_of;

BOOST_AUTO_TEST_CASE(reach_is_the_highest_level_that_any_path_visits) {
  const std::pair<const char*, std::size_t> reaches[] = {{"count(a/b) * 2", 0},
                                                         {"a/../b[../c = 1]", 0},
                                                         {".//a[last()]/following-sibling::b", 0},
                                                         {"'/a' = @b div 2", 0},
                                                         {"preceding-sibling::r[1]/@k", 1},
                                                         {"concat(a, ../b)", 1},
                                                         {"a[../../../b]", 2},
                                                         {"(a | ..)/..", 2},
                                                         {"a = /d/b", Reach::whole_document},
                                                         {"count(//a)", Reach::whole_document},
                                                         {"ancestor::g/@k", Reach::whole_document}};
  for (const auto& [expression, levels] : reaches)
    BOOST_TEST(reach_of_expression(expression).levels_up == levels, expression);
}

BOOST_AUTO_TEST_CASE(a_predicate_that_may_be_a_position_needs_the_siblings) {
  for (const char* predicates : {"[last()]", "[a][2]", "[position() > 1]", "[count(a)]", "[@k + 1]"}) {
    BOOST_TEST(reach_of_predicates(predicates).levels_up == 1, predicates);
  }
  for (const char* predicates : {"[count(a) > 1]", "[a[last()]]", "[not(a[1])]", "[contains(@k, '1')]"}) {
    BOOST_TEST(reach_of_predicates(predicates).levels_up == 0, predicates);
  }
}

BOOST_AUTO_TEST_CASE(only_what_an_expression_can_reach_is_held) {
  const auto held_for = [](const std::string& expression) {
    const auto held = held_in_memory(parse_mapping("tree:\n  d/g/r: {$loop: r, $xpath: {x: \"" + expression + "\"}}"));
    return held.empty() ? "nothing" : held[0].substr(0, held[0].find(','));
  };
  BOOST_TEST(held_for("../@k") == "nothing");
  BOOST_TEST(held_for("/d/head/site") == "nothing");
  BOOST_TEST(held_for("(../a/b)[1]") == "nothing");
  BOOST_TEST(held_for("count(a)") == "one r at a time");
  BOOST_TEST(held_for("count(../r)") == "one g at a time");
  BOOST_TEST(held_for("count(//r)") == "the whole document");
}

BOOST_AUTO_TEST_CASE(simple_predicates_hold_nothing_and_select_what_xpath_does) {
  const auto mapping_with = [](const std::string& predicate) {
    return fmt::format(R"(params: {{two: 2}}
namespaces: {{p: 'urn:p'}}
tree:
  "d//r[{0}]": {{$loop: r, $line: line, '@k': k, 'b|p:b': {{$loop: b, $column: v}}}}
  d/g: {{$loop: g, "r[{0}][2]/@t": second}})",
                       predicate);
  };
  std::mt19937 random(4);
  for (const char* predicate : {"a", "@p:k", "not(b/@t)", "@k > 1", "a <= $two", "a != 'x'", "b != 2", "b = 1",
                                "@k >= '2' and not(a or @t = 'x')", "a < -1 or @k = 'x' or p:a > 2", "(a or b) and @t",
                                ". = 'x'", "contains(b, 'x')", "starts-with(@t, '1')"}) {
    const std::string streamed = mapping_with(predicate);
    BOOST_TEST(held_in_memory(parse_mapping(streamed)).empty(), predicate);
    for (int round = 0; round < 6; ++round) {
      const std::vector<std::string> documents = {test::random_document(random, 20)};
      BOOST_TEST_INFO_SCOPE(predicate << '\n' << documents[0]);
      const auto tables_by = [&](const std::string& mapping) {
        return test::flatten_documents(mapping, documents, test::with_rejects()).tables;
      };
      BOOST_REQUIRE_EQUAL(tables_by(streamed), tables_by(mapping_with(fmt::format("boolean({})", predicate))));
    }
  }
  for (const char* predicate : {"a or b and @k", "not(a) = b", "a > b", "a * 2 > 1", "contains(a/b, 'x')", "1 < a"}) {
    BOOST_TEST(!held_in_memory(parse_mapping(mapping_with(predicate))).empty(), predicate);
  }
}

BOOST_AUTO_TEST_CASE(expressions_look_down_up_and_sideways) {
  BOOST_TEST(
      tables_of(
          "params: {least: 1}\ntree:\n  d/g/r[@k > $least]:\n    $loop: r\n    $xpath:\n      sum decimal: sum(t)\n"
          "      before: preceding-sibling::r[1]/@k\n      up: (../n)[1]\n      top: /d/end\n      first xml: t[1]",
          "<d><g><r k='1'/><r k='2'><t>0.1</t><t>0.2</t></r><n>a</n><n>b</n></g><g><r k='3'/></g><end>z</end></d>") ==
      "sum,before,up,top,first\n0.3,1,a,z,<t>0.1</t>\n0,,,z,\n");
}

BOOST_AUTO_TEST_CASE(names_mean_what_they_do_in_the_tree) {
  const std::string document = "<d xmlns='u' xmlns:o='v'><r k='1'><a/><a/><o:a/></r></d>";
  const std::string tree = "tree:\n  d/r: {$loop: r, $xpath: {plain: count(a) + @k, other: 'count(x:a)'}}";
  BOOST_TEST(tables_of("namespaces: {x: v}\n" + tree, document) == "plain,other\n3,1\n");
  BOOST_TEST(tables_of("namespaces: {default: u, x: u}\n" + tree, document) == "plain,other\n3,2\n");
  BOOST_TEST(tables_of("namespaces: as-written\ntree:\n  d/r: {$loop: r, 'o:a': {$name: name}, $xpath: {n: 'count(a) * "
                       "10 + count(o:a)'}}",
                       document) == "name,n\no:a,21\n");
  BOOST_TEST(tables_of("namespaces: ignore\n" + tree, document) == "plain,other\n4,3\n");
}

BOOST_AUTO_TEST_CASE(several_nodes_are_a_bad_row) {
  const auto result = test::flatten_documents("tree: {d/r: {$loop: r, $xpath: {x: .//t}}}",
                                              {"<d><r><t/><t/></r><r><t>1</t></r></d>"}, test::with_rejects());
  BOOST_TEST(result.tables == "x\n1\n");
  BOOST_TEST(test::contains(result.rejects, "2 nodes"));
}

BOOST_AUTO_TEST_SUITE_END()
