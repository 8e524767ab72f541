#include <boost/test/unit_test.hpp>

#include <algorithm>

#include "tests/support/building.hpp"
#include "tests/support/schemas.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(build_validation)

struct WithSchema : Building {
  WithSchema()
      : Building(R"(
schema: s.xsd
tree: {d: {"@n": {$count: l}, o: {$loop: o, $key: k, l: {$loop: l, "@unit": unit, $column: v}, name: name, "@k": k, "@id": id}}})") {
    scratch.write("s.xsd", R"(<schema xmlns="http://www.w3.org/2001/XMLSchema">
<element name="d"><complexType><sequence><element name="o" minOccurs="0" maxOccurs="unbounded"><complexType><sequence>
  <element name="name" type="string"/>
  <element name="l" maxOccurs="unbounded"><complexType><simpleContent><extension base="int">
    <attribute name="unit" type="NCName"/></extension></simpleContent></complexType></element>
</sequence><attribute name="k"/><attribute name="id"/></complexType></element></sequence><attribute name="n"/></complexType>
<unique name="ids"><selector xpath="o"/><field xpath="@id"/></unique></element></schema>)");
  }
  static TableFiles tables(const std::string& orders, const std::string& lines) {
    return {{"o.csv", "k,id,name\n" + orders}, {"l.csv", "k,unit,v\n" + lines}};
  }
};

BOOST_FIXTURE_TEST_CASE(a_refused_value_is_traced_to_its_file_line_and_column, WithSchema) {
  BOOST_TEST(contains(error(tables("1,,a\n", "1,,1\n1,,x\n")).what(), "l.csv:3: l.v: "));
  BOOST_TEST(contains(error(tables("1,,a\n", "1,9 9,1\n")).what(), "l.csv:2: l.unit: "));
  BOOST_TEST(contains(error(tables("1,,\n", "1,,1\n")).what(), "o.csv:2: o.name: d/o: name is missing"));
  BOOST_TEST(!scratch.has("out.xml"));
  options.validate = false;
  BOOST_TEST(xml(tables("1,,a\n", "1,,x\n")) == R"(<d n="1"><o k="1"><name>a</name><l>x</l></o></d>)");
}

BOOST_FIXTURE_TEST_CASE(rejecting_goes_on_until_the_rest_is_valid_with_its_totals, WithSchema) {
  options.piece_bytes = 1;
  BOOST_TEST(with_rejects().xml(tables("1,,a\n2,,b\n3,,\n", "1,,1\n1,,x\n2,,y\n3,,3\n")) ==
             R"(<d n="1"><o k="1"><name>a</name><l>1</l></o></d>)");
  BOOST_TEST(rejects() == "4,o,name;3,l,v;4,l,v;");
  BOOST_TEST(summary.notes.back() == "2 rows left out along with rejected ones");
}

BOOST_FIXTURE_TEST_CASE(a_repeated_key_is_its_rows_fault_unless_the_first_is_rejected_anyway, WithSchema) {
  BOOST_TEST(with_rejects().xml(tables("1,x,\n2,x,b\n3,x,c\n4,y,d\n", "1,,1\n2,,2\n3,,3\n")) ==
             R"(<d n="1"><o k="2" id="x"><name>b</name><l>2</l></o></d>)");
  BOOST_TEST(rejects() == "2,o,name;4,o,id;5,o,;");
}

