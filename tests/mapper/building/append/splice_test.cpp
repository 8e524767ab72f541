#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(append_splice)

const std::string groups = R"(tree: {d/g: {$group: true, "@k": k, all/r: {$loop: r, $column: v}}})";
const std::string keyed =
    R"(tree: {d/o: {$loop: o, $key: k, all/r: {$loop: r, $column: v}, k: k integer, "@a": a, b: b decimal}})";

std::string appended(const std::string& yaml, const std::string& document, const TableFiles& tables,
                     OnConflict on_conflict = OnConflict::refuse) {
  Building building(yaml);
  building.options.on_conflict = on_conflict;
  return building.appended(document, tables);
}

BOOST_AUTO_TEST_CASE(new_markup_takes_the_documents_line_ends_and_indentation) {
  BOOST_TEST(appended(groups + "\nxml: {indent: 2}",
                      "<d>\r\n\t<g k='a' />\r\n\t<g k='b'>\r\n\t\t<!-- c -->\r\n\t</g>\r\n</d>",
                      {{"r.csv", "k,v\nb,1\na,2\n"}}) ==
             "<d>\r\n\t<g k='a' >\r\n\t\t<all>\r\n\t\t\t<r>2</r>\r\n\t\t</all>\r\n\t</g>\r\n"
             "\t<g k='b'>\r\n\t\t<!-- c -->\r\n\t\t<all>\r\n\t\t\t<r>1</r>\r\n\t\t</all>\r\n\t</g>\r\n</d>");
}

BOOST_AUTO_TEST_CASE(a_group_matches_its_first_element_and_a_consecutive_one_only_the_last) {
  const std::string document = "<d><g k='a'/><g k='b'/><g k='a'/></d>";
  const TableFiles rows = {{"r.csv", "k,v\na,1\nb,2\n"}};
  BOOST_TEST(appended(groups, document, rows) ==
             "<d><g k='a'><all><r>1</r></all></g><g k='b'><all><r>2</r></all></g><g k='a'/></d>");
  BOOST_TEST(appended(R"(tree: {d/g: {$group: consecutive, "@k": k, r: {$loop: r, $column: v}}})", document, rows) ==
             "<d><g k='a'/><g k='b'/><g k='a'><r>1</r></g><g k=\"b\"><r>2</r></g></d>");
}

BOOST_AUTO_TEST_CASE(prefixes_in_scope_are_used_and_missing_ones_declared) {
  const std::string yaml =
      "namespaces: {default: 'urn:d', p: 'urn:p'}\ntree: {d/r: {$loop: r, '@p:a': a, m: m inner-xml}}";
  BOOST_TEST(
      appended(yaml, "<p:d xmlns:p='urn:d'/>", {{"r.csv", "a,m\n1,<b/>\n"}}) ==
      R"(<p:d xmlns:p='urn:d'><p:r xmlns:ns1="urn:p" ns1:a="1"><p:m><b xmlns="urn:d" xmlns:p="urn:p"/></p:m></p:r></p:d>)");
  BOOST_TEST(appended(groups, "<d xmlns='urn:x'/>", {{"r.csv", "k,v\na,1\n"}}) ==
             "<d xmlns='urn:x'><g k=\"a\"><all><r>1</r></all></g></d>");
}

BOOST_AUTO_TEST_CASE(the_encoding_and_byte_order_mark_stay) {
  const std::string head = "<?xml version='1.0' encoding='ISO-8859-1'?><d><g k='\xE9'";
  BOOST_TEST(appended(groups, head + "/></d>", {{"r.csv", "k,v\né,ü€\n"}}) ==
             head + "><all><r>\xFC&#8364;</r></all></g></d>");
  Building building(groups);
  building.options.append = true;
  building.scratch.run("printf '<d></d>' | iconv -t UTF-16 > out.xml");
  building.run({{"r.csv", "k,v\na,ü\n"}}, "out.xml");
  BOOST_TEST(building.scratch.run("iconv -f UTF-16 -t UTF-8 out.xml").out ==
             "<d><g k=\"a\"><all><r>ü</r></all></g></d>");
}

