#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(build_linking)

const std::string orders =
    R"(tree: {d/o: {$loop: o, $key: k, "@k": k integer, "@v": v integer, l: {$loop: l, $column: n integer}}})";
const std::string records = R"(
tree: {d/a: {$loop: a, "@n": n, b: {$loop: b, "@v": v, c: {$loop: c, $column: w}}, e: {$loop: e, $column: x}}}
tables: {a: {record: A}, b: {record: B}, c: {record: C}, e: {record: E}})";

BOOST_AUTO_TEST_CASE(keys_compare_by_typed_value_and_null_equals_null) {
  BOOST_TEST(built(orders, {{"o.csv", "k,v\n07,1\n,2\n"}, {"l.csv", "k,n\n,1\n+7,2\n"}}) ==
             R"(<d><o k="7" v="1"><l>2</l></o><o v="2"><l>1</l></o></d>)");
}

BOOST_AUTO_TEST_CASE(bad_rows_are_listed_in_input_order_and_take_their_children) {
  Building building(orders);
  BOOST_TEST(building.with_rejects().xml({{"o.csv", "k,v\n1,1\n2,x\n1,3\n"}, {"l.csv", "k,n\n9,1\n2,2\n1,3\n"}}) ==
             R"(<d><o k="1" v="1"/></d>)");
  BOOST_TEST(building.rejects() == "3,o,v;4,o,k;2,l,k;4,l,k;");
  BOOST_TEST(building.summary.notes.back() == "1 row left out along with rejected ones");
}

BOOST_AUTO_TEST_CASE(one_reject_too_many_fails_the_run_and_publishes_nothing) {
  Building building(orders);
  building.with_rejects().options.max_rejects = 1;
  BOOST_TEST((building.error({{"o.csv", "k,v\n1,x\n2,x\n"}, {"l.csv", "k,n\n"}}).code() == ErrorCode::bad_row));
  BOOST_TEST(!building.scratch.has("out.xml"));
}

BOOST_AUTO_TEST_CASE(a_repeated_key_is_found_even_when_all_else_is_in_order) {
  BOOST_TEST(
      contains(Building(orders).error({{"o.csv", "k,v\n2,1\n1,1\n2,1\n"}, {"l.csv", "k,n\n"}}).what(), "o.csv:4"));
}

BOOST_AUTO_TEST_CASE(a_line_belongs_to_the_latest_parent_unless_an_outer_line_came_between) {
  Building building(records);
  BOOST_TEST(building.with_rejects().xml({{"in.txt", "A,1\nB,2\nE,3\nC,4\nA,5\nC,6\nZ,7\n"}}) ==
             R"(<d><a n="1"><b v="2"><c>4</c></b><e>3</e></a><a n="5"/></d>)");
  BOOST_TEST(building.rejects() == "6,c,;7,,;");
}

BOOST_AUTO_TEST_CASE(totals_leave_out_rejected_rows_and_whole_takes_its_group) {
  Building building(R"(
tree: {d: {"@sum": {$sum: r.v}, g: {$group: true, $whole: true, "@k": k, "@n": {$count: r}, r: {$loop: r, $column: v decimal(2)}}}})");
  BOOST_TEST(building.with_rejects().xml({{"r.csv", "k,v\na,1\nb,2\na,x\nb,0.5\n"}}) ==
             R"(<d sum="2.50"><g k="b" n="2"><r>2.00</r><r>0.50</r></g></d>)");
  BOOST_TEST(building.xml({{"r.csv", "k,v\na,x\n"}}) == R"(<d sum="0.00"/>)");
}

BOOST_AUTO_TEST_CASE(a_first_row_column_does_not_tell_groups_apart) {
  Building building(R"(tree: {d: {"@by": {$column: by, $first-row: true}, r: {$loop: r, $column: v}}})");
  BOOST_TEST(building.xml({{"r.csv", "by,v\na,1\nb,2\n"}}) == R"(<d by="a"><r>1</r><r>2</r></d>)");
  BOOST_TEST(building.appended("<d by='z'/>", {{"r.csv", "by,v\na,1\n"}}) == "<d by='z'><r>1</r></d>");
}

