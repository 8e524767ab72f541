#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/support/flattened.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/validated.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(asserting_checker, Validated)

std::string asserts(const std::string& test) { return "<xs:assert test=\"" + test + "\"/>"; }
std::string typed(const std::string& name, const std::string& type, const std::string& more = "") {
  return "<xs:element name='" + name + "' type='" + type + "' " + more + "/>";
}

/// Orders whose total is the sum of their lines, under a root with `root_test`.
std::string orders_schema(const std::string& root_test = "true()") {
  const std::string order = element("o",
                                    sequence(typed("l", "xs:decimal", repeated)) +
                                        "<xs:attribute name='total' type='xs:decimal'/>" + asserts("@total eq sum(l)"),
                                    repeated);
  return xsd(element("d", sequence(typed("head", "xs:int", repeated) + order + typed("foot", "xs:int", repeated)) +
                              asserts(root_test)));
}

BOOST_AUTO_TEST_CASE(an_assertion_sees_typed_values_and_names_its_element) {
  use(orders_schema());
  BOOST_TEST(faults("<d><o total='0.3'><l>0.1</l><l> 0.20 </l></o></d>") == "");
  const std::vector<Finding> found = findings("<d>\n<o total='1'>\n<l>2</l>\n</o><o total='0'/></d>");
  BOOST_REQUIRE(found.size() == 1U);
  BOOST_TEST(found[0].rule == "assertion");
  BOOST_TEST(found[0].line == 2U);
  BOOST_TEST(contains(found[0].message, "/d/o: expected @total eq sum(l)"));
}

BOOST_AUTO_TEST_CASE(a_wrong_value_is_one_finding) {
  use(orders_schema());
  BOOST_TEST(faults("<d><o total='1'><l>one</l></o><o total='x'/></d>") == "value /d/o/l, value /d/o/@total");
}

BOOST_AUTO_TEST_CASE(an_assertion_sees_defaults_and_mixed_text_but_nothing_outside_its_element) {
  const auto faults_under = [&](const std::string& test) {
    use(xsd(element("d", sequence("<xs:element name='e' maxOccurs='2'><xs:complexType mixed='true'>" +
                                  sequence(typed("n", "xs:int", "default='7'")) +
                                  "<xs:attribute name='a' type='xs:int' default='3'/>" + asserts(test) +
                                  "</xs:complexType></xs:element>") +
                             asserts("e"))));
    return faults("<d><e>x<!--c--> <n/> </e><e>x <n>7</n> </e></d>");
  };
  for (const char* test :
       {"@a + n eq 10", "string() eq 'x 7 '", "empty(preceding-sibling::* | ancestor::*)", "empty($value)"})
    BOOST_TEST(faults_under(test) == "", test);
  for (const char* test : {"@a eq 4", "//n", "n idiv 0"})
    BOOST_TEST(faults_under(test) == "assertion /d/e, assertion /d/e", test);
}

BOOST_AUTO_TEST_CASE(a_derived_type_keeps_the_assertions_of_its_base) {
  use(xsd("<xs:complexType name='A'><xs:simpleContent><xs:extension base='xs:int'>" + asserts("$value gt 0") +
          "</xs:extension></xs:simpleContent></xs:complexType>" +
          element("d",
                  "<xs:simpleContent><xs:extension base='A'><xs:assert test='$value lt 9' x:message='one digit' "
                  "xmlns:x='urn:x'/></xs:extension></xs:simpleContent>")));
  BOOST_TEST(faults("<d>5</d>") == "");
  BOOST_TEST(faults("<d>0</d>") == "assertion /d");
  BOOST_TEST(contains(findings("<d>10</d>").at(0).message, "/d: one digit"));
}

BOOST_AUTO_TEST_CASE(an_assertion_facet_holds_in_attributes_lists_and_unions) {
  use(
      xsd("<xs:simpleType name='Even'><xs:restriction base='xs:int'><xs:assertion test='$value mod 2 = "
          "0'/></xs:restriction></xs:simpleType>"
          "<xs:simpleType name='List'><xs:list itemType='Even'/></xs:simpleType>"
          "<xs:simpleType name='Either'><xs:union memberTypes='Even xs:date'/></xs:simpleType>" +
          element("d", sequence(typed("l", "List", repeated)) + "<xs:attribute name='a' type='Either'/>")));
  BOOST_TEST(faults("<d a='2027-01-01'><l>2 4</l></d>") == "");
  BOOST_TEST(faults("<d a='3'><l>2</l><l>2 5</l></d>") == "value /d/@a, value /d/l");
  BOOST_TEST(
      contains(findings("<d><l>5</l></d>").at(0).message, "expected a value for which $value mod 2 = 0, found \"5\""));
}

BOOST_AUTO_TEST_CASE(a_test_that_is_no_xpath_is_the_schemas_mistake) {
  for (const char* test : {"a +", "no-such-function()", "$other", "p:a"}) {
    use(xsd(element("d", asserts(test))));
    BOOST_TEST((error_of([&] { findings("<d/>"); }).code() == ErrorCode::mapping), test);
  }
}

const std::string payments = xsd(
    "<xs:complexType name='Pay'><xs:sequence><xs:any minOccurs='0' processContents='lax'/></xs:sequence><xs:attribute "
    "name='by'/></xs:complexType>"
    "<xs:complexType name='Card'><xs:complexContent><xs:restriction base='Pay'>" +
    sequence(typed("card", "xs:int")) +
    "</xs:restriction></xs:complexContent></xs:complexType>"
    "<xs:complexType name='Bank'><xs:complexContent><xs:restriction base='Pay'>" +
    sequence(text_element("iban")) + "</xs:restriction></xs:complexContent></xs:complexType>" +
    element(
        "d",
        sequence(
            "<xs:element name='p' type='Pay' maxOccurs='unbounded'><xs:alternative test=\"@by = 'card'\" type='Card'/>"
            "<xs:alternative test=\"@by = 'bank'\" type='Bank'/><xs:alternative type='xs:error'/></xs:element>") +
            "<xs:attribute name='by' inheritable='true'/>"));

