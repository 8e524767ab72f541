#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(build_outputs)

const std::string per_id = R"(tree: {d: {"@id": id, r: {$loop: r, $column: v}}})";

BOOST_AUTO_TEST_CASE(a_pattern_gives_a_file_for_each_value_and_no_value_leaves_the_folder) {
  Building building(per_id);
  building.run({{"r.csv", "id,v\nA,1\n../up,2\nA,3\n"}}, "out/{id}.xml");
  BOOST_TEST(building.scratch.read("out/A.xml") == "<d id=\"A\"><r>1</r><r>3</r></d>\n");
  BOOST_TEST(building.scratch.has("out/%2E.%2Fup.xml"));
  BOOST_TEST(building.summary.documents == 2);
}

BOOST_AUTO_TEST_CASE(documents_that_would_share_a_file_are_an_error_and_none_is_written) {
  Building building(R"(tree: {d: {"@id": id, "@day": day, r: {$loop: r, $column: v}}})");
  const TableFiles tables = {{"r.csv", "id,day,v\nA,1,1\nA,2,2\n"}};
  BOOST_TEST(contains(building.error(tables, "out/{id}.xml").what(), "r.csv:3"));
  BOOST_TEST(contains(building.error(tables, "out/one.xml").what(), "-o 'out/{n}.xml'"));
  BOOST_TEST(!building.scratch.has("out"));
}

BOOST_AUTO_TEST_CASE(the_hint_for_several_documents_names_them_by_their_key) {
  Building building(R"(tree: {d: {$loop: d, $key: [by, id], "@kind": kind, "@by": by, "@id": id}})");
  BOOST_TEST(contains(building.error({{"d.csv", "kind,by,id\na,x,1\nb,x,2\n"}}).what(), "-o 'out/{by}-{id}.xml'"));
}

BOOST_AUTO_TEST_CASE(a_step_that_is_not_written_is_named_and_the_cure_writes_it) {
  const TableFiles tables = {{"t.csv", "a,b\n1,2\n"}};
  Building shadowed(R"(tree: {d/r: {$loop: t, x: a, "x[@k='1']": b}})");
  BOOST_TEST(shadowed.xml(tables) == "<d><r><x>1</x></r></d>");
  BOOST_TEST(contains(shadowed.summary.notes.at(0), "build does not write x[@k='1']"));
  Building cured(R"(tree: {d/r: {$loop: t, x: a, "x[@k='1']": {$column: b, $when: true}}})");
  BOOST_TEST(cured.xml(tables) == R"(<d><r><x>1</x><x k="1">2</x></r></d>)");
  BOOST_TEST(cured.summary.notes.empty());
}

BOOST_AUTO_TEST_CASE(a_folder_takes_the_names_in_the_file_column) {
  Building building("tree: {d: {$loop: r, $file: file, v: v}}");
  building.run({{"r.csv", "file,v\nin/a.xml,1\nother/a.xml,2\n"}}, "out/");
  BOOST_TEST(building.scratch.read("out/a.xml") == "<d><v>1</v></d>\n");
  BOOST_TEST(building.scratch.read("out/other%2Fa.xml") == "<d><v>2</v></d>\n");
}

BOOST_AUTO_TEST_CASE(each_part_of_a_split_has_its_own_totals_and_none_is_empty) {
  Building building(R"(tree: {d: {"@n": {$count: r}, r: {$loop: r, $column: v integer}}})");
  building.with_rejects().options.split = 2;
  building.run({{"r.csv", "v\n1\nx\n2\n3\n4\ny\n"}}, "part{n}.xml");
  BOOST_TEST(building.scratch.run("cat part*.xml").out ==
             "<d n=\"2\"><r>1</r><r>2</r></d>\n<d n=\"2\"><r>3</r><r>4</r></d>\n");
}

BOOST_AUTO_TEST_CASE(embedded_documents_go_into_a_column_or_between_separators) {
  Building in_column("embedded: {column: doc, keep: [id]}\ntree: {c/n: {$loop: r, $column: v}}");
  in_column.run({{"r.csv", "id,v\n1,a\n2,b\n1,c\n"}}, "out.csv");
  BOOST_TEST(in_column.scratch.read("out.csv") == "id,doc\n1,<c><n>a</n><n>c</n></c>\n2,<c><n>b</n></c>\n");

  Building separated("embedded: {separator: \"\\n\\n\"}\ntree: {c: {$loop: r, $column: v}}");
  BOOST_TEST(separated.xml({{"r.csv", "v\na\nb\n"}}) == "<c>a</c>\n\n<c>b</c>");
  BOOST_TEST(
      contains(separated.error({{"r.csv", "v\n\"a\n\nb\"\n"}}).what(), "r.csv:2: the document holds the separator"));
}

BOOST_AUTO_TEST_CASE(a_tree_with_several_roots_builds_one_at_a_time) {
  Building building("namespaces: {p: u}\ntree: {a: {$loop: a, $column: v}, p:b: {$loop: b, $column: v}}");
  const TableFiles tables = {{"a.csv", "v\n1\n"}, {"b.csv", "v\n2\n"}};
  BOOST_TEST(contains(building.error(tables).hint(), "--root"));
  building.options.root = "a";
  BOOST_TEST(building.xml(tables) == R"(<a xmlns:p="u">1</a>)");
  building.options.root = "b";
  BOOST_TEST(building.xml(tables) == R"(<p:b xmlns:p="u">2</p:b>)");
  building.options.root = "c";
  BOOST_TEST(building.error(tables).cause() == "the tree has no root \"c\"");
}

BOOST_AUTO_TEST_CASE(xml_does_not_replace_a_database_or_a_workbook) {
  for (const char* name : {"shop.db", "shop.xlsx"}) {
    Building building(per_id);
    building.scratch.write(name, "old");
    BOOST_TEST(building.error({{"r.csv", "id,v\nA,1\n"}}, name).cause() == "build writes XML, not tables");
    BOOST_TEST(building.scratch.read(name) == "old");
  }
}

BOOST_AUTO_TEST_SUITE_END()
