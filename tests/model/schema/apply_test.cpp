#include "model/schema/apply.hpp"

#include <boost/test/unit_test.hpp>

#include "model/load/load.hpp"
#include "tests/support/schemas.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(applied_schema, Scratch)

/// `keys` are those of the root, d, which is a loop.
Mapping applied(const Scratch& scratch, const std::string& schema, const std::string& keys,
                const std::string& head = "") {
  const std::string file = scratch.write(schema.starts_with("<!") ? "s.dtd" : "s.xsd", schema);
  return parse_mapping(head + "schema: " + file + "\ntree:\n  d: {$loop: d, " + keys + "}\n");
}

/// "a b!(c=1)": ! is required by the schema, and ~ nil if null.
std::string drawn(const Node& node) {
  std::string text;
  for (const Node& child : node.children) {
    text += (text.empty() ? "" : " ") + child.step.text() + (child.required_by_schema ? "!" : "") +
            (child.null == Node::Null::nil ? "~" : "") + (child.constant ? '=' + child.constant->text : "") +
            (child.children.empty() ? "" : '(' + drawn(child) + ')');
  }
  return text;
}

std::string inside(const Scratch& scratch, const std::string& content, const std::string& keys) {
  return drawn(applied(scratch, xsd(element("d", content)), keys).tree.children[0]);
}

const std::string a = text_element("a");
const std::string b = text_element("b");
const std::string c = text_element("c");

const std::string shapes = xsd(element("d", sequence("<xs:element name='s' type='Shape'/>")) + R"(
  <xs:complexType name='Shape' abstract='true'><xs:sequence><xs:element name='a'/></xs:sequence></xs:complexType>
  <xs:complexType name='Box'><xs:complexContent><xs:extension base='Shape'>
    <xs:sequence><xs:element name='w'/><xs:element name='h'/></xs:sequence></xs:extension></xs:complexContent></xs:complexType>
  <xs:complexType name='Ball'><xs:complexContent><xs:extension base='Shape'>
    <xs:sequence><xs:element name='r'/></xs:sequence></xs:extension></xs:complexContent></xs:complexType>)");

BOOST_AUTO_TEST_CASE(a_sequence_decides_the_order) {
  BOOST_TEST(inside(*this, sequence(a + b + c), "c: c, a: a, b: b") == "a b c");
}

BOOST_AUTO_TEST_CASE(the_tree_decides_where_the_schema_leaves_the_order_open) {
  BOOST_TEST(inside(*this, "<xs:all>" + a + b + c + "</xs:all>", "c: c, a: a, b: b") == "c a b");
  BOOST_TEST(inside(*this, choice(sequence(a + b) + c, repeated), "b: b, c: c, a: a") == "a b c");
  BOOST_TEST(inside(*this, choice(sequence(a + b) + c, repeated), "c: c, b: b, a: a") == "c a b");
}

BOOST_AUTO_TEST_CASE(a_name_in_two_branches_suits_both) {
  BOOST_TEST(inside(*this, choice(sequence(b + c) + sequence(a + b)), "c: c, b: b, a: a") == "a b c");
}

BOOST_AUTO_TEST_CASE(numbered_namesakes_take_their_own_places) {
  BOOST_TEST(inside(*this, sequence(a + b + a), "'a[2]': z, b: y, 'a[1]': x") == "a[1] b a[2]");
}

BOOST_AUTO_TEST_CASE(unnamed_loops_and_other_elements_take_the_places_of_what_they_stand_for) {
  const std::string content = sequence(sequence(a + b, repeated) + "<xs:any namespace='##other' minOccurs='0'/>" + c);
  const Mapping mapping = applied(*this, xsd(element("d", content)), "c: c, $any: rest, $sequence s: {b: b, a: a}");
  const std::vector<Node>& children = mapping.tree.children[0].children;
  BOOST_TEST(drawn(children[0]) == "a b");
  BOOST_TEST((children[1].step.kind == Step::Kind::any));
  BOOST_TEST(children[2].step.text() == "c");
}

BOOST_AUTO_TEST_CASE(the_path_of_a_predicate_has_its_place_in_the_order) {
  BOOST_TEST(inside(*this, sequence(element("p", sequence(a + b), repeated)), "\"p[b='x']/a\": a") ==
             "p[b='x'](a b!=x)");
}

