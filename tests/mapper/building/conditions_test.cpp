#include <boost/test/unit_test.hpp>

#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(conditions, Scratch)

const std::string one_line = "xml: {indent: 0, declaration: false}\n";

BOOST_AUTO_TEST_CASE(conditions_pick_among_the_paths_of_a_column) {
  write("m.yaml", one_line + R"(tree: {d/r: {$loop: r, "@k": k, in/a: {$column: v, $when: k = 'a'}, )"
                             R"(b: {$when: k <> 'a', "@unit": {$value: m}, text(): v}}})");
  write("r.csv", "k,v\na,1\nb,2\nb,\n");
  for (const std::string threads : {"1", "3"}) {
    BOOST_TEST(output_of(*this, "xmlmap build r.csv -m m.yaml --threads " + threads + " | tee d.xml") ==
               "<d><r k=\"a\"><in><a>1</a></in></r><r k=\"b\"><b unit=\"m\">2</b></r><r k=\"b\"/></d>\n");
  }
  BOOST_TEST(output_of(*this, "xmlmap flatten d.xml -m m.yaml") == read("r.csv"));
}

BOOST_AUTO_TEST_CASE(a_condition_may_use_totals_and_lets_any_predicate_build) {
  write("m.yaml",
        one_line + R"(tree: {d: {none: {$when: count(r) = 0}, "r[. > 0]": {$loop: r, $when: true, $column: v}}})");
  BOOST_TEST(output_of(*this, "printf 'v\\n1\\n' | xmlmap build - -m m.yaml") == "<d><r>1</r></d>\n");
  BOOST_TEST(output_of(*this, "printf 'v\\n' | xmlmap build - -m m.yaml") == "<d><none/></d>\n");
}

BOOST_AUTO_TEST_CASE(append_adds_and_updates_rows_but_leaves_what_a_condition_decided) {
  write("m.yaml", one_line +
                      R"(tree: {d/r: {$loop: r, $key: id, "@id": id, "@k": k, in/a: {$column: v, $when: k = 'a'}, )"
                      R"("b[not(@x)]": {$column: v, $when: k <> 'a'}}})");
  const auto append = [&](const std::string& rows) {
    write("r.csv", "id,k,v\n" + rows);
    return run("xmlmap build r.csv -m m.yaml --append --on-conflict update -o d.xml --rejects bad.csv").status;
  };
  // The second row has its value where build would not have put it.
  write("d.xml",
        R"(<d><r id="1" k="a"><in><a>1</a></in></r><r id="2" k="a"><b>2</b></r><r id="3" k="b"><b>3</b></r></d>)");
  BOOST_TEST(append("1,a,5\n2,a,2\n3,c,6\n4,b,4\n") == 0);
  const std::string after = R"(<d><r id="1" k="a"><in><a>5</a></in></r><r id="2" k="a"><b>2</b></r>)"
                            R"(<r id="3" k="c"><b>6</b></r><r id="4" k="b"><b>4</b></r></d>)";
  BOOST_TEST(read("d.xml") == after);
  BOOST_TEST(append("1,b,5\n3,c,\n") == 3);
  for (const char* reject : {"r.csv,2,r,,\"append cannot remove a,", "r.csv,3,r,,\"append cannot remove b"})
    BOOST_TEST(contains(read("bad.csv"), reject), read("bad.csv"));
  BOOST_TEST(read("d.xml") == after);
}

BOOST_AUTO_TEST_CASE(append_sees_conditions_on_totals_and_on_outer_rows) {
  write("m.yaml", one_line +
                      "tree: {d/o: {$loop: o, $key: id, '@id': id, '@k': k, many: {$when: count(l) > 2}, "
                      "l: {$loop: l, '@n': n, gift: {$when: k = 'g'}}}}");
  write("d.xml", R"(<d><o id="1" k="g"><l n="1"><gift/></l></o></d>)");
  const std::string append = "xmlmap build -m m.yaml --append --on-conflict update -o d.xml ";
  write("l.csv", "id,n\n1,2\n");
  output_of(*this, append + "l.csv");
  BOOST_TEST(contains(failure_of(*this, append + "l.csv"), "append cannot add many"));
  write("o.csv", "id,k\n1,x\n");
  BOOST_TEST(contains(failure_of(*this, append + "o.csv"), "append cannot remove gift"));
  BOOST_TEST(read("d.xml") == R"(<d><o id="1" k="g"><l n="1"><gift/></l><l n="2"><gift/></l></o></d>)");
}

BOOST_AUTO_TEST_CASE(a_condition_cannot_leave_out_rows) {
  write("m.yaml", "tree: {d/w: {$when: 1 = 2, r: {$loop: r, $column: v}}}");
  BOOST_TEST(contains(failure_of(*this, "xmlmap check m.yaml", 2), "`where`"));
}

BOOST_AUTO_TEST_CASE(an_optional_loop_does_without_columns_and_inner_tables) {
  write("m.yaml", one_line +
                      "tree: {d/o: {$loop: o, $optional: true, $key: id, id: {$column: id, $required: true}, "
                      "note: note, l: {$loop: l, $column: v}}}");
  write("t/o.csv", "id\n1\n");
  BOOST_TEST(output_of(*this, "xmlmap build t/ -m m.yaml") == "<d><o><id>1</id></o></d>\n");
  write("from.yaml", "tree: {x: {$loop: o, $column: id}}");
  BOOST_TEST(output_of(*this, "echo '<x>1</x>' | xmlmap convert - --from from.yaml --to m.yaml") ==
             "<d><o><id>1</id></o></d>\n");
  BOOST_TEST(contains(run("xmlmap build t/ -m m.yaml").err, "there was no input for l"));
  write("t/o.csv", "note\nx\n");
  BOOST_TEST(contains(failure_of(*this, "xmlmap build t/ -m m.yaml"), "missing column \"id\""));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
