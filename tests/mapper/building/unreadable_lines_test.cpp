#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(unreadable_lines)

std::string three_levels(const std::string& group_directives, const std::string& group_keys) {
  return "tree: {d/g: {$loop: g, " + group_directives +
         " '@n': n, a: {$loop: a, '@m': m, t: {$loop: t, $column: v}}}}\n" + "tables: {g: {record: G" + group_keys +
         "}, a: {record: A}, t: {record: T}}";
}

BOOST_AUTO_TEST_CASE(later_lines_are_rejected_until_the_next_sure_parent) {
  Building building(three_levels("", ""));
  BOOST_TEST(building.with_rejects().xml({{"in.txt", "G,1\nA,1\nT,x\n?,2\nT,y\nA,2\nT,z\nG,3\nA,3\nT,w\n"}}) ==
             R"(<d><g n="1"><a m="1"><t>x</t></a></g><g n="3"><a m="3"><t>w</t></a></g></d>)");
  BOOST_TEST(building.rejects() == "4,,;5,t,;6,a,;");
  BOOST_TEST(contains(building.scratch.read("rejects.csv"), "it may belong to line 4"));
}

BOOST_AUTO_TEST_CASE(a_parent_that_occurs_once_stays_sure) {
  Building building(three_levels("", ", occurs: 1"));
  BOOST_TEST(building.with_rejects().xml({{"in.txt", "G,1\nA,1\n?\nT,y\nA,2\nT,z\n"}}) ==
             R"(<d><g n="1"><a m="1"/><a m="2"><t>z</t></a></g></d>)");
}

BOOST_AUTO_TEST_CASE(a_whole_that_the_line_may_be_part_of_goes_with_it) {
  Building building(three_levels("$whole: true,", ""));
  BOOST_TEST(building.with_rejects().xml({{"in.txt", "G,1\nG,2\nA,1\n?,x\nG,3\n"}}) ==
             R"(<d><g n="1"/><g n="3"/></d>)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
