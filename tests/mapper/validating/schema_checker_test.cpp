#include <boost/test/unit_test.hpp>

#include <thread>

#include "tests/support/flattened.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/validated.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(schema_checker, Validated)

const std::string rows =
    xsd(element("d", sequence(element(
                         "r",
                         sequence("<xs:element name='n' type='xs:int'/>" + text_element("t", optional)) +
                             "<xs:attribute name='k' use='required'><xs:simpleType><xs:restriction base='xs:string'>"
                             "<xs:maxLength value='5'/></xs:restriction></xs:simpleType></xs:attribute>"
                             "<xs:attribute name='id' type='xs:ID'/>",
                         repeated))),
        targeting("urn:d"));

std::string in_root(const std::string& inside) { return "<d xmlns='urn:d'>" + inside + "</d>"; }

std::string keyed(const std::string& name, const std::string& inside, const std::string& constraints) {
  return "<xs:element name='" + name + "'><xs:complexType>" + inside + "</xs:complexType>" + constraints +
         "</xs:element>";
}

std::string constraint(const std::string& tag, const std::string& attributes, const std::string& selector,
                       const std::string& field) {
  return "<xs:" + tag + ' ' + attributes + "><xs:selector xpath='" + selector + "'/><xs:field xpath='" + field +
         "'/></xs:" + tag + '>';
}

BOOST_AUTO_TEST_CASE(each_fault_has_its_rule_and_path_and_validation_goes_on) {
  use(rows);
  BOOST_TEST(faults(in_root("<r k='a'><n>1</n></r>")) == "");
  BOOST_TEST(faults(in_root(
                 "<r k='toolong'><n>x</n></r><r><n>1</n></r><r k=''/><r k='a'><t/></r><r k='a' z=''><n>1</n></r>")) ==
             "value /d/r/@k, value /d/r/n, missing /d/r/@k, missing /d/r, missing /d/r, unexpected /d/r/@z");
  BOOST_TEST(faults("<d/>") == "unexpected /d");
  BOOST_TEST(faults(in_root("text")) == "value /d");
  BOOST_TEST(faults(in_root("<r k='a'><n>x</n>")) == "value /d/r/n, malformed ");
}

