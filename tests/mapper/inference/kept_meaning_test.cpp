// Values whose meaning depends on more than their text.

#include <boost/test/unit_test.hpp>

#include "tests/mapper/inference/infer_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(kept_meaning, Scratch)

std::string built_again(const Scratch& scratch, const std::string& document) {
  scratch.write("in.xml", document);
  return scratch.run("rm -rf t; xmlmap flatten in.xml -o t/ && xmlmap build t/").out;
}

BOOST_AUTO_TEST_CASE(identifiers_are_text_and_quantities_are_numbers) {
  const auto is_number = [&](const std::string& content) {
    const std::string tree = tree_of(inferred(*this, {"<d>" + content + "</d>"}));
    return contains(tree, " integer") || contains(tree, " decimal");
  };
  const auto element = [](const std::string& name) { return '<' + name + ">15</" + name + '>'; };
  for (const char* name : {"id", "AccountID", "InvoiceNo", "orderno", "customerid", "Kundennummer", "MsgRef", "Ref2",
                           "Barcode", "id_client", "Account", "SeqNb"}) {
    BOOST_TEST(!is_number(element(name)), name);
  }
  for (const char* name : {"Qty", "NbOfTxs", "NumberOfItems", "paid", "OrderCount", "InvoiceAmount", "year"}) {
    BOOST_TEST(is_number(element(name)), name);
  }
  BOOST_TEST(!is_number("<id value='15'/>"));
  BOOST_TEST(!is_number("<tili>123456789</tili>"));
  BOOST_TEST(is_number("<timestamp>1798901432</timestamp>"));
}

BOOST_AUTO_TEST_CASE(preserved_space_is_neither_lost_nor_added) {
  BOOST_TEST(contains(built_again(*this, "<d xml:space='preserve'><s><p><b>two</b> <i>words</i></p></s></d>"),
                      "<d xml:space=\"preserve\"><s><p><b>two</b> <i>words</i></p></s></d>"));
  BOOST_TEST(contains(built_again(*this, "<d><p xml:space='preserve'><b>one</b><i>word</i></p></d>"),
                      "\n  <p xml:space=\"preserve\"><b>one</b><i>word</i></p>\n"));
  BOOST_TEST(
      !contains(inferred(*this, {"<d xml:space='preserve'><p xml:space='default'> <b>1</b> </p></d>"}), "inner-xml"));
}

BOOST_AUTO_TEST_CASE(a_prefix_in_a_value_keeps_its_namespace) {
  const std::string xml = built_again(*this, R"(<d xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
      <o xmlns:t="urn:A" xsi:type="t:X" of="t:Y"><c>t:Z</c></o><o xmlns:t="urn:B" xsi:type="t:X" of="t:Y"><c>t:Z</c></o></d>)");
  for (const char* part : {R"(xmlns:t="urn:A")", R"(xmlns:t2="urn:B")", R"(xsi:type="t:X" of="t:Y")", "<c>t:Z<",
                           R"(xsi:type="t2:X" of="t2:Y")", "<c>t2:Z<"}) {
    BOOST_TEST(contains(xml, part), part << " in " << xml);
  }
  write("other.xml",
        R"(<d xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><o xmlns:t="urn:C" xsi:type="t:X"/></d>)");
  const Outcome outcome = run("xmlmap flatten other.xml -m t/mapping.yaml");
  BOOST_TEST((outcome.status == 1 && contains(outcome.err, "urn:C")), outcome.err);
}

BOOST_AUTO_TEST_CASE(a_schemas_optional_element_tells_nil_from_absent) {
  write("s.xsd", R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d"><complexType><sequence>
    <element name="k" type="int"/><element name="n" type="int" nillable="true" minOccurs="0"/></sequence></complexType></element></schema>)");
  write("nil.xml", "<d xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'><k>1</k><n xsi:nil='true'/></d>");
  write("absent.xml", "<d><k>1</k></d>");
  const std::string both_ways = " -m m.yaml | xmlmap build - -m m.yaml";
  BOOST_TEST(contains(run("xmlmap infer s.xsd -o m.yaml && xmlmap flatten nil.xml" + both_ways).out,
                      R"(<n xsi:nil="true"/>)"));
  BOOST_TEST(contains(run("xmlmap flatten absent.xml" + both_ways).out, "</k>\n</d>"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
