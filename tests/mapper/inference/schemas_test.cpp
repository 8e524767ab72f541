#include "tests/support/schemas.hpp"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(inference_from_schemas, Scratch)

/// The tree for a schema and any samples, once its mapping has been seen to load.
std::string tree(const Scratch& scratch, const std::string& schema, const std::vector<std::string>& samples = {},
                 InferOptions options = {}) {
  options.schema_files = {scratch.write(schema.starts_with("<!") ? "s.dtd" : "s.xsd", schema)};
  const std::string yaml = inferred(scratch, samples, options);
  BOOST_TEST(parse_mapping(yaml).schema != nullptr);
  return tree_of(yaml);
}

std::string root_with(const std::string& content) { return xsd(element("d", content)); }

std::string typed(const std::string& name, const std::string& type) {
  return "<xs:element name='" + name + "' type='xs:" + type + "'/>";
}

const std::string a = text_element("a");
const std::string b = text_element("b");

BOOST_AUTO_TEST_CASE(a_schema_alone_gives_loops_types_and_attributes) {
  const std::string row = sequence(typed("n", "int") + typed("day", "date") + text_element("t", repeated)) +
                          "<xs:attribute name='k'/><xs:attribute name='v' fixed='1' use='required'/>";
  BOOST_TEST(tree(*this, root_with(sequence(element("r", row, repeated)))) ==
             "d/r{$loop: r, @k: k, n: n integer, day: day date, t{$loop: t, $column: t}}");
}

BOOST_AUTO_TEST_CASE(a_number_with_a_pattern_keeps_its_spelling_as_text) {
  const std::string code =
      "<xs:element name='c'><xs:simpleType><xs:restriction base='xs:int'><xs:pattern value='\\d{3}'/>"
      "</xs:restriction></xs:simpleType></xs:element>";
  BOOST_TEST(tree(*this, root_with(sequence(code))) == "d{$loop: d, c: c}");
}

BOOST_AUTO_TEST_CASE(repeating_groups_become_unnamed_loops) {
  const std::string dtd =
      "<!ELEMENT d (a, (b | c)*)+> <!ELEMENT a (#PCDATA)> <!ELEMENT b (#PCDATA)> <!ELEMENT c (#PCDATA)>";
  const std::string expected = "d{$sequence a_group{a: a, $choice b_or_c{b: b, c: c}}}";
  BOOST_TEST(tree(*this, dtd) == expected);
  BOOST_TEST(tree(*this, dtd, {"<d><a>x</a><c>x</c><b>x</b></d>"}) == expected);
  BOOST_TEST(tree(*this, dtd, {"<d><a>x</a></d>"}) == "d/a{$loop: a, $column: a}");
}

BOOST_AUTO_TEST_CASE(records_of_different_kinds_get_a_table_each) {
  BOOST_TEST(tree(*this, root_with(choice(element("p", sequence(a)) + element("q", sequence(b)), repeated))) ==
             "d{p{$loop: p, $position: position, a: a}, q{$loop: q, $position: position, b: b}}");
}

BOOST_AUTO_TEST_CASE(recursion_becomes_like_and_a_second_way_back_becomes_markup) {
  BOOST_TEST(
      tree(*this, "<!ELEMENT d (p*)> <!ELEMENT p (p*, alt?)> <!ATTLIST p n CDATA #REQUIRED> <!ELEMENT alt (p)>") ==
      "d/p{$loop: p, @n: n, p{$like: p}, alt/p{$column: alt_p inner-xml, @n: alt_p_n}}");
}

BOOST_AUTO_TEST_CASE(wildcards_and_mixed_content_keep_their_markup) {
  const std::string mixed =
      "<xs:element name='m'><xs:complexType mixed='true'>" + sequence(a) + "</xs:complexType></xs:element>";
  BOOST_TEST(tree(*this, root_with(sequence(mixed + "<xs:any namespace='##other'/>"))) ==
             "d{$loop: d, m: m inner-xml, $any: other}");
}

