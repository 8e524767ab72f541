#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "mapper/matching/xpath/reach.hpp"
#include "model/load/load.hpp"
#include "model/load/mapping_xpath.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"
#include "tests/support/rounds.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_xpath)
using namespace xmlmap;
using namespace xmlmap::flattening;
using test::tables_of;

std::string held_by(const std::string& mapping) {
  std::string all;
  for (const std::string& held : held_in_memory(parse_mapping(mapping)))
    all += (all.empty() ? "" : "; ") + held.substr(0, held.find(", for"));
  return all;
}

BOOST_AUTO_TEST_CASE(reach_is_the_highest_level_that_any_path_visits) {
  const std::pair<const char*, std::size_t> reaches[] = {{"count(a/b) * 2", 0},
                                                         {"a/../b[../c = 1]", 0},
                                                         {".//a[last()]/following-sibling::b", 0},
                                                         {"'/a' = @b div 2", 0},
                                                         {"preceding-sibling::r[1]/@k", 1},
                                                         {"concat(a, ../b)", 1},
                                                         {"a[../../../b]", 2},
                                                         {"(a | ..)/..", 2},
                                                         {"a = /d/b", whole_document},
                                                         {"count(//a)", whole_document},
                                                         {"for $a in .. return $a/..", 2},
                                                         {"a[b = current()/../c]", 1},
                                                         {"ancestor::g/@k", whole_document}};
  for (const auto& [expression, levels] : reaches)
    BOOST_TEST(reach_of(parse_xpath_as_written(expression)).levels_up.value_or(9) == levels, expression);
}

BOOST_AUTO_TEST_CASE(only_last_needs_the_siblings) {
  const auto held_for = [](const std::string& predicates) {
    return held_by("tree: {'d/g/r" + predicates + "': {$loop: r, a: a}}");
  };
  BOOST_TEST(held_for("[position() > 1]") == "");
  BOOST_TEST(held_for("[a[last()]][2]") == "one r[a[last()]][2] at a time");
  BOOST_TEST(held_for("[count(a)]") == "one r[count(a)] at a time");
  BOOST_TEST(held_for("[a][last()]") == "one g at a time; one r[a][last()] at a time");
}

BOOST_AUTO_TEST_CASE(only_what_an_expression_can_reach_is_held) {
  const auto held_for = [](const std::string& expression) {
    return held_by("tree:\n  d/g/r: {$loop: r, $xpath: {x: \"" + expression + "\"}}");
  };
  BOOST_TEST(held_for("../@k") == "");
  BOOST_TEST(held_for("/d/head/site") == "");
  BOOST_TEST(held_for("(../a/b)[1]") == "");
  BOOST_TEST(held_for("count(a)") == "one r at a time");
  BOOST_TEST(held_for("concat(/d/h, @k)") == "one r at a time; what is named in the document");
  BOOST_TEST(held_for("a[. = ../../h]") == "one r at a time; what is named in one g");
  BOOST_TEST(held_for("count(../*)") == "one g at a time; one r at a time");
  BOOST_TEST(held_for("count(/d/h | a)") == "one r at a time; the whole document");
  BOOST_TEST(held_for("name(/d/h/..)") == "one r at a time; the whole document");
}

