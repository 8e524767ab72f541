#include "model/schema/schema.hpp"

#include <boost/test/unit_test.hpp>

#include "model/schema/content_model.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(schema_files, Scratch)

std::shared_ptr<const Schema> load(const std::vector<std::filesystem::path>& files) { return Schema::load(files); }

/// The children and attributes of the first root, as "{uri}a b* @c".
std::string inside_root(const std::vector<std::filesystem::path>& files) {
  const auto schema = load(files);
  const ContentModel content(*schema, {schema->roots.front()->type});
  const auto spelt = [](const ExpandedName& name) {
    return (name.uri.empty() ? "" : '{' + name.uri + '}') + name.local;
  };
  std::string text;
  for (const ContentModel::Leaf& leaf : content.leaves()) {
    text += (leaf.particle->element ? spelt(leaf.particle->element->name) : "any") + (leaf.repeats() ? "* " : " ");
  }
  for (const AttributeDeclaration& attribute : content.attributes()) text += '@' + spelt(attribute.name) + ' ';
  return text.substr(0, text.size() - 1);
}

const std::string uses_other = element("d", sequence("<xs:element ref='o:x'/>"));
const std::string other_schema = xsd(text_element("x"), targeting("urn:o"));

std::string importing(const std::string& location) {
  return xsd("\n<xs:import namespace='urn:o' schemaLocation='" + location + "'/>" + uses_other, "xmlns:o='urn:o'");
}

BOOST_AUTO_TEST_CASE(an_extension_follows_its_base_and_groups_are_spelt_out) {
  const std::string body = R"(<xs:element name='d' type='Full'/>
    <xs:complexType name='Full'><xs:complexContent><xs:extension base='Base'>
      <xs:group ref='Tail' maxOccurs='2'/><xs:attributeGroup ref='More'/></xs:extension></xs:complexContent></xs:complexType>
    <xs:complexType name='Base'><xs:sequence><xs:element name='a'/><xs:element name='never' minOccurs='0' maxOccurs='0'/>
      </xs:sequence><xs:attribute name='p'/></xs:complexType>
    <xs:group name='Tail'><xs:choice><xs:element name='b'/><xs:any namespace='##other'/></xs:choice></xs:group>
    <xs:attributeGroup name='More'><xs:attribute name='q'/></xs:attributeGroup>)";
  BOOST_TEST(inside_root({write("s.xsd", xsd(body))}) == "a b* any* @p @q");
}

BOOST_AUTO_TEST_CASE(a_restriction_replaces_the_content_and_keeps_attributes_that_it_does_not_prohibit) {
  const std::string body = R"(<xs:element name='d' type='Narrow'/>
    <xs:complexType name='Base'><xs:sequence><xs:element name='a' minOccurs='0'/><xs:element name='b'/></xs:sequence>
      <xs:attribute name='p'/><xs:attribute name='q'/></xs:complexType>
    <xs:complexType name='Narrow'><xs:complexContent><xs:restriction base='Base'>
      <xs:sequence><xs:element name='b'/></xs:sequence><xs:attribute name='p' use='prohibited'/>
    </xs:restriction></xs:complexContent></xs:complexType>)";
  BOOST_TEST(inside_root({write("s.xsd", xsd(body))}) == "b @q");
}

BOOST_AUTO_TEST_CASE(local_names_are_qualified_only_where_the_form_says_so) {
  const std::string body = element("d", sequence(text_element("a") + text_element("b", "form='qualified'")) +
                                            "<xs:attribute name='p'/><xs:attribute name='q' form='qualified'/>");
  BOOST_TEST(inside_root({write("s.xsd", xsd(body, "targetNamespace='u'"))}) == "a {u}b @p @{u}q");
}

BOOST_AUTO_TEST_CASE(a_substitution_group_stands_for_its_members_but_not_for_an_abstract_head) {
  const std::string body = element("d", sequence("<xs:element ref='head' maxOccurs='9'/>")) +
                           text_element("head", "abstract='true'") + "<xs:element name='a' substitutionGroup='head'/>" +
                           "<xs:element name='b' substitutionGroup='a'/>";
  BOOST_TEST(inside_root({write("s.xsd", xsd(body))}) == "a* b*");
}

BOOST_AUTO_TEST_CASE(an_included_schema_with_no_namespace_takes_that_of_its_includer) {
  write("sub dir/t.xsd", xsd("<xs:include schemaLocation='../s.xsd'/><xs:complexType name='T'>" +
                             sequence("<xs:element ref='a'/>") + "</xs:complexType>" + text_element("a")));
  const std::string body = "<xs:include schemaLocation='sub%20dir/t.xsd'/><xs:element name='d' type='T'/>";
  BOOST_TEST(inside_root({write("s.xsd", xsd(body, targeting("u")))}) == "{u}a");
}

BOOST_AUTO_TEST_CASE(a_redefinition_builds_on_the_original_and_replaces_it_everywhere) {
  write("old.xsd", xsd("<xs:element name='d' type='T'/><xs:complexType name='T'><xs:group ref='G'/></xs:complexType>"
                       "<xs:group name='G'>" +
                       sequence(text_element("a")) + "</xs:group>"));
  const std::string body = "<xs:redefine schemaLocation='old.xsd'><xs:group name='G'>" +
                           sequence("<xs:group ref='G'/>" + text_element("b")) +
                           "</xs:group><xs:complexType name='T'><xs:complexContent><xs:extension base='T'>" +
                           sequence(text_element("c")) +
                           "</xs:extension></xs:complexContent></xs:complexType></xs:redefine>";
  BOOST_TEST(inside_root({write("s.xsd", xsd(body))}) == "a b c");
}