BOOST_AUTO_TEST_CASE(required_wrappers_fixed_values_and_nils_are_supplied) {
  const std::string content =
      sequence(element("box", sequence(text_element("v", "fixed='2'") + text_element("z", optional))) +
               text_element("n", "nillable='true'") + text_element("m", "nillable='true'") +
               element("spare", "", optional)) +
      "<xs:attribute name='p' fixed='1' use='required'/><xs:attribute name='q' fixed='1'/>";
  BOOST_TEST(inside(*this, content, "n: n") == "@p!=1 box!(v!=2) n!~ m!~");
  BOOST_TEST(inside(*this, content, "box/z: z, n: {$column: n, '@xsi:nil': nil}") ==
             "@p!=1 box!(v!=2 z) n(@xsi:nil) m!~");
}

BOOST_AUTO_TEST_CASE(a_null_in_a_required_fixed_node_writes_the_fixed_value) {
  write("s.xsd", xsd(element("d", sequence(a + text_element("v", "fixed='2'")) +
                                      "<xs:attribute name='p' fixed='1' use='required'/>")));
  write("m.yaml", "schema: s.xsd\nxml: {indent: 0, declaration: false}\ntree: {d: {$loop: d, a: a, v: v, '@p': p}}");
  BOOST_TEST(run("printf 'a,v,p\\nx,,\\n' | xmlmap build - -m m.yaml").out == "<d p=\"1\"><a>x</a><v>2</v></d>\n");
}

BOOST_AUTO_TEST_CASE(a_required_constant_still_brings_its_optional_parent) {
  BOOST_TEST(inside(*this, sequence(element("p", sequence(a), optional)), "p/a: {$value: x}") == "p(a=x)");
}

BOOST_AUTO_TEST_CASE(a_choice_requires_what_all_of_its_mapped_branches_do) {
  const std::string content = choice(sequence(a + text_element("v", "fixed='2'")) + b);
  BOOST_TEST(inside(*this, content, "a: a") == "a v!=2");
  BOOST_TEST(inside(*this, content, "a: a, b: b") == "a b");
}

BOOST_AUTO_TEST_CASE(what_is_required_and_cannot_be_supplied_is_a_warning) {
  const std::string schema =
      xsd(element("d", sequence(a + choice(b + c) + text_element("e")) + "<xs:attribute name='p' use='required'/>"));
  const std::vector<std::string> warnings = applied(*this, schema, "e: {$loop: e, $column: e}").warnings;
  BOOST_TEST_REQUIRE(warnings.size() == 4U);
  BOOST_TEST(warnings[0] == "mapping.yaml:3:17: e repeats here, but the schema allows only one in d");
  BOOST_TEST(contains(warnings[1], "requires @p in d"));
  BOOST_TEST(contains(warnings[2], "requires a in d"));
  BOOST_TEST(contains(warnings[3], "requires b or c in d"));
}

BOOST_AUTO_TEST_CASE(an_unknown_name_is_refused_with_the_nearest) {
  const std::string content = sequence(text_element("amount")) + "<xs:attribute name='unit'/>";
  for (const auto& [keys, hint] :
       std::vector<std::pair<std::string, std::string>>{{"amuont: a", "did you mean amount?"},
                                                        {"//amuont: a", "did you mean amount?"},
                                                        {"'@unti': u", "did you mean unit?"},
                                                        {"unit: u", "it is an attribute: \"@unit\""},
                                                        {"'@amount': u", "it is an element: leave out the @"}}) {
    const Error error = error_of([&, &keys = keys] { inside(*this, content, keys); });
    BOOST_TEST(error.place().line == 3U);
    BOOST_TEST(error.hint() == hint);
  }
}

BOOST_AUTO_TEST_CASE(a_root_in_another_namespace_names_both) {
  const Error error = error_of(
      [&] { applied(*this, xsd(element("d", sequence(a)), targeting("v2")), "a: a", "namespaces: {default: v1}\n"); });
  BOOST_TEST(error.cause() == "the schema has d in v2, but the mapping has it in v1");
}

