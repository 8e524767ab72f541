// What one run leaves at a destination, and the next run finds there.

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/scratch.hpp"

using namespace xmlmap;
using test::contains;

BOOST_FIXTURE_TEST_SUITE(earlier_runs, test::Scratch)

BOOST_AUTO_TEST_CASE(a_kept_mapping_has_no_values_and_serves_while_it_covers_the_input) {
  write("1.xml", "<d><r><pw>lantern</pw><n>1</n><p>1.5</p></r><r><pw>x</pw></r></d>");
  write("2.xml", "<d><r><pw>7</pw><p>2</p></r></d>");
  for (const std::string place : {"t/", "t.db", "t.xlsx"}) {
    BOOST_TEST_INFO_SCOPE(place);
    const std::string options = " -o " + place + (place == "t.db" ? " --replace" : "");
    BOOST_TEST(run(fmt::format("xmlmap flatten 1.xml{0} && cat 2.xml | xmlmap flatten -{0}", options)).status == 0);
    BOOST_TEST(run("xmlmap build " + place + " | tr -d ' \\n' | grep -q '<d><r><pw>7</pw><p>2</p></r></d>'").status ==
               0);
  }
  BOOST_TEST(!contains(read("t/mapping.yaml"), "lantern"));

  for (const auto& [row, cause] : {std::pair{"<new>1</new>", "lacks new in r"},
                                   {"<n a='1'>1</n>", "lacks @a in n"},
                                   {"<n>1</n><n>2</n>", "n repeats"},
                                   {"<n>007</n>", "make it text"}}) {
    write("3.xml", std::string("<d><r>") + row + "</r></d>");
    const Outcome outcome = run("xmlmap flatten 3.xml -o t/");
    BOOST_TEST((outcome.status == 1 && contains(outcome.err, cause)), outcome.err);
  }
  write("3.xml", "<d><r><new>1</new><n>1</n><n>2</n></r></d>");
  BOOST_TEST(run("xmlmap infer 3.xml --extend t/mapping.yaml && xmlmap flatten 3.xml -o t/").status == 0);
}

BOOST_AUTO_TEST_CASE(generated_keys_do_not_join_the_tables_of_two_runs) {
  write("in.xml", "<d><o id='1'><l>a</l><l>b</l></o><o id='2'/></d>");
  write("m.yaml", "tree: {d/o: {$loop: o, '@id': id, l: {$loop: l, $column: v}}}");
  write("keyed.yaml", "tree: {d/o: {$loop: o, $key: id, '@id': id, l: {$loop: l, $column: v}}}");
  write("short.yaml", "tree: {d/o: {$loop: o, '@id': id}}");
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o t/ && xmlmap flatten in.xml -m m.yaml -o t/").status == 0);
  BOOST_TEST(contains(run("xmlmap flatten in.xml -m m.yaml -o t/ --table o").err, "t/l.csv: is from an earlier run"));
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o t/ --table l --format jsonl").status == 1);
  BOOST_TEST(contains(run("xmlmap flatten in.xml -m m.yaml -o t/o.csv --table o").err, "t/l.csv: is from an earlier"));
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o t/other.csv --table o").status == 0);
  BOOST_TEST(run("rm t/l.csv && xmlmap flatten in.xml -m m.yaml -o t/ --table o").status == 0);
  BOOST_TEST(run("for t in o l; do xmlmap flatten in.xml -m keyed.yaml -o k/ --table $t || exit; done").status == 0);
  BOOST_TEST(
      contains(run("xmlmap flatten in.xml -o i/ && xmlmap flatten in.xml -m short.yaml -o i/").err, "earlier run"));
}

BOOST_AUTO_TEST_CASE(a_run_waits_while_another_puts_its_tables_in_place) {
  write("in.xml", "<d><o>1</o></d>");
  write("m.yaml", "tree: {d/o: {$loop: o, $column: v}}");
  BOOST_TEST(run(R"(mkdir t; exec 7<t; flock 7; xmlmap flatten in.xml -m m.yaml -o t/ 7<&- &
                    sleep 0.5; ls t; flock -u 7; wait; echo then; ls t)")
                 .out == "then\no.csv\n");
}

BOOST_AUTO_TEST_CASE(the_surplus_parts_of_an_earlier_split_go_and_nothing_else_does) {
  write("m.yaml", "tree: {d: {'@day': day, o: {$loop: o, $column: v}}}");
  write("many.csv", "day,v\nmon,1\nmon,2\ntue,3\ntue,4\nwed,5\n");
  write("one.csv", "day,v\ntue,9\n");
  write("bad.csv", "day,v\ntue,9\ntue\n");
  write("p/2027.xml", "");
  const auto left_by = [&](const std::string& second, const std::string& pattern) {
    const std::string options = ".csv -m m.yaml --split 1 -o '" + pattern + "'; ";
    return run("xmlmap build many" + options + "xmlmap build " + second + options + "ls -A " + pattern[0] + " | xargs")
        .out;
  };
  BOOST_TEST(left_by("one", "p/{n}.xml") == "1.xml 2027.xml\n");
  BOOST_TEST(left_by("bad", "p/{n}.xml") == "1.xml 2.xml 2027.xml 3.xml 4.xml 5.xml\n");
  BOOST_TEST(left_by("one", "q/{day}[{n}].xml") == "mon[1].xml mon[2].xml tue[1].xml wed[5].xml\n");
}

BOOST_AUTO_TEST_SUITE_END()