BOOST_AUTO_TEST_CASE(the_first_true_alternative_gives_the_type) {
  use(payments);
  BOOST_TEST(faults("<d><p by='card'><card>1</card></p><p by='bank'><iban/></p></d>") == "");
  BOOST_TEST(faults("<d><p by='card'><card>1</card></p><p by='card'><iban/></p><p/></d>") ==
             "unexpected /d/p/iban, value /d/p");
  BOOST_TEST(faults("<d by='bank'><p><iban/></p><p by='card'><card>1</card></p></d>") == "");
}

BOOST_AUTO_TEST_CASE(inference_and_build_know_the_children_of_all_alternatives) {
  use(payments);
  write("in.xml", "<d><p by='card'><card>1</card></p><p by='bank'><iban>X</iban></p></d>");
  const Outcome outcome =
      run("xmlmap infer s.xsd -o m.yaml && xmlmap flatten in.xml -m m.yaml --strict --validate -o t/ && "
          "xmlmap build t/ -m m.yaml | tr -d ' \\n'");
  BOOST_TEST(contains(outcome.out, R"(<d><pby="card"><card>1</card></p><pby="bank"><iban>X</iban></p></d>)"),
             outcome.err);
  BOOST_TEST(!contains(read("m.yaml"), "xsi:type"));
}

BOOST_AUTO_TEST_CASE(an_all_group_takes_repeats_wildcards_groups_and_extensions) {
  use(xsd("<xs:group name='G'><xs:all>" + text_element("g") + "</xs:all></xs:group><xs:complexType name='A'><xs:all>" +
          text_element("a", "minOccurs='2' maxOccurs='3'") + "<xs:group ref='G'/></xs:all></xs:complexType>" +
          element("d", "<xs:complexContent><xs:extension base='A'><xs:all>" + text_element("b") +
                           "<xs:any namespace='##other' processContents='skip' "
                           "minOccurs='0'/></xs:all></xs:extension></xs:complexContent>")));
  BOOST_TEST(faults("<d><a/><b/><x xmlns='urn:x'/><g/><a/></d>") == "");
  BOOST_TEST(faults("<d><b/><a/></d>") == "missing /d, missing /d");
  BOOST_TEST(faults("<d><a/><a/><a/><a/><b/><g/></d>") == "unexpected /d/a");
}

BOOST_AUTO_TEST_CASE(a_file_for_both_versions_is_read_as_for_11) {
  use(xsd(element("d", "<xs:attribute name='a'/><xs:assert test='@a' vc:minVersion='1.1'/>"),
          "xmlns:vc='http://www.w3.org/2007/XMLSchema-versioning'"));
  BOOST_TEST(faults("<d/>") == "assertion /d");
}

BOOST_AUTO_TEST_CASE(flatten_rejects_the_rows_that_fail_on_any_number_of_threads) {
  std::mt19937 random(11);
  std::string document = "<d><head>1</head>\n";
  std::vector<int> wrong_lines;
  for (int line = 2; line < 402; ++line) {
    const int one = static_cast<int>(random() % 100);
    const bool is_wrong = random() % 40 == 0;
    if (is_wrong) wrong_lines.push_back(line);
    document += fmt::format("<o total='{}'><l>{}</l><l>1</l></o>\n", one + (is_wrong ? 2 : 1), one);
  }
  for (int count = 0; count < 100; ++count) document += "<foot>2</foot>\n";
  FlattenOptions flattening = with_rejects();
  flattening.validate = true;
  flattening.piece_bytes = 300;
  // The root reads none of its children, some that come in runs, and all.
  for (const char* root_test : {"true()", "head eq 1 and sum(foot) eq 200", "count(.//l) eq 800"}) {
    use(orders_schema(root_test));
    for (const std::size_t threads : {1, 3}) {
      flattening.threads = threads;
      const Flattened result = flatten_documents(
          "schema: " + path("s.xsd") + "\ntree: {d/o: {$loop: o, '@total': total}}", {document + "</d>"}, flattening);
      BOOST_TEST(result.summary.rejects == wrong_lines.size(), root_test);
      BOOST_TEST(result.summary.tables[0].rows == 400 - wrong_lines.size());
      for (const int line : wrong_lines) BOOST_TEST(contains(result.rejects, fmt::format("1.xml,{},o,", line)));
    }
  }
}

BOOST_AUTO_TEST_CASE(build_and_append_reject_the_row_that_wrote_the_element) {
  use(orders_schema());
  write("m.yaml", "schema: s.xsd\ntree: {d/o: {$loop: o, '@total': total, l: amount}}");
  write("o.csv", "total,amount\n1,1\n2,3\n4,4\n");
  for (const std::string append : {"", " --append"}) {
    BOOST_TEST(run("xmlmap build o.csv -m m.yaml -o d.xml --rejects bad.csv" + append).status == 3);
    BOOST_TEST(contains(read("bad.csv"), "o.csv,3,o,,d/o: expected @total eq sum(l)"), read("bad.csv"));
  }
  BOOST_TEST(run("grep -o 'total=.[0-9]' d.xml | cut -c8 | tr -d '\\n'").out == "1414");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
