#include <boost/test/unit_test.hpp>

#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/building.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(receivers_spelling)

const char* const without_prefixes = R"(
namespaces: {default: "urn:d", p: "urn:p", q: "urn:q"}
xml: {indent: 0, declaration: false, prefixes: false}
)";

BOOST_AUTO_TEST_CASE(the_prolog_line_ends_and_empty_elements_are_as_stated) {
  Building building(R"(tree: {d/r: {$loop: r, a: {$column: a, $null: empty}, b: {$column: b, $null: nil}, c: c}}
xml: {indent: 1, standalone: false, doctype: d, newline: "\r\n", empty-elements: two-tags})");
  building.run({{"r.csv", "a,b,c\n,,\"x\ny\"\n"}}, "out.xml");
  BOOST_TEST(building.scratch.read("out.xml") ==
             "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"no\"?>\r\n<!DOCTYPE d>\r\n"
             "<d xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\">\r\n <r>\r\n  <a></a>\r\n"
             "  <b xsi:nil=\"true\"></b>\r\n  <c>x\ny</c>\r\n </r>\r\n</d>\r\n");
}

BOOST_AUTO_TEST_CASE(without_prefixes_the_default_namespace_is_declared_where_it_changes) {
  BOOST_TEST(built(R"(tree: {d/p:r: {$loop: r, "@q:k": k, p:a: a, b: b}})" + std::string(without_prefixes),
                   {{"r.csv", "k,a,b\n1,2,3\n"}}) ==
             R"(<d xmlns="urn:d" xmlns:q="urn:q"><r xmlns="urn:p" q:k="1"><a>2</a><b xmlns="urn:d">3</b></r></d>)");
}

BOOST_AUTO_TEST_CASE(inside_an_element_of_either_namespace_each_child_declares_its_own) {
  BOOST_TEST(
      built(R"(tree: {d/p:r|q:s: {$loop: r, $name: n, p:a: a}})" + std::string(without_prefixes),
            {{"r.csv", "n,a\nr,1\ns,2\n"}}) ==
      R"(<d xmlns="urn:d"><r xmlns="urn:p"><a xmlns="urn:p">1</a></r><s xmlns="urn:q"><a xmlns="urn:p">2</a></s></d>)");
  BOOST_TEST(
      built(R"(tree: {d/p:r: {$loop: r, p:a: a, q:r: {$like: r}}})" + std::string(without_prefixes),
            {{"r.csv", "r_row,parent_r_row,a\n1,,x\n2,1,y\n"}}) ==
      R"(<d xmlns="urn:d"><r xmlns="urn:p"><a xmlns="urn:p">x</a><r xmlns="urn:q"><a xmlns="urn:p">y</a></r></r></d>)");
}

BOOST_AUTO_TEST_CASE(append_gives_no_prefix_though_the_document_has_one) {
  Building building(R"(tree: {d/p:r: {$loop: r, $column: v}})" + std::string(without_prefixes));
  BOOST_TEST(building.appended(R"(<d xmlns="urn:d" xmlns:p="urn:p"><p:r>1</p:r></d>)", {{"r.csv", "v\n2\n"}}) ==
             R"(<d xmlns="urn:d" xmlns:p="urn:p"><p:r>1</p:r><r xmlns="urn:p">2</r></d>)");
}

BOOST_FIXTURE_TEST_CASE(inference_keeps_the_style_of_a_sample_without_prefixes, Scratch) {
  const std::string document = R"(<e xmlns="urn:a"><d xmlns="urn:b"><n>1</n><n>2</n></d></e>)";
  write("in.xml", document);
  BOOST_TEST(run("xmlmap flatten in.xml -o t/ && xmlmap build t/ | xmllint --noblanks - | tail -n 1").out ==
             document + '\n');
  BOOST_TEST(!contains(inferred(*this, {R"(<e xmlns="urn:a" xmlns:b="urn:b"><b:n>1</b:n></e>)"}), "prefixes"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