/// Where libxml2 reads, a document has no projection, and all that an expression can reach is held.
BOOST_AUTO_TEST_CASE(a_projection_gives_what_the_whole_tree_does) {
  std::mt19937 random(11);
  for (const char* path : {"d/r", "d/g/r", "d//r", "//g/r", "d/*/r|a"}) {
    for (const char* value :
         {"concat(/d/a, '-', @k)", "normalize-space(../b)", "count(../r) + sum(../../r/@k[. > 0])", "string(../@k)",
          "count(//a[@k = current()/@k])", "count(a[. = ../../b])", "name(..//b[2]/*)", "count(../../../d/@*)",
          "string-join(for $a in /d/g/a return $a/@k, '+')", "count(/d/p:a) + count(../g/r[b]//a)"}) {
      const std::string mapping = fmt::format(
          "namespaces: {{p: 'urn:p'}}\ntree:\n  \"{}[not(a = ../b) or /d/@k]\": "
          "{{$loop: r, $position: place, $xpath: {{v: \"{}\"}}}}",
          path, value);
      const std::string document = test::random_document(random, 25);
      BOOST_TEST_INFO_SCOPE(mapping << '\n' << document);
      FlattenOptions options = test::with_rejects();
      options.memory = 8 << 10;
      BOOST_TEST(tables_of(mapping, document, options).starts_with("place,v\n"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_value_may_follow_the_records_that_use_it) {
  BOOST_TEST(tables_of("tree: {'d/o[q = /d/h]': {$loop: o, $xpath: {x: \"concat(/d/h[last()], '-', @id)\"}}}",
                       "<d><h>1</h><o id='a'><q>2</q></o><o id='b'><q>3</q></o><h>2</h></d>") == "x\n2-a\n");
}

BOOST_AUTO_TEST_CASE(counted_positions_are_those_among_the_siblings) {
  std::mt19937 random(12);
  for (const char* path : {"d/r", "d//r|a", "//g//r"}) {
    for (const char* predicates :
         {"[position() > 1]", "[2]", "[position() mod 2 = 0][a or @k][position() < 3]", "[count(b)]"}) {
      const std::string document = test::random_document(random, 40);
      const auto tables_by = [&](const char* more) {
        return tables_of(
            fmt::format("tree: {{'{}{}{}': {{$loop: r, $position: place, '@k': k}}}}", path, predicates, more),
            document);
      };
      BOOST_TEST_INFO_SCOPE(path << predicates << '\n' << document);
      BOOST_TEST(tables_by("") == tables_by("[last() > 0]"));
    }
  }
}

BOOST_AUTO_TEST_CASE(an_expression_that_fails_makes_one_bad_row) {
  const auto result = test::flatten_documents(
      "tree: {'d/r[year-from-date(xs:date(@d)) = 2027]': {$loop: r, $xpath: {n: xs:integer(@n) + 1}}}",
      {"<d><r d='2027-01-01' n='1'/>\n<r d='soon' n='2'/>\n<r d='2027-01-02' n='x'/><r d='2026-01-01' n='x'/></d>"},
      test::with_rejects());
  BOOST_TEST(result.tables == "n\n2\n");
  BOOST_TEST(result.summary.rejects == 2U);
  BOOST_TEST(result.rejects.starts_with("1.xml,2,r,,"));
}

BOOST_AUTO_TEST_CASE(numbers_are_exact_and_have_no_exponent) {
  std::string amounts;
  for (int count = 0; count < 5000; ++count) amounts += "<a>9999.99</a>";
  BOOST_TEST(tables_of("tree: {d: {$loop: d, $xpath: {sum: sum(a), id: \"concat('N', @n * 1000)\", none: 1 div 0}}}",
                       "<d n='123456789012345678'>" + amounts + "</d>") ==
             "sum,id,none\n49999950,N123456789012345678000,INF\n");
}

BOOST_AUTO_TEST_CASE(simple_predicates_hold_nothing_and_select_what_xpath_does) {
  const auto mapping_with = [](const std::string& predicate) {
    return fmt::format(R"(params: {{two: 2}}
namespaces: {{p: 'urn:p'}}
tree:
  "d//r[{0}]": {{$loop: r, $position: place, '@k': k, 'b|p:b': {{$loop: b, $column: v}}}}
  d/g: {{$loop: g, "r[{0}][2]/@t": second}})",
                       predicate);
  };
  std::mt19937 random(4);
  for (const char* predicate : {"a", "@p:k", "not(b/@t)", "@k > 1", "a <= $two", "a != 'x'", "b != 2", "b = 1",
                                "@k >= '2' and not(a or @t = 'x')", "a < -1 or @k = 'x' or p:a > 2", "(a or b) and @t",
                                ". = 'x'", "contains(b, 'x')", "starts-with(@t, '1')"}) {
    const std::string streamed = mapping_with(predicate);
    BOOST_TEST(held_in_memory(parse_mapping(streamed)).empty(), predicate);
    for (unsigned round = 0; round < test::rounds(6); ++round) {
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