BOOST_AUTO_TEST_CASE(a_message_gives_the_path_the_value_what_was_expected_and_the_cure) {
  use(rows);
  const auto message = [&](const std::string& inside) { return findings(in_root(inside)).at(0).message; };
  BOOST_TEST(message("<r k='a'><t/></r>") == "/d/r: n is missing before t; add it");
  BOOST_TEST(message("<r k='toolong'><n>1</n></r>") ==
             "/d/r/@k: expected at most 5 characters, found \"toolong\"; correct the value");
  BOOST_TEST(message("<r k='a'><n xmlns=''>1</n></r>") ==
             "/d/r/n: expected it in the namespace urn:d, found it in no namespace; correct its xmlns or prefix");
  BOOST_TEST(message("<r k='a'><n>" + std::string(100'000, 'x') + "</n></r>").size() < 600U);
}

BOOST_AUTO_TEST_CASE(a_misspelt_name_is_one_fault) {
  use(xsd(element("d", sequence(text_element("Name") + text_element("Town")))));
  BOOST_TEST(faults("<d><Nmae/><Town/></d>") == "unexpected /d/Nmae");
  BOOST_TEST(findings("<d><Name/><town/></d>").at(0).message ==
             "/d/town: expected Town, found town; did you mean Town?");
  BOOST_TEST(faults("<d/>") == "missing /d, missing /d");
}

BOOST_AUTO_TEST_CASE(values_are_judged_whole_and_decoded_once) {
  use(rows);
  BOOST_TEST(faults(in_root("<r k='&amp;#38;'><n>-<!--c--><![CDATA[1]]></n></r>")) == "");
  BOOST_TEST(faults(in_root("<r k='&amp;#38;x'><n>1<!--c-->-2</n></r>")) == "value /d/r/@k, value /d/r/n");
}

BOOST_AUTO_TEST_CASE(nested_counts_are_counted_in_every_way_and_never_unrolled) {
  use(xsd(element("d", sequence(text_element("a", "minOccurs='2' maxOccurs='3'"), "minOccurs='2' maxOccurs='2'"))));
  std::string children;
  for (int count = 0; count <= 7; ++count, children += "<a/>") {
    BOOST_TEST(faults("<d>" + children + "</d>").empty() == (count >= 4 && count <= 6), count);
  }
  use(xsd(element("d", sequence(text_element("a", "maxOccurs='99999999'"), "maxOccurs='99999999'"))));
  for (int count = 0; count < 3000; ++count) children += "<a/>";
  BOOST_TEST(faults("<d>" + children + "</d>") == "");
}

BOOST_AUTO_TEST_CASE(xsi_type_and_nil_and_substitution_follow_the_declaration) {
  use(
      xsd("<xs:complexType name='Base' abstract='true'/><xs:complexType name='Box'><xs:complexContent><xs:extension "
          "base='Base'>" +
          sequence(text_element("side")) +
          "</xs:extension></xs:complexContent></xs:complexType>"
          "<xs:element name='head' type='xs:decimal' nillable='true' block='restriction'/>"
          "<xs:element name='same' substitutionGroup='head'/><xs:element name='narrow' type='xs:int' "
          "substitutionGroup='head'/>" +
          element("d", choice("<xs:element name='shape' type='Base'/><xs:element ref='head'/>"))));
  const auto of = [&](const std::string& inside) {
    return faults("<d xmlns:i='http://www.w3.org/2001/XMLSchema-instance'>" + inside + "</d>");
  };
  BOOST_TEST(of("<shape i:type='Box'><side/></shape>") == "");
  BOOST_TEST(of("<shape/>") == "missing /d/shape/@xsi:type");
  BOOST_TEST(of("<head i:type='Box'/>") == "value /d/head/@xsi:type");
  BOOST_TEST(of("<head i:nil='true'/>") == "");
  BOOST_TEST(of("<head i:nil='true'>1</head>") == "value /d/head");
  BOOST_TEST(of("<same i:nil='true'/>") == "value /d/same/@xsi:nil");
  BOOST_TEST(of("<same>1.5</same>") == "");
  BOOST_TEST(of("<narrow>1</narrow>") == "unexpected /d/narrow");
}

BOOST_AUTO_TEST_CASE(ids_are_unique_within_each_document_and_references_find_them) {
  use(xsd(
      element("d", choice("<xs:element name='id' type='xs:ID'/><xs:element name='to' type='xs:IDREFS'/>", repeated))));
  BOOST_TEST(faults("<d><to>b a</to><id>a</id><id> b </id></d>") == "");
  BOOST_TEST(faults("<d><id>a</id>\n<id>a</id>\n<to>a c</to></d>") == "repeated //id, dangling //to");
  BOOST_TEST(findings("<d><id>a</id>\n<id>a</id></d>").at(0).message ==
             "//id: the element at line 1 has the ID \"a\" already; give each its own");
}

BOOST_AUTO_TEST_CASE(keys_are_compared_by_value_and_a_reference_finds_those_of_inner_scopes) {
  const std::string number = "<xs:attribute name='n' type='xs:decimal'/>";
  use(xsd(
      keyed("d",
            choice(keyed("g", sequence(element("k", number, repeated)), constraint("key", "name='key'", "k", "@n")) +
                       element("to", number),
                   repeated),
            constraint("keyref", "name='ref' refer='key'", "to", "@n"))));
  BOOST_TEST(faults("<d><to n='2.0'/><g><k n='1'/></g><g><k n='1'/><k n='2'/></g><to/></d>") == "");
  BOOST_TEST(faults("<d><g><k n='1'/><k n='01.0'/><k/></g></d>") == "value /d/g/k, repeated /d/g/k");
  BOOST_TEST(faults("<d><g><k n='1'/></g><g><k n='1'/></g>\n<to n='1'/>\n<to n='3'/></d>") ==
             "dangling /d/to, dangling /d/to");
}

BOOST_AUTO_TEST_CASE(findings_depend_neither_on_threads_nor_on_memory) {
  use(xsd(keyed(
      "d",
      sequence(text_element("head") +
               element("r",
                       sequence("<xs:element name='n' type='xs:int'/>") + "<xs:attribute name='to' type='xs:int'/>",
                       "maxOccurs='11999'")),
      constraint("key", "name='key'", "r", "n") + constraint("keyref", "name='ref' refer='key'", ".//r", "@to"))));
  std::string document = "<d><head/>\n";
  for (int line = 2; line < 12'002; ++line) {
    const std::string number = line == 7'000 ? "x" : std::to_string(line == 9'000 ? 5 : line);
    document += "<r to='" + std::to_string(line == 8'000 ? 1 : 2 + line % 5'000) + "'><n>" + number + "</n>";
    document += "<!--" + std::string(200, '.') + "--></r>\n";
  }
  for (const auto& [threads, memory] : {std::pair{1, 256 << 20}, {4, 256 << 20}, {2, 64 << 10}}) {
    options.threads = threads;
    options.memory = memory;
    std::string seen;
    for (const Finding& finding : findings(document + "</d>"))
      seen += std::to_string(finding.line) + ' ' + finding.rule + ';';
    BOOST_TEST(seen == "7000 value;12001 unexpected;8000 dangling;9000 repeated;");
  }
}

BOOST_AUTO_TEST_CASE(flatten_rejects_the_same_rows_on_any_number_of_threads) {
  use(rows);
  std::string records;
  for (int number = 1; number <= 300; ++number) {
    const std::string n = number == 120 ? "" : "<n>" + std::to_string(number) + (number == 200 ? "x</n>" : "</n>");
    records += "<r k='a' id='i" + std::to_string(number) + "'>" + n + "<t/></r>\n";
  }
  const std::string yaml = "schema: " + path("s.xsd") + "\ntree: {d/r: {$loop: r, n: n, t: t}}";
  FlattenOptions flattening = with_rejects();
  flattening.validate = true;
  for (const std::size_t threads : {1, 3}) {
    flattening.threads = threads;
    flattening.piece_bytes = 300;
    const Flattened result =
        flatten_documents(yaml, {in_root(records), in_root(records + "<r k='a' id='i77'><n>1</n></r>")}, flattening);
    BOOST_TEST(result.summary.tables[0].rows == 298U);
    BOOST_TEST(result.summary.rejects == 3U);
    for (const char* reject : {"1.xml,120,r,", "1.xml,200,r,", "2.xml,301,"})
      BOOST_TEST(contains(result.rejects, reject), result.rejects);
  }
}

BOOST_AUTO_TEST_CASE(several_files_may_add_to_one_namespace) {
  write("a.xsd", xsd(text_element("a"), targeting("urn:o")));
  write("b.xsd", xsd(text_element("b"), targeting("urn:o")));
  write("copy.xsd", xsd(text_element("a"), targeting("urn:o")));
  std::string body;
  for (const std::string file : {"a", "b", "copy"})
    body += "<xs:import namespace='urn:o' schemaLocation='" + file + ".xsd'/>";
  use(xsd(body + element("d", sequence("<xs:element ref='o:a'/><xs:element ref='o:b'/>")), "xmlns:o='urn:o'"));
  BOOST_TEST(faults("<d xmlns:o='urn:o'><o:a/><o:b/></d>") == "");
}

BOOST_AUTO_TEST_CASE(each_document_is_judged_by_the_schema_of_its_version) {
  options.schema_files = {write("1.xsd", xsd("<xs:element name='d' type='xs:int'/>", targeting("urn:1"))),
                          write("2.xsd", xsd("<xs:element name='d' type='xs:date'/>", targeting("urn:2")))};
  BOOST_TEST(faults("<d xmlns='urn:1'>7</d>") == "");
  BOOST_TEST(faults("<d xmlns='urn:2'>7</d>") == "value /d");
  BOOST_TEST(contains(findings("<d xmlns='urn:3'/>").at(0).message, "name the schema of this version too"));
}

BOOST_AUTO_TEST_CASE(a_schema_that_would_be_half_applied_is_refused_at_its_own_line) {
  const auto restricted = [](const std::string& base, const std::string& facet) {
    return "<xs:simpleType name='T'><xs:restriction base='xs:" + base + "'>" + facet +
           "</xs:restriction></xs:simpleType>";
  };
  for (const auto& [body, cause] : std::vector<std::pair<std::string, std::string>>{
           {element("d", sequence("", "minOccurs='2'")), "above maxOccurs"},
           {element("d", sequence(text_element("a", "maxOccur='2'"))), "no attribute maxOccur"},
           {element("d", "<xs:attribute name='a' use='mandatory'/>"), "mandatory"},
           {element("d", text_element("a")), "cannot hold element"},
           {restricted("string", "<xs:maxLenght value='3'/>"), "cannot hold maxLenght"},
           {restricted("string", "<xs:pattern value='(a'/>"), "not closed"},
           {restricted("string", "<xs:maxInclusive value='3'/>"), "does not apply"},
           {restricted("int", "<xs:enumeration value='x'/>"), "base type"},
           {"<xs:element name='d' type='xs:strng'/>", "no type strng"},
           {"<xs:element name='d' type='xs:int' default='x'/>", "does not fit"},
           {keyed("d", "", constraint("key", "name='k'", "a[1]", ".")), "no path"},
           {keyed("d", "", constraint("keyref", "name='k' refer='gone'", "a", ".")), "named gone"}}) {
    use(xsd("<xs:annotation>\n\n</xs:annotation>\n" + body));
    const Error error = error_of([&] { faults("<d/>"); });
    BOOST_TEST((error.code() == ErrorCode::mapping));
    BOOST_TEST(error.place().line == 4U);
    BOOST_TEST(contains(error.cause(), cause), error.what());
  }
}

BOOST_AUTO_TEST_CASE(a_dtd_is_checked_for_content_attributes_and_references) {
  use(R"(<!ELEMENT d (r+, m:n?)> <!ELEMENT r (#PCDATA)> <!ELEMENT m:n EMPTY> <!ELEMENT odd ((r, odd)?, r)>
    <!ATTLIST r id ID #IMPLIED to IDREFS #IMPLIED side (in | out) #IMPLIED xml:lang NMTOKEN #IMPLIED>)",
      "s.dtd");
  BOOST_TEST(faults("<d xmlns:m='u'><r to='b a' xml:lang='en' id='a'/><r id='b' side='in'>t</r><m:n/></d>") == "");
  BOOST_TEST(faults("<d><r side='up' to='gone' xml:lang='e n'/></d>") ==
             "value /d/r/@side, value /d/r/@xml:lang, dangling //r/@to");
  BOOST_TEST(findings("<d><r/><other/></d>").at(0).message ==
             "/d/other: expected one of r, m:n, found other; remove it");
  BOOST_TEST(faults("<odd><r/><odd><r/></odd><r/></odd>") == "");
}

BOOST_AUTO_TEST_CASE(an_element_that_a_dtd_never_declares_is_still_required_or_optional) {
  use("<!ELEMENT needs (a, u)> <!ELEMENT may (a | u?)> <!ELEMENT a EMPTY>", "s.dtd");
  BOOST_TEST(faults("<needs><a/></needs>") == "missing /needs");
  BOOST_TEST(faults("<may/>") == "");
  BOOST_TEST(faults("<may><a/></may>") == "");
}

BOOST_AUTO_TEST_CASE(the_command_lists_findings_and_its_status_tells_documents_from_schemas) {
  write("s.xsd", xsd("<xs:element name='d' type='xs:int'/>"));
  write("in/bad.xml", "\n<d>x</d>");
  write("in/good.xml", "<d>1</d>");
  const Outcome bad = run("xmlmap validate in --schema s.xsd --format jsonl");
  BOOST_TEST(bad.status == 1);
  BOOST_TEST(bad.out == R"({"source":"in/bad.xml","line":2,"path":"/d","rule":"value","level":"error",)"
                        R"("message":"/d: expected a whole number, found \"x\"; correct the value"})"
                        "\n");
  BOOST_TEST(bad.err == "2 documents, 1 not valid: 1 finding\n");
  BOOST_TEST(run("gzip < in/good.xml | xmlmap validate - --schema s.xsd").status == 0);
  BOOST_TEST(run("xmlmap validate in --schema in/good.xml").status == 2);
  write("m.yaml", "schema: s.xsd\nembedded: {column: xml}\ntree: {d: {$loop: d, $column: v}}");
  write("rows.csv", "xml\n<d>1</d>\n<d>y</d>\n");
  BOOST_TEST(run("xmlmap validate rows.csv -m m.yaml").out.starts_with("rows.csv:3: /d: expected"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
