#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(alike_siblings, Scratch)

/// `pattern` with aa, ab, ac and so on for {0}.
std::string for_names(int count, const std::string& pattern) {
  std::string text;
  for (int i = 0; i < count; ++i) {
    const std::string name = {static_cast<char>('a' + i / 26 % 26), static_cast<char>('a' + i % 26)};
    text += fmt::format(fmt::runtime(pattern), name + std::string(i / 676, 'x'));
  }
  return text;
}

std::string tree_for(const Scratch& scratch, const std::string& content) {
  return tree_of(inferred(scratch, {"<d xmlns:p='urn:p' xmlns:q='urn:q'>" + content + "</d>"}));
}

BOOST_AUTO_TEST_CASE(lists_of_one_shape_are_one_table_and_single_ones_join_them) {
  const std::string twice = "<{0} at='x' of='y'>1</{0}><{0} at='x'>2</{0}>";
  BOOST_TEST(
      tree_for(*this, for_names(4, twice) + "<one at='x'>3</one><title>t</title>") ==
      "d{aa|ab|ac|ad|one{$loop: d_item, $name: name, $column: value integer, @at: at, @of: d_item_of}, title: title}");
  BOOST_TEST(!contains(tree_for(*this, for_names(3, twice)), "$name"));
  BOOST_TEST(!contains(tree_for(*this, for_names(9, "<{0} type='x'/><{0} type='y'/>")), "$name"));
  BOOST_TEST(contains(tree_for(*this, for_names(10, "<{0} type='x'/><{0} type='y'/>")), "$name"));
}

BOOST_AUTO_TEST_CASE(the_fields_of_a_record_stay_columns) {
  for (const std::string field : {"<{0}>1</{0}>", "<{0} value='1'/>", "<{0} type='int' unit='m'>1</{0}>"}) {
    const std::string record = "<r>" + for_names(25, field) + "</r>";
    BOOST_TEST(!contains(tree_for(*this, for_names(30, record)), "$name"), field);
  }
}

BOOST_AUTO_TEST_CASE(numbered_records_are_rows) {
  std::string rows;
  for (int i = 1; i <= 5; ++i) rows += fmt::format("<user{0}><name>x</name><town>y</town></user{0}>", i);
  BOOST_TEST(tree_for(*this, rows) ==
             "d/user1|user2|user3|user4|user5{$loop: users, $name: element, name: name, town: town}");
}

BOOST_AUTO_TEST_CASE(alternatives_share_the_columns_of_their_parent) {
  const std::string entries = for_names(3, "<entry><{0} mood='x'><id>a</id><code>b</code></{0}></entry>");
  BOOST_TEST(tree_for(*this, entries) ==
             "d/entry{$loop: entry, aa|ab|ac{$name: element, @mood: mood, id: id, code: code}}");
  BOOST_TEST(!contains(tree_for(*this, entries + "<entry><aa/><x/><ab/></entry>"), "$name"));
}

BOOST_AUTO_TEST_CASE(a_wildcard_takes_many_names_only_where_it_matches_no_other_sibling) {
  const std::string facts = for_names(20, "<p:{0} at='x' of='y'/>") + "<q:one at='x' of='y'/>";
  BOOST_TEST(contains(tree_for(*this, facts + "<context/>"), "p:*|q:*{$loop"));
  BOOST_TEST(contains(tree_for(*this, facts + "<q:context/>"), "p:*|q:one{$loop"));
}

BOOST_AUTO_TEST_CASE(more_than_a_thousand_names_leave_other_namespaces_alone) {
  const std::string rest = "<q:one at='x'/><context id='a'/><context id='b'/><unit><m>x</m></unit>";
  const Mapping mapping = parse_mapping(
      inferred(*this, {"<d xmlns:p='urn:p' xmlns:q='urn:q'>" + for_names(1100, "<p:{0} at='x'/>") + rest + "</d>"}));
  BOOST_TEST(tree_of(mapping.yaml) ==
             "d{$loop: d, p:*|q:*{$loop: d_item, $name: name, @at: at}, context{$loop: context, @id: id}, unit/m: m}");
}

BOOST_AUTO_TEST_CASE(a_list_of_names_may_be_longer_than_a_yaml_key_and_can_be_extended) {
  write("in.xml", "<d><head/>" + for_names(400, "<{0} at='x' of='y'/>") + "</d>");
  write("new.xml", "<d><aa at='x' by='z'/></d>");
  const Outcome outcome =
      run("xmlmap infer in.xml -o m.yaml && xmlmap infer new.xml --extend m.yaml && "
          "xmlmap flatten new.xml -m m.yaml --table d_item");
  BOOST_TEST(outcome.out == "head,name,at,d_item_of,d_item_by\n,aa,x,,z\n", outcome.out << outcome.err);
}

BOOST_AUTO_TEST_CASE(a_recursive_sibling_keeps_its_own_loop) {
  const std::string leaves = for_names(4, "<{0} n='x' o='y'><size/></{0}><{0} n='x' o='y'><size/></{0}>");
  const std::string folder = "<dir n='x' o='y'><size/>";
  BOOST_TEST(contains(tree_for(*this, folder + leaves + folder + leaves + "</dir>" + folder + "</dir></dir>"),
                      "dir{$like: dir}"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