BOOST_AUTO_TEST_CASE(a_row_with_equal_typed_values_matches_and_changes_nothing) {
  const std::string document = "<d><o a='x'><k> 07 </k><b>1.50</b></o></d>";
  BOOST_TEST(appended(keyed, document, {{"o.csv", "k,a,b\n7,x,1.5\n"}}) == document);
}

BOOST_AUTO_TEST_CASE(a_conflict_is_a_bad_row_that_takes_its_children) {
  Building building(keyed);
  const TableFiles rows = {{"o.csv", "k,a,b\n1,y,\n2,,\n"}, {"r.csv", "k,v\n1,lost\n2,kept\n"}};
  BOOST_TEST(building.with_rejects().appended("<d><o a='x'><k>1</k></o></d>", rows) ==
             "<d><o a='x'><k>1</k></o><o><all><r>kept</r></all><k>2</k></o></d>");
  BOOST_TEST(building.rejects() == "2,o,a;");
}

BOOST_AUTO_TEST_CASE(update_replaces_adds_and_removes_only_what_differs) {
  BOOST_TEST(appended(keyed, "<d><o  a = 'x' z='1'><k>01</k><b>1</b></o><o a='x'><k>2</k><!--c--></o></d>",
                      {{"o.csv", "k,a,b\n1,<,\n2,,5\n"}}, OnConflict::update) ==
             "<d><o  a = \"&lt;\" z='1'><k>01</k></o><o><k>2</k><b>5</b><!--c--></o></d>");
}

BOOST_AUTO_TEST_CASE(totals_count_the_rows_that_are_there_and_follow_updates) {
  const std::string yaml =
      R"(tree: {d: {"@n": {$count: r}, sum: {$sum: r.v}, r: {$loop: r, $key: k, "@k": k, $column: v decimal(2)}}})";
  BOOST_TEST(appended(yaml, "<d n='9'><sum/><r k='a'>1</r><r k='b'>2</r></d>", {{"r.csv", "k,v\nb,5\nc,0.1\n"}},
                      OnConflict::update) ==
             "<d n=\"3\"><sum>6.10</sum><r k='a'>1</r><r k='b'>5.00</r><r k=\"c\">0.10</r></d>");
}

BOOST_AUTO_TEST_CASE(a_value_computed_from_totals_is_never_left_stale) {
  const std::string yaml = R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, due: due integer, l: {$loop: l, $column: v integer}}}
tables: {o: {build: {compute: {due: 2 * sum(l.v)}}}})";
  const std::string document = "<d><o k='1'><due>2</due><l>1</l></o></d>";
  BOOST_CHECK_THROW(appended(yaml, document, {{"l.csv", "k,v\n1,3\n"}}), Error);
  BOOST_TEST(appended(yaml, document, {{"o.csv", "k\n1\n"}, {"l.csv", "k,v\n1,3\n"}}, OnConflict::update) ==
             "<d><o k='1'><due>8</due><l>1</l><l>3</l></o></d>");
}

BOOST_AUTO_TEST_CASE(a_predicate_on_a_descendant_picks_the_element_to_add_to) {
  BOOST_TEST(appended(R"(tree: {"d/s[t/c='X']/r": {$loop: r, $key: v, $column: v}})",
                      "<d><s><t><c>X</c></t></s><s><r>1</r><t><c>Y</c></t></s></d>",
                      {{"r.csv", "v\n1\n"}}) == "<d><s><t><c>X</c></t><r>1</r></s><s><r>1</r><t><c>Y</c></t></s></d>");
}