BOOST_AUTO_TEST_CASE(a_url_is_found_through_a_catalog_or_beside_the_schema_or_among_the_named_files) {
  const std::string schema = importing("http://schemas.invalid/v1/o.xsd");
  write("a/copies/v1/o.xsd", other_schema);
  write("a/catalog.xml", R"(<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
    <rewriteURI uriStartString="http://schemas.invalid/" rewritePrefix="copies/"/></catalog>)");
  BOOST_TEST(inside_root({write("a/s.xsd", schema)}) == "{urn:o}x");
  write("b/o.xsd", other_schema);
  BOOST_TEST(inside_root({write("b/s.xsd", schema)}) == "{urn:o}x");
  BOOST_TEST(inside_root({write("c/s.xsd", schema), write("elsewhere.xsd", other_schema)}) == "{urn:o}x");
}

BOOST_AUTO_TEST_CASE(the_xml_attributes_need_no_file) {
  const std::string body =
      "<xs:import namespace='http://www.w3.org/XML/1998/namespace' "
      "schemaLocation='http://schemas.invalid/xml.xsd'/>" +
      element("d", "<xs:attribute ref='xml:lang'/>");
  BOOST_TEST(inside_root({write("s.xsd", xsd(body))}) == "@{http://www.w3.org/XML/1998/namespace}lang");
}

BOOST_AUTO_TEST_CASE(a_missing_import_is_named_with_its_line) {
  const Error error = error_of([&] { load({write("s.xsd", importing("gone.xsd"))}); });
  BOOST_TEST(error.place().line == 2U);
  BOOST_TEST(contains(error.cause(), "cannot find gone.xsd"));
}

BOOST_AUTO_TEST_CASE(the_unread_parts_of_xsd_11_are_refused_unless_they_are_marked_as_optional) {
  const auto with_open_content = [&](const std::string& marks, const std::string& root_marks = "") {
    return write("s.xsd", xsd(element("d", "<xs:openContent " + marks + "><xs:any/></xs:openContent>" +
                                               sequence(text_element("a"))),
                              "xmlns:vc='http://www.w3.org/2007/XMLSchema-versioning' " + root_marks));
  };
  const std::string marked = "vc:minVersion='1.1'";
  BOOST_TEST(contains(error_of([&] { load({with_open_content("")}); }).cause(), "xs:openContent is a part of XSD 1.1"));
  BOOST_TEST(contains(error_of([&] { load({with_open_content("", marked)}); }).cause(), "XSD 1.1"));
  BOOST_TEST(inside_root({with_open_content(marked)}) == "a");
}

BOOST_AUTO_TEST_CASE(a_broken_schema_is_a_mapping_error_that_names_the_cause) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "empty"},
           {"<d/>", "no XML Schema"},
           {"<xs:schema", "cannot be used"},
           {xsd("<xs:element name='d' type='Gone'/>"), "no type Gone"},
           {xsd("<xs:element name='d' type='p:T'/>"), "prefix"},
           {xsd(text_element("d") + text_element("d")), "already"},
           {xsd(element("d", sequence("", "maxOccurs='many'"))), "must be a number"},
           {xsd("<xs:element name='d' substitutionGroup='d'/>"), "itself"},
           {xsd("<xs:element name='d' type='T'/><xs:simpleType name='T'><xs:restriction base='T'/></xs:simpleType>"),
            "itself"},
           {xsd(element("d", "<xs:group ref='G'/>") + "<xs:group name='G'>" + sequence("<xs:group ref='G'/>") +
                "</xs:group>"),
            "itself"}}) {
    const Error error = error_of([&, &text = text] { load({write("s.xsd", text)}); });
    BOOST_TEST((error.code() == ErrorCode::mapping));
    BOOST_TEST(contains(error.cause(), cause), error.what());
  }
}

BOOST_AUTO_TEST_CASE(a_dtd_gives_the_same_model_with_its_modules) {
  write("names.mod", "<!ENTITY % names 'b | m:c'>");
  const std::string dtd = R"(<!ENTITY % module SYSTEM "names.mod"> %module;
    <!ELEMENT d (a, (%names;)*, undeclared?)> <!ATTLIST d p CDATA #REQUIRED xmlns:m CDATA #FIXED "urn:m">
    <!ELEMENT a (#PCDATA)> <!ELEMENT b EMPTY> <!ELEMENT m:c ANY>)";
  BOOST_TEST(inside_root({write("s.dtd", dtd)}) == "a b* m:c* @p");
  std::filesystem::remove(path("names.mod"));
  BOOST_TEST(contains(error_of([&] { load({path("s.dtd")}); }).cause(), "names.mod"));
  BOOST_TEST(contains(error_of([&] { load({path("s.dtd"), "s.xsd"}); }).cause(), "cannot be combined"));
}

BOOST_AUTO_TEST_CASE(a_dtd_finds_a_module_from_the_web_beside_it_and_the_first_declaration_counts) {
  write("a.mod", "<!ELEMENT a EMPTY>");
  const std::string dtd = R"(<!ELEMENT d (a)> <!ELEMENT d (a, a)>
    <!ENTITY % module SYSTEM "http://schemas.invalid/v1/a.mod"> %module;)";
  BOOST_TEST(inside_root({write("s.dtd", dtd)}) == "a");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