BOOST_AUTO_TEST_CASE(plain_names_get_the_schemas_namespaces_and_prefixes) {
  write("o.xsd", xsd(text_element("x"), targeting("urn:o")));
  const std::string body =
      "<xs:import namespace='urn:o' schemaLocation='o.xsd'/>" + element("d", sequence(a + "<xs:element ref='o:x'/>"));
  const Mapping mapping = applied(*this, xsd(body, targeting("urn:d") + " xmlns:o='urn:o'"), "x: x, a: a");
  BOOST_TEST(drawn(mapping.tree) == "d(a o:x)");
  BOOST_TEST_REQUIRE(mapping.namespaces.bindings.size() == 2U);
  BOOST_TEST(mapping.namespaces.bindings[0].uri == "urn:d");
  BOOST_TEST(mapping.namespaces.bindings[1].uri == "urn:o");
}

BOOST_AUTO_TEST_CASE(unqualified_children_give_the_root_a_prefix) {
  const std::string schema = xsd(element("d", sequence(a)), "targetNamespace='urn:d'");
  BOOST_TEST(drawn(applied(*this, schema, "a: a").tree) == "ns1:d(a)");
  BOOST_TEST(drawn(applied(*this, schema, "a: a", "namespaces: {default: 'urn:d'}\n").tree) == "ns1:d(a)");
}

BOOST_AUTO_TEST_CASE(a_wildcard_admits_names_from_its_namespaces_only) {
  const std::string schema =
      xsd(element("d", sequence(a + "<xs:any namespace='##other' processContents='lax'/>")), targeting("u"));
  BOOST_TEST(drawn(applied(*this, schema, "o:x/o:y: y, a: a", "namespaces: {o: 'urn:o'}\n").tree) == "d(a o:x(o:y))");
  BOOST_TEST(error_of([&] { applied(*this, schema, "x: x"); }).cause() == "the schema has no element x in d");
}

BOOST_AUTO_TEST_CASE(xsi_type_opens_the_content_of_derived_types) {
  BOOST_TEST(drawn(applied(*this, shapes, "s: {h: h, r: r, w: w, a: a, '@xsi:type': kind}").tree) ==
             "d(s!(@xsi:type a w h r))");
  BOOST_TEST(error_of([&] { applied(*this, shapes, "s: {r: r, '@xsi:type': {$value: Box}}"); }).cause() ==
             "the schema has no element r in s");
  BOOST_TEST(error_of([&] { applied(*this, shapes, "s: {r: r, '@xsi:type': {$value: Bal}}"); }).hint() ==
             "did you mean Ball?");
  BOOST_TEST(contains(applied(*this, shapes, "s: {a: a, r: r}").warnings.at(0), "@xsi:type"));
}

BOOST_AUTO_TEST_CASE(a_dtd_orders_too_and_may_fix_the_namespace) {
  const Mapping mapping = applied(
      *this, "<!ELEMENT d (a, b)> <!ATTLIST d xmlns CDATA #FIXED 'urn:d'> <!ELEMENT a EMPTY> <!ELEMENT b (#PCDATA)>",
      "b: b");
  BOOST_TEST(drawn(mapping.tree) == "d(a! b)");
  BOOST_TEST(mapping.namespaces.bindings.at(0).uri == "urn:d");
}

BOOST_AUTO_TEST_CASE(children_exclude_each_other_only_if_no_branch_has_both) {
  using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;
  const auto pairs = [&](const std::string& content) {
    return exclusive_children(applied(*this, xsd(element("d", content)), "a: a, b: b, c: c").tree.children[0]);
  };
  BOOST_TEST((pairs(choice(sequence(a + b) + b + c)) == Pairs{{0, 2}, {1, 2}}));
  BOOST_TEST(pairs(choice(a + b + c, repeated)).empty());
}

BOOST_AUTO_TEST_CASE(a_new_child_goes_before_the_siblings_that_the_schema_puts_after_it) {
  const Mapping mapping = applied(*this, xsd(element("d", sequence(a + b + c))), "b: b");
  const Node& root = mapping.tree.children[0];
  BOOST_TEST(!goes_before(root, root.children[0], "", "a"));
  BOOST_TEST(goes_before(root, root.children[0], "", "c"));
  BOOST_TEST(!goes_before(root, root.children[0], "", "stranger"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