BOOST_AUTO_TEST_CASE(a_key_may_hold_a_group_value_that_comes_after_the_rows) {
  const std::string yaml =
      R"(tree: {d/g: {$group: true, o: {$loop: o, $key: [y, k], "@k": k, r: {$loop: r, $column: v}}, y: y}})";
  BOOST_TEST(
      appended(yaml, "<d><g><o k='1'/><y>a</y></g><g><o k='1'/><y>b</y></g></d>", {{"r.csv", "y,k,v\nb,1,x\n"}}) ==
      "<d><g><o k='1'/><y>a</y></g><g><o k='1'><r>x</r></o><y>b</y></g></d>");
}

BOOST_AUTO_TEST_CASE(rows_are_found_in_sequences_and_positioned_wrappers) {
  const TableFiles child = {{"r.csv", "k,v\na,1\nb,2\n"}};
  BOOST_TEST(appended("tree: {d: {$sequence s: {$key: k, k: k, r: {$loop: r, $column: v}, z: z}}}",
                      "<d><k>a</k><z/><k>b</k></d>", child) == "<d><k>a</k><r>1</r><z/><k>b</k><r>2</r></d>");
  BOOST_TEST(appended(R"(tree: {d/o: {$loop: o, $key: k, "@k": k, w: {$position: at, r: {$loop: r, $column: v}}}})",
                      "<d><o k='a'><w/></o><o k='b'/></d>",
                      child) == "<d><o k='a'><w><r>1</r></w></o><o k='b'><w><r>2</r></w></o></d>");
}

BOOST_AUTO_TEST_CASE(markup_is_compared_by_meaning) {
  const std::string yaml = R"(tree: {d/o: {$loop: o, $key: k, "@k": k, p: p inner-xml}})";
  const std::string document = "<d><o k='1'><p>a<b  x='1'></b></p></o></d>";
  BOOST_TEST(appended(yaml, document, {{"o.csv", "k,p\n1,&#97;<b x='1'/>\n"}}) == document);
  BOOST_TEST(appended(yaml, document, {{"o.csv", "k,p\n1,<i/>\n"}}, OnConflict::update) ==
             "<d><o k='1'><p><i/></p></o></d>");
}

BOOST_AUTO_TEST_CASE(record_types_appended_one_at_a_time_give_the_bytes_of_one_pass) {
  const std::string yaml = R"(
tree: {d/a: {$loop: a, $key: k, k: k, bs/b: {$loop: b, $column: v}, cs/c: {$loop: c, $column: w}}}
tables: {a: {record: A}, b: {record: B}, c: {record: C}}
xml: {indent: 3})";
  const TableFiles file = {{"in.txt", "A,1\nC,x\nB,y\nA,2\nC,z\n"}};
  for (const std::string order : {"abc", "acb"}) {
    Building building(yaml);
    building.options.append = true;
    for (const char table : order) {
      building.options.tables = {std::string(1, table)};
      building.run(file, "out.xml");
    }
    BOOST_TEST(building.scratch.read("out.xml") == built(yaml, file) + '\n');
  }
}

BOOST_AUTO_TEST_CASE(another_kind_of_document_or_a_broken_one_is_left_alone) {
  for (const std::string document : {"<other/>", "<d><g>"}) {
    Building building(groups);
    BOOST_TEST((error_of([&] {
                  building.appended(document, {{"r.csv", "k,v\na,1\n"}});
                }).code() == ErrorCode::malformed));
    BOOST_TEST(building.scratch.read("out.xml") == document);
  }
}

BOOST_AUTO_TEST_CASE(rows_of_another_document_conflict_with_its_own_values) {
  const std::string yaml = R"(tree: {d: {"@id": id, r: {$loop: r, $column: v}}})";
  BOOST_TEST(appended(yaml, "<d id='A'/>", {{"r.csv", "id,v\nA,1\n"}}) == "<d id='A'><r>1</r></d>");
  BOOST_CHECK_THROW(appended(yaml, "<d id='A'/>", {{"r.csv", "id,v\nB,1\n"}}), Error);
}

BOOST_AUTO_TEST_SUITE_END()
