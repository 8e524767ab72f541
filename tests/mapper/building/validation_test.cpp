#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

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
  BOOST_TEST(contains(error(tables("1,,\n", "1,,1\n")).what(), "o.csv:2: "));
  BOOST_TEST(!scratch.has("out.xml"));
  options.validate = false;
  BOOST_TEST(xml(tables("1,,a\n", "1,,x\n")) == R"(<d n="1"><o k="1"><name>a</name><l>x</l></o></d>)");
}

BOOST_FIXTURE_TEST_CASE(rejecting_goes_on_until_the_rest_is_valid_with_its_totals, WithSchema) {
  options.piece_bytes = 1;
  BOOST_TEST(with_rejects().xml(tables("1,,a\n2,,b\n3,,\n", "1,,1\n1,,x\n2,,y\n3,,3\n")) ==
             R"(<d n="1"><o k="1"><name>a</name><l>1</l></o></d>)");
  BOOST_TEST(rejects() == "3,o,;4,o,;3,l,v;4,l,v;");
}

BOOST_FIXTURE_TEST_CASE(a_broken_identity_constraint_fails_the_run_even_with_rejects, WithSchema) {
  BOOST_TEST((with_rejects().error(tables("1,x,a\n2,x,b\n", "1,,1\n2,,2\n")).code() == ErrorCode::data));
}

BOOST_FIXTURE_TEST_CASE(an_append_is_validated_as_the_whole_document, WithSchema) {
  const std::string document = R"(<d n="1"><o k="1"><name>a</name><l>1</l></o></d>)";
  BOOST_TEST(with_rejects().appended(document, tables("", "1,,x\n1,,2\n")) ==
             R"(<d n="2"><o k="1"><name>a</name><l>1</l><l>2</l></o></d>)");
  BOOST_TEST(rejects() == "2,l,v;");
  scratch.write("out.xml", "<d>\n<o k='1'><name/><l>old</l></o></d>");
  BOOST_TEST(contains(error(tables("", "1,,2\n")).what(), "out.xml:2: "));
}

BOOST_AUTO_TEST_SUITE_END()