BOOST_AUTO_TEST_CASE(an_abstract_type_brings_the_children_of_its_derived_types) {
  BOOST_TEST(tree(*this, xsd("<xs:element name='d' type='T'/><xs:complexType name='T' abstract='true'/>"
                             "<xs:complexType name='A'><xs:complexContent><xs:extension base='T'>" +
                             sequence(a) + "</xs:extension></xs:complexContent></xs:complexType>")) ==
             "d{$loop: d, @xsi:type: type, a: a}");
}

BOOST_AUTO_TEST_CASE(a_schema_whose_paths_multiply_stops_by_itself_or_at_the_depth) {
  std::string dtd = "<!ELEMENT a40 EMPTY> <!ELEMENT b40 EMPTY>";
  for (int i = 0; i < 40; ++i) {
    dtd += fmt::format("<!ELEMENT a{0} (a{1}, b{1})> <!ELEMENT b{0} (a{1}, b{1})>", i, i + 1);
  }
  BOOST_TEST(tree(*this, dtd, {}, {.root = "a0", .depth = 1}) == "a0{$loop: a0, a1: a1 inner-xml, b1: b1 inner-xml}");
  BOOST_TEST(contains(inferred(*this, {}, {.schema_files = {path("s.dtd")}, .root = "a0"}), "# stopped here: --depth"));
}

BOOST_AUTO_TEST_CASE(the_root_is_the_element_that_no_other_holds_or_must_be_named) {
  const std::string dtd = "<!ELEMENT a (#PCDATA)> <!ELEMENT one (a)> <!ELEMENT two (a)>";
  BOOST_TEST(contains(error_of([&] { tree(*this, dtd); }).hint(), "one or two"));
  BOOST_TEST(error_of([&] { tree(*this, dtd, {}, {.root = "tow"}); }).hint() == "did you mean two?");
  BOOST_TEST(tree(*this, dtd, {}, {.root = "two"}) == "two{$loop: two, a: a}");
}

BOOST_AUTO_TEST_CASE(with_samples_the_tree_has_what_they_use_and_the_schema_says_what_repeats) {
  const std::string schema = root_with(sequence(text_element("id") + typed("sum", "decimal") + typed("n", "int") +
                                                text_element("unused", optional) + text_element("t", repeated)));
  BOOST_TEST(tree(*this, schema, {"<d><id>1</id><sum>2</sum><n>03</n><t>x</t></d>"}) ==
             "d{id: id, sum: sum decimal, n: n, t{$loop: t, $column: t}}");
}

BOOST_AUTO_TEST_CASE(fields_in_any_order_are_columns_if_many_samples_have_each_once) {
  std::string dtd = "<!ELEMENT d (r*)> <!ELEMENT r (a | b | c | e | f | g)*>";
  for (const std::string name : {"a", "b", "c", "e", "f", "g"}) dtd += "<!ELEMENT " + name + " (#PCDATA)>";
  std::string rows;
  for (int i = 0; i < 9; ++i) rows += "<r><a>x</a></r>";
  BOOST_TEST(tree(*this, dtd, {"<d>" + rows + "</d>"}) == "d/r{$loop: r, a{$loop: a, $column: a}}");
  BOOST_TEST(tree(*this, dtd, {"<d>" + rows + "<r><a>x</a></r></d>"}) == "d/r{$loop: r, a: a}");
}

BOOST_AUTO_TEST_CASE(a_sample_that_the_schema_does_not_allow_is_named) {
  const Error error = error_of([&] { tree(*this, root_with(sequence(a)), {"<d><a/><z/></d>"}); });
  BOOST_TEST(error.cause() == "the samples have d/z, which this schema does not allow");
}

BOOST_AUTO_TEST_CASE(the_mapping_names_its_schema_from_its_own_folder) {
  write("xsd/s.xsd", root_with(sequence(a)));
  BOOST_TEST(run("xmlmap infer xsd/s.xsd -o maps/m.yaml").status == 0);
  BOOST_TEST(read("maps/m.yaml").starts_with("schema: ../xsd/s.xsd\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