BOOST_AUTO_TEST_CASE(a_keep_parent_row_may_lie_in_another) {
  BOOST_TEST(built("tree: {d/o: {$loop: o, $keep-parent: true, n: n, l: {$loop: l, $keep-parent: true, $column: v}}}",
                   {{"o.csv", "o_row,n\n1,\n"}, {"l.csv", "o_row,v\n1,\n"}}) == "<d/>");
}

BOOST_AUTO_TEST_CASE(a_keep_parent_row_writes_its_group_but_no_element) {
  BOOST_TEST(built(R"(tree: {d/g: {$group: true, "@k": k, all/r: {$loop: r, $keep-parent: true, $column: v}}})",
                   {{"r.csv", "k,v\n1,a\n2,\n"}}) == R"(<d><g k="1"><all><r>a</r></all></g><g k="2"/></d>)");
}

BOOST_AUTO_TEST_CASE(positions_order_rows_and_single_elements_together) {
  const std::string yaml = R"(
tree:
  d/o:
    $loop: o
    $key: k
    k: k
    a: {$loop: a, $position: at, $column: v}
    box: {$position: box_at, b: {$loop: b, $column: w}}
    note: {$position: note_at, $column: note})";
  BOOST_TEST(
      built(yaml, {{"o.csv", "k,box_at,note_at,note\n1,4,2,n\n2,,,\n"},
                   {"a.csv", "k,at,v\n1,300,y\n1,3,x\n"},
                   {"b.csv", "k,w\n2,q\n1,p\n"}}) ==
      "<d><o><k>1</k><note>n</note><a>x</a><box><b>p</b></box><a>y</a></o><o><k>2</k><box><b>q</b></box></o></d>");
}

BOOST_AUTO_TEST_CASE(sequences_and_choices_write_no_element_of_their_own) {
  Building building("tree: {d: {$sequence s: {name: name, $choice c: {x: x, y: y}}}}");
  BOOST_TEST(
      building.with_rejects().xml({{"s.csv", "s_row,name\n1,a\n2,b\n"}, {"c.csv", "s_row,x,y\n1,,1\n1,2,\n2,3,4\n"}}) ==
      "<d><name>a</name><y>1</y><x>2</x><name>b</name></d>");
  BOOST_TEST(building.rejects() == "4,c,y;");
}

BOOST_AUTO_TEST_CASE(recursion_goes_as_deep_as_the_limit_and_no_deeper) {
  Building building(R"(tree: {d/p: {$loop: p, p: {$like: p}, v: v}})");
  const TableFiles chain = {{"p.csv", "p_row,parent_p_row,v\n3,2,c\n2,1,b\n1,,a\n"}};
  building.options.limits.depth = 4;
  BOOST_TEST(building.xml(chain) == R"(<d><p><p><p><v>c</v></p><v>b</v></p><v>a</v></p></d>)");
  building.options.limits.depth = 3;
  BOOST_TEST((building.error(chain).code() == ErrorCode::limit));
}

BOOST_AUTO_TEST_CASE(limit_counts_outermost_rows_and_table_picks_tables) {
  const TableFiles tables = {{"o.csv", "k,v\n1,1\n2,x\n"}, {"l.csv", "k,n\n2,5\n1,6\n"}};
  Building building(orders);
  building.options.limit = 1;
  BOOST_TEST(building.xml(tables) == R"(<d><o k="1" v="1"><l>6</l></o></d>)");
  building.options.tables = {"o"};
  BOOST_TEST(building.xml(tables) == R"(<d><o k="1" v="1"/></d>)");
  building.options.tables = {"l"};
  BOOST_TEST((building.error(tables).code() == ErrorCode::usage));
}

BOOST_AUTO_TEST_CASE(a_table_with_no_input_is_a_wrong_call) {
  BOOST_TEST(contains(Building(orders).error({{"o.csv", "k,v\n"}}).what(), "no input for the table l"));
}

BOOST_AUTO_TEST_CASE(pipes_and_standard_output_give_the_bytes_of_files) {
  const Scratch scratch;
  scratch.write("m.yaml", orders);
  scratch.write("o.csv", "k,v\n1,1\n2,2\n");
  scratch.write("l.csv", "k,n\n2,5\n1,6\n");
  BOOST_TEST(scratch
                 .run("xmlmap build o=o.csv l=l.csv -m m.yaml -o a.xml && xmlmap build o=<(cat o.csv) l=- -m m.yaml -o "
                      "b.xml <l.csv &&"
                      "cmp a.xml b.xml && xmlmap build l=l.csv o=o.csv -m m.yaml | cmp - a.xml")
                 .status == 0);
}

