// The ways that wide, deep and multiplying jobs take to stay small must give what the plain ways do.

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/flattened.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(growth)
using namespace xmlmap;

std::string each(int count, const std::string& text) {
  std::string all;
  for (int number = 0; number < count; ++number) all += fmt::format(fmt::runtime(text), number);
  return all;
}

BOOST_AUTO_TEST_CASE(a_batch_that_a_join_multiplies_is_built_in_parts) {
  const test::Scratch scratch;
  scratch.write("parts.csv", "kit,part\n" + each(5000, "big,p{}\n") + "small,only\n");
  scratch.write("in.csv", "id,kit\n" + each(20, "a{},small\n") + "b,big\nc,none\nd,big\n" + each(20, "e{},small\n"));
  scratch.write("m.yaml", R"(lookups: {parts: {file: parts.csv}}
tree: {d/r: {$loop: r, '@id': id, '@kit': kit, '@part': part}}
tables: {r: {build: {join: [{lookup: parts, by: {kit: kit}, match: all, missing: drop}], compute: {part: upper(parts.part)}}}}
xml: {indent: 0, declaration: false})");
  const auto small = [](const std::string& id) {
    return each(20, "<r id=\"" + id + R"({}" kit="small" part="ONLY"/>)");
  };
  const auto big = [](const std::string& id) { return each(5000, "<r id=\"" + id + R"(" kit="big" part="P{}"/>)"); };
  const auto outcome = scratch.run("xmlmap build in.csv -m m.yaml -q");
  BOOST_TEST(outcome.out.starts_with("<d>" + small("a") + big("b") + big("d") + small("e") + "</d>"), outcome.err);
}

BOOST_AUTO_TEST_CASE(the_children_of_a_wide_element_are_found_by_name) {
  const std::string mapping = "tree:\n  d/r:\n    $loop: r\n" + each(40, "    c{0}: c{0}\n") +
                              "    x|y: either\n    '*[@k]': keyed\n    '@c1': attribute\n";
  const std::string table = test::tables_of(mapping, "<d><r c1='a'><c39>z</c39><y>y</y><c0 k=''>0</c0></r></d>");
  BOOST_TEST(table.ends_with("\n0" + std::string(39, ',') + "z,y,0,a\n"), table);
}

BOOST_AUTO_TEST_CASE(an_update_puts_absent_children_in_their_places) {
  const test::Scratch scratch;
  scratch.write("m.yaml", "tree:\n  d/r:\n    $loop: r\n    $key: id\n    '@id': id\n" + each(6, "    c{0}: c{0}\n"));
  scratch.write("d.xml", "<d><r id='1'><c1>1</c1><x/><c4>4</c4></r></d>");
  scratch.write("r.csv", "id,c0,c1,c2,c3,c4,c5\n1,0,1,2,3,4,5\n");
  scratch.run("xmlmap build r.csv -m m.yaml --append --on-conflict update -o d.xml");
  BOOST_TEST(scratch.read("d.xml") ==
             "<d><r id='1'><c0>0</c0><c1>1</c1><x/><c2>2</c2><c3>3</c3><c4>4</c4><c5>5</c5></r></d>");
}

BOOST_AUTO_TEST_CASE(a_record_keeps_its_own_prefix_among_others_that_have_theirs) {
  const test::Scratch scratch;
  scratch.write("m.yaml", "namespaces: {default: u}\ntree: {d/r: {$loop: r, $key: id, id: id, a/b: b}}");
  const std::string record = "<p{0}:r xmlns:p{0}='u'><p{0}:a/><p{0}:id>{0}</p{0}:id></p{0}:r>";
  scratch.write("d.xml", "<d xmlns='u'>" + each(5, record) + "</d>");
  scratch.write("r.csv", "id,b\n2,old\n9,new\n");
  scratch.run("xmlmap build r.csv -m m.yaml --append --on-conflict update -o d.xml");
  BOOST_TEST(test::contains(scratch.read("d.xml"), "<p2:a><b>old</b></p2:a>"), scratch.read("d.xml"));
  BOOST_TEST(scratch.read("d.xml").ends_with("</p4:r><r><id>9</id><a><b>new</b></a></r></d>"));
}

BOOST_AUTO_TEST_SUITE_END()
