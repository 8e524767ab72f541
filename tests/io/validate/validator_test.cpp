#include "io/validate/validator.hpp"

#include <boost/test/unit_test.hpp>

#include <thread>

#include "io/xml/reader.hpp"
#include "model/schema/schema.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(validator, Scratch)

CompiledSchema compiled(const std::filesystem::path& file) { return CompiledSchema(Schema::load({&file, 1})); }

/// Each fault as "KIND SUBJECT", where the subject is what the message starts with.
struct Faults {
  explicit Faults(const CompiledSchema& schema)
      : validator(schema, [this](const SchemaFault& fault) {
          const char* const kinds[] = {"value ", "missing ", "unexpected ", "other "};
          seen += (seen.empty() ? "" : ", ") + (kinds[static_cast<int>(fault.kind)] + fault.element->local) +
                  (fault.attribute.empty() ? "" : '@' + fault.attribute);
          last_message = fault.message;
        }) {}

  std::string of(std::string_view document, std::size_t piece_bytes = 4096) {
    seen.clear();
    read_xml(std::make_unique<MemorySource>(document), "in.xml", validator, {.piece_bytes = piece_bytes});
    return seen;
  }

  Validator validator;
  std::string seen;
  std::string last_message;
};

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

BOOST_AUTO_TEST_CASE(each_fault_has_its_kind_and_subject_and_validation_goes_on) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  Faults faults(schema);
  BOOST_TEST(faults.of(in_root("<r k='a'><n>1</n></r>")) == "");
  BOOST_TEST(faults.of(in_root(
                 "<r k='toolong'><n>x</n></r><r><n>1</n></r><r k=''/><r k='a'><t/></r><r k='a' z=''><n>1</n></r>")) ==
             "value r@k, value n, missing r@k, missing r, unexpected t, other r@z");
  BOOST_TEST(faults.of("<d/>") == "other d");
  BOOST_TEST(faults.of(in_root("")) == "");
}

BOOST_AUTO_TEST_CASE(a_message_names_the_place_and_what_is_wanted_without_namespaces) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  Faults faults(schema);
  faults.of(in_root("<r k='a'><t/></r>"));
  BOOST_TEST(faults.last_message == "r/t: the schema expects n here");
  faults.of(in_root("<r k='a'/>"));
  BOOST_TEST(faults.last_message == "d/r: n is missing");
  faults.of(in_root("<r k='a'><n>" + std::string(100'000, 'x') + "</n></r>"));
  BOOST_TEST(faults.last_message.size() < 600U);
}

BOOST_AUTO_TEST_CASE(values_are_judged_whole_and_decoded_once) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  Faults faults(schema);
  BOOST_TEST(faults.of(in_root("<r k='&amp;#38;'><n>-<!--c--><![CDATA[1]]></n></r>"), 1) == "");
  BOOST_TEST(faults.of(in_root("<r k='&amp;#38;x'><n>1<!--c-->-2</n></r>"), 1) == "value r@k, value n");
}

BOOST_AUTO_TEST_CASE(ids_are_unique_within_each_document) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  Faults faults(schema);
  const std::string row = "<r k='a' id='x'><n>1</n></r>";
  BOOST_TEST(faults.of(in_root(row + row)) == "other r@id");
  BOOST_TEST(faults.of(in_root(row)) == "");
}

BOOST_AUTO_TEST_CASE(identity_constraints_are_checked) {
  const CompiledSchema schema =
      compiled(write("s.xsd", xsd("<xs:element name='d'><xs:complexType>" + sequence(text_element("r", repeated)) +
                                  "</xs:complexType><xs:unique name='u'><xs:selector xpath='r'/><xs:field "
                                  "xpath='.'/></xs:unique></xs:element>")));
  BOOST_TEST(Faults(schema).of("<d><r>1</r><r>2</r></d>") == "");
  BOOST_TEST(Faults(schema).of("<d><r>1</r><r>1</r></d>") == "other r");
}

BOOST_AUTO_TEST_CASE(a_document_that_was_cut_off_does_not_disturb_the_next) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  Faults faults(schema);
  BOOST_CHECK_THROW(faults.of("<d xmlns='urn:d'><r k='a'><n>x"), Error);
  BOOST_TEST(faults.of(in_root("<r k='a'><n>1</n></r>")) == "");
}

BOOST_AUTO_TEST_CASE(several_files_may_add_to_one_namespace) {
  write("a.xsd", xsd(text_element("a"), targeting("urn:o")));
  write("b.xsd", xsd(text_element("b"), targeting("urn:o")));
  write("copy.xsd", xsd(text_element("a"), targeting("urn:o")));
  std::string body;
  for (const std::string file : {"a", "b", "copy"})
    body += "<xs:import namespace='urn:o' schemaLocation='" + file + ".xsd'/>";
  body += element("d", sequence("<xs:element ref='o:a'/><xs:element ref='o:b'/>"));
  const CompiledSchema schema = compiled(write("s.xsd", xsd(body, "xmlns:o='urn:o'")));
  BOOST_TEST(Faults(schema).of("<d xmlns:o='urn:o'><o:a/><o:b/></d>") == "");
}

BOOST_AUTO_TEST_CASE(an_incorrect_schema_is_refused_at_its_own_line) {
  const std::string file =
      write("s.xsd", xsd("<xs:annotation>\n\n</xs:annotation>\n" + element("d", sequence("", "minOccurs='2'"))));
  const Error error = error_of([&] { compiled(file); });
  BOOST_TEST(error.place().source == file);
  BOOST_TEST(error.place().line == 4U);
}

BOOST_AUTO_TEST_CASE(a_dtd_is_checked_for_content_attributes_and_references) {
  const CompiledSchema schema =
      compiled(write("s.dtd", R"(<!ELEMENT d (r+, m:n?)> <!ELEMENT r (#PCDATA)> <!ELEMENT m:n EMPTY>
    <!ATTLIST r id ID #IMPLIED to IDREFS #IMPLIED side (in | out) #IMPLIED xml:lang CDATA #IMPLIED>)"));
  Faults faults(schema);
  BOOST_TEST(faults.of("<d xmlns:m='u'><r to='b a' xml:lang='en' id='a'/><r id='b' side='in'>t</r><m:n/></d>") == "");
  BOOST_TEST(faults.of("<d><r side='up' to='gone'/></d>") == "value r@side, other d");
  BOOST_TEST(faults.of("<d><r/><x/></d>") == "unexpected x");
  BOOST_TEST(faults.last_message == "d/x: the schema expects one of r, m:n here");
}

BOOST_AUTO_TEST_CASE(an_ambiguous_dtd_is_refused_with_the_elements_name) {
  const Error error = error_of([&] { compiled(write("s.dtd", "<!ELEMENT a EMPTY> <!ELEMENT odd ((a, odd)?, a)>")); });
  BOOST_TEST(error.place().line == 0U);
  BOOST_TEST(contains(error.cause(), "odd"));
}

BOOST_AUTO_TEST_CASE(threads_share_a_compiled_schema) {
  const CompiledSchema schema = compiled(write("s.xsd", rows));
  std::vector<std::string> results(4);
  {
    std::vector<std::jthread> threads;
    threads.reserve(results.size());
    for (std::string& result : results) {
      threads.emplace_back([&] {
        Faults faults(schema);
        for (int round = 0; round < 50; ++round) result = faults.of(in_root("<r k='a'><n>x</n></r>"));
      });
    }
  }
  for (const std::string& result : results) BOOST_TEST(result == "value n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