BOOST_AUTO_TEST_CASE(the_children_of_a_repeated_key_are_bad_and_take_a_whole_parent_along) {
  Building building(R"(tree: {d/o: {$loop: o, $key: k, $whole: true, "@k": k, l: {$loop: l, $column: n}}})");
  BOOST_TEST(building.with_rejects().xml({{"o.csv", "k\n1\n2\n1\n"}, {"l.csv", "k,n\n1,a\n1,b\n2,c\n"}}) ==
             R"(<d><o k="2"><l>c</l></o></d>)");
  BOOST_TEST(building.rejects() == "4,o,k;2,l,k;3,l,k;");
}

BOOST_AUTO_TEST_CASE(an_orphan_whose_key_differs_only_in_blanks_is_told_to_trim_it) {
  const std::string yaml =
      R"(tree: {d/o: {$loop: o, $key: k, "@k": {$column: k, $trim: TRIM}, l: {$loop: l, $column: n}}})";
  const auto with_trim = [&](const char* value) { return std::string(yaml).replace(yaml.find("TRIM"), 4, value); };
  for (const auto& [parent, child] : {std::pair("A", "A  "), std::pair("A   ", "A"), std::pair(" A", "A ")}) {
    const TableFiles tables = {{"o.csv", std::string("k\n") + parent}, {"l.csv", std::string("n,k\n1,") + child}};
    BOOST_TEST(contains(Building(with_trim("false")).error(tables).hint(), "$trim: true"));
    BOOST_TEST(built(with_trim("true"), tables) == R"(<d><o k="A"><l>1</l></o></d>)");
  }
}

BOOST_AUTO_TEST_CASE(a_whole_group_goes_when_a_row_that_may_be_its_own_has_a_bad_group_value) {
  Building building(R"(
tree:
  d/book: {$group: true, "@b": b integer, v: {$group: true, $whole: true, "@id": id, "@day": day date, l: {$loop: l, $column: n}}})");
  const std::string rows =
      "b,id,day,n\n1,A,2027-02-03,1\n1,A,2027-02-31,2\n1,B,2027-02-03,3\nx,C,2027-02-03,4\n1,C,2027-02-03,5\n";
  BOOST_TEST(building.with_rejects().xml({{"l.csv", rows}}) ==
             R"(<d><book b="1"><v id="B" day="2027-02-03"><l>3</l></v></book></d>)");
  BOOST_TEST(building.rejects() == "3,l,day;5,l,b;");
}

BOOST_AUTO_TEST_CASE(a_row_of_a_sequence_that_would_read_back_as_part_of_the_one_before_is_bad) {
  Building building("tree: {d: {$sequence s: {a: a, b: b, c: c}}}");
  BOOST_TEST(building.with_rejects().xml({{"s.csv", "a,b,c\n1,,\n,2,\n,,3\n4,,4\n,5,\n"}}) ==
             "<d><a>1</a><a>4</a><c>4</c><b>5</b></d>");
  BOOST_TEST(building.rejects() == "3,s,;4,s,;");
  BOOST_TEST(building.appended("<d><b>1</b></d>", {{"s.csv", "a,b,c\n,,2\n,3,\n"}}) == "<d><b>1</b><b>3</b></d>");
  BOOST_TEST(built("tree: {d: {$sequence s: {a: {$column: a, $null: empty}, b: b}}}", {{"s.csv", "a,b\n1,\n,2\n"}}) ==
             "<d><a>1</a><a/><b>2</b></d>");

  Building loops("tree: {d: {$sequence s: {$key: z, r: {$loop: r, $column: v}, z: z}}}");
  BOOST_TEST(loops.with_rejects().xml({{"s.csv", "z\nA\nB\nC\n"}, {"r.csv", "z,v\nA,1\nC,2\n"}}) ==
             "<d><r>1</r><z>A</z><z>B</z><r>2</r><z>C</z></d>");
  BOOST_TEST(loops.summary.rejects == 0);
}

BOOST_AUTO_TEST_SUITE_END()