BOOST_FIXTURE_TEST_CASE(nothing_is_seen_before_all_is_valid, WithSchema) {
  std::string orders;
  std::string lines;
  for (int order = 0; order < 9'000; ++order) {
    orders += std::to_string(order) + ',' + std::to_string(order % 8'999) + ",a\n";
    lines += std::to_string(order) + ",,1\n";
  }
  for (const auto& [name, content] : tables(orders, lines)) scratch.write("t/" + name, content);
  scratch.write(
      "m.yaml",
      "schema: s.xsd\ntree: {d/o: {$loop: o, $key: k, l: {$loop: l, $column: v}, name: name, '@k': k, '@id': id}}");
  for (const std::string output : {"-", "out.xml"}) {
    const Scratch::Outcome outcome = scratch.run("xmlmap build t -m m.yaml --threads 3 -o " + output);
    BOOST_TEST(outcome.err.starts_with("t/o.csv:9001: o.id: d/o: an earlier element has the key ids \"0\" already"),
               outcome.err);
    BOOST_TEST((outcome.out.empty() && !scratch.has("out.xml")));
  }
}

BOOST_FIXTURE_TEST_CASE(an_append_is_validated_as_the_whole_document, WithSchema) {
  const std::string document = R"(<d n="1"><o k="1"><name>a</name><l>1</l></o></d>)";
  BOOST_TEST(with_rejects().appended(document, tables("", "1,,x\n1,,2\n")) ==
             R"(<d n="2"><o k="1"><name>a</name><l>1</l><l>2</l></o></d>)");
  BOOST_TEST(rejects() == "2,l,v;");
  scratch.write("out.xml", "<d>\n<o k='1'><name/><l>old</l></o></d>");
  BOOST_TEST(contains(error(tables("", "1,,2\n")).what(), "out.xml:2: "));
}

/// A mapping whose schema has a root d with any number of r, each of which holds `inside`.
struct RecordsUnderSchema : Building {
  RecordsUnderSchema(const std::string& yaml, const std::string& inside) : Building("schema: s.xsd\n" + yaml) {
    scratch.write("s.xsd", xsd(element("d", sequence(element("r", inside, repeated)))));
    with_rejects();
  }
};

const std::string whole_number_v = "<xs:element name='v' type='xs:int'/>";

BOOST_AUTO_TEST_CASE(a_bad_parameter_is_the_parameters_fault) {
  RecordsUnderSchema job("params: {code: x}\ntree: {d/r: {$loop: r, a: a, v: {$ref: code}}}",
                         sequence(text_element("a") + whole_number_v));
  BOOST_TEST(job.error({{"r.csv", "a\n1\n"}}).cause() ==
             "the parameter code: r/v: expected a whole number, found \"x\"");
}

BOOST_AUTO_TEST_CASE(an_outer_value_that_many_rows_show_gives_one_reject) {
  RecordsUnderSchema job(
      "tree: {d/r: {$loop: r, $key: k, k: k, l: {$loop: l, a: a, v: {$ref: k}}}}",
      sequence(text_element("k") + element("l", sequence(text_element("a") + whole_number_v), repeated)));
  BOOST_TEST(job.xml({{"r.csv", "k\nx\n1\n"}, {"l.csv", "k,a\nx,p\nx,q\n1,r\n"}}) ==
             "<d><r><k>1</k><l><a>r</a><v>1</v></l></r></d>");
  BOOST_TEST(job.rejects() == "2,r,k;");
}

BOOST_AUTO_TEST_CASE(a_sequence_row_that_lacks_an_element_is_that_rows_fault) {
  RecordsUnderSchema job(
      "tree: {d/r: {$loop: r, $key: k, k: k, $sequence s: {a: a, b: b, c: c}}}",
      sequence(text_element("k") + sequence(text_element("a") + text_element("b") + text_element("c"), repeated)));
  BOOST_TEST(job.xml({{"r.csv", "k\n1\n"}, {"s.csv", "k,a,b,c\n1,a,,c\n1,a,b,\n1,x,y,z\n1,,b,c\n1,a,b,\n"}}) ==
             "<d><r><k>1</k><a>x</a><b>y</b><c>z</c></r></d>");
  BOOST_TEST(job.rejects() == "2,s,b;3,s,c;5,s,a;6,s,c;");
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_columns_markup_is_that_columns) {
  RecordsUnderSchema job("tree: {d/r: {$loop: r, $column: body inner-xml}}", sequence(whole_number_v));
  BOOST_TEST(job.xml({{"r.csv", "body\n<v>x</v>\n<v>1</v>\n<w/>\n"}}) == "<d><r><v>1</v></r></d>");
  BOOST_TEST(job.rejects() == "2,r,body;4,r,body;");
}

BOOST_AUTO_TEST_CASE(a_chain_of_references_to_nothing_is_rejected_link_by_link) {
  RecordsUnderSchema job("tree: {d/r: {$loop: r, '@id': id, '@to': to}}",
                         "<xs:attribute name='id' type='xs:ID'/><xs:attribute name='to' type='xs:IDREF'/>");
  BOOST_TEST(job.xml({{"r.csv", "id,to\na,b\nb,c\nc,gone\nd,d\n"}}) == R"(<d><r id="d" to="d"/></d>)");
  BOOST_TEST(job.rejects() == "2,r,to;3,r,to;4,r,to;");
}

BOOST_FIXTURE_TEST_CASE(a_required_child_from_a_table_not_yet_appended_is_a_note, WithSchema) {
  options.tables = {"o"};
  const std::string first = appended("<d n='0'/>", {{"o.csv", "k,id,name\n1,,a\n"}});
  BOOST_TEST(summary.notes.back() ==
             "the document is not valid until the table l is appended: the schema requires l in o");
  BOOST_TEST(contains(error({{"o.csv", "k,id,name\n2,,\n"}}).what(), "o.csv:2: o.name: "));
  options.tables = {"l"};
  BOOST_TEST(contains(appended(first, {{"l.csv", "k,unit,v\n1,,5\n"}}), "<name>a</name><l>5</l>"));
  BOOST_TEST(std::ranges::none_of(summary.notes, [](const std::string& note) { return contains(note, "valid"); }));
}

BOOST_AUTO_TEST_SUITE_END()
