#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/support/rules.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(rules_and_rows)

/// Orders with lines, through the command line.
struct RuledOrders : Scratch {
  RuledOrders() {
    use_rules(rule("o", assertion("A", "@c = 'EUR'") + assertion("B", "not(@t) or @t = sum(l)") + assertion("C", "l")) +
              rule("l", assertion("D", ". >= 0") + assertion("E", ". != -9") + assertion("F", "not(@c = 'X')") +
                            assertion("W", ". &lt; 100", "flag='warning'")));
    use_tree("o", "");
  }
  void use_rules(const std::string& rules) const { write("r.sch", schematron(pattern(rules))); }
  void use_tree(const std::string& path, const std::string& more) const {
    write("m.yaml", "rules: r.sch\nxml: {indent: 0, declaration: false}\ntree: {" + path + ": {$loop: o, $key: k, " +
                        more + "'@k': k, '@c': c, '@t': t, l: {$loop: l, $column: v}}}\n");
  }
  Outcome build(const std::string& orders, const std::string& lines, const std::string& arguments) const {
    write("o.csv", "k,c,t\n" + orders);
    write("l.csv", "k,v\n" + lines);
    return run("rm -rf out; xmlmap build o.csv l.csv -m m.yaml " + arguments);
  }
  [[nodiscard]] std::string rejects() const { return run("tail -n +2 bad.csv | cut -d, -f1-5").out; }
  [[nodiscard]] std::string documents() const { return run("cat out/*").out; }

  const std::string to_files = "-o 'out/{k}.xml' --rejects bad.csv";
};

BOOST_FIXTURE_TEST_CASE(a_reject_names_every_rule_that_its_row_breaks, RuledOrders) {
  const Outcome failed = build("1,EUR,\n", "1,1\n1,-9\n", "-o 'out/{k}.xml'");
  BOOST_TEST(failed.err.starts_with("l.csv:3: l.v: [D] d; [E] e\n"), failed.err);
  BOOST_TEST(documents() == "");
  BOOST_TEST(build("1,EUR,\n2,Euro,\n", "1,1\n1,-9\n2,2\n", to_files).status == 3);
  BOOST_TEST(rejects() == "o.csv,3,o,c,[A] a\nl.csv,3,l,v,[D] d; [E] e\n");
  BOOST_TEST(documents() == "<o k=\"1\" c=\"EUR\"><l>1</l></o>\n");
  BOOST_TEST(build("1,Euro,\n", "1,-9\n", "--no-validate").status == 0);
}

BOOST_FIXTURE_TEST_CASE(a_row_is_judged_without_the_rejected_rows_inside_it, RuledOrders) {
  build("1,EUR,5\n2,EUR,4\n3,EUR,\n", "1,5\n1,-1\n2,5\n2,-1\n3,-1\n", to_files);
  BOOST_TEST(documents() == "<o k=\"1\" c=\"EUR\" t=\"5\"><l>5</l></o>\n");
  BOOST_TEST(rejects().starts_with(
      "o.csv,3,o,,without its rejected rows: [B] b\no.csv,4,o,,without its rejected rows: [C] c\nl.csv,3,"));
}

BOOST_FIXTURE_TEST_CASE(a_whole_lists_all_of_its_faults_at_once, RuledOrders) {
  use_tree("o", "$whole: true, ");
  build("1,Euro,\n2,EUR,\n3,EUR,\n", "1,-1\n2,1\n2,-1\n3,1\n", to_files);
  BOOST_TEST(rejects() == "o.csv,2,o,c,[A] a\nl.csv,2,l,v,[D] d\nl.csv,4,l,v,[D] d\n");
  BOOST_TEST(run("ls out").out == "3.xml\n");
}

BOOST_FIXTURE_TEST_CASE(an_outer_column_is_the_fault_of_its_own_row, RuledOrders) {
  run(R"(sed -i "s/\$column: v/&, '@c': {\$ref: c}/" m.yaml)");
  build("1,X,\n", "1,1\n1,2\n", to_files);
  BOOST_TEST(rejects() == "o.csv,2,o,c,[A] a; [F] f\n");
}

BOOST_FIXTURE_TEST_CASE(rows_that_fail_for_each_others_absence_hold_their_document_back, RuledOrders) {
  use_rules(rule("l", assertion("A", "not(preceding-sibling::l[1] != . - 1)")));
  std::string lines = "2,1\n1,0\n";
  for (int value = 2; value < 40; ++value) lines += fmt::format("1,{}\n", value);
  build("1,,\n2,,\n", lines, to_files);
  BOOST_TEST(run("ls out").out == "2.xml\n");
  BOOST_TEST(rejects().starts_with("o.csv,2,o,,without its rejected rows: [A] a\n"));
}

BOOST_FIXTURE_TEST_CASE(the_only_document_cannot_be_held_back_but_a_part_can, RuledOrders) {
  use_tree("d/o", "");
  use_rules(rule("d", assertion("A", "not(o/@c = 'X')") + assertion("B", "not(o/l &lt; 0)")) +
            rule("l", assertion("D", ". >= 0")));
  BOOST_TEST(build("1,,\n", "1,-1\n", "--rejects bad.csv").out == "<d><o k=\"1\"/></d>\n");
  const Outcome failed = build("1,,\n2,X,\n", "", "-o d.xml --rejects bad.csv");
  BOOST_TEST((failed.status == 1 && failed.err.starts_with("d.xml: [A] a\n") && !has("d.xml")), failed.err);
  BOOST_TEST(build("1,,\n2,,\n3,,\n4,X,\n5,,\n", "", "-o 'out/{n}.xml' --split 2 --rejects bad.csv").status == 3);
  BOOST_TEST(documents() == "<d><o k=\"1\"/><o k=\"2\"/></d>\n<d><o k=\"5\"/></d>\n");
  BOOST_TEST(rejects() == "o.csv,4,,,the document of this row is held back: [A] a\n");
}

BOOST_FIXTURE_TEST_CASE(warnings_are_noted_with_their_rows_and_fail_nothing, RuledOrders) {
  const Outcome built =
      build("1,EUR,\n2,EUR,\n", "1,100\n1,1\n2,101\n2,102\n2,103\n2,104\n2,105\n", "-o 'out/{k}.xml'");
  BOOST_TEST(built.status == 0);
  BOOST_TEST(built.err ==
             "o: 2 rows\nl: 7 rows\n2 documents\n"
             "note: l.csv:2, l.csv:4, l.csv:5, l.csv:6, l.csv:7 and 1 more place: warning [W] w\n");
  BOOST_TEST(
      contains(run("xmlmap flatten out/1.xml -m m.yaml --validate -o t/").err, "note: out/1.xml:1: warning [W] w\n"));
  BOOST_TEST(run("xmlmap validate out -m m.yaml").err == "2 documents, valid: 6 findings\n");
}

BOOST_FIXTURE_TEST_CASE(append_rejects_new_rows_and_leaves_a_document_that_was_wrong_alone, RuledOrders) {
  use_tree("d/o", "");
  write("d.xml", "<d><o k=\"1\" c=\"EUR\"><l>100</l></o></d>");
  const Outcome appended = build("2,EUR,\n", "1,-1\n2,2\n", "--append -o d.xml --rejects bad.csv");
  BOOST_TEST(rejects() == "l.csv,2,l,v,[D] d\n");
  BOOST_TEST(contains(appended.err, "d.xml:1: warning [W] w"));
  BOOST_TEST(read("d.xml") == "<d><o k=\"1\" c=\"EUR\"><l>100</l></o><o k=\"2\" c=\"EUR\"><l>2</l></o></d>");
  write("d.xml", "<d>\n<o k=\"1\"><l>1</l></o></d>");
  BOOST_TEST(build("2,EUR,\n", "2,2\n", "--append -o d.xml --rejects bad.csv").err.starts_with("d.xml:2: [A] a\n"));
}

BOOST_FIXTURE_TEST_CASE(convert_traces_a_finding_to_the_line_of_its_input, RuledOrders) {
  write("from.yaml", "tree: {d/x: {$loop: o, $key: k, '@k': k, '@c': c, '@t': t, y: {$loop: l, $column: v}}}");
  write("in.xml", "<d><x k='1' c='EUR'>\n<y>1</y>\n<y>-1</y></x></d>");
  BOOST_TEST(run("xmlmap convert in.xml --from from.yaml --to m.yaml " + to_files).status == 3);
  BOOST_TEST(rejects() == "in.xml,3,l,v,[D] d\n");
}

BOOST_FIXTURE_TEST_CASE(flatten_rejects_the_row_around_a_finding_or_else_the_document, RuledOrders) {
  use_tree("d/o", "");
  write("in/1.xml", "<d><o k='1' c='EUR'><l>1</l>\n<l>-9</l></o>\n<o k='2'><l>2</l></o></d>");
  write("in/2.xml", "<d/>");
  BOOST_TEST(run("xmlmap flatten in -m m.yaml --table l").out == "k,v\n1,1\n1,-9\n2,2\n");
  BOOST_TEST(run("xmlmap flatten in -m m.yaml --table l --rules r.sch --rejects bad.csv").out == "k,v\n1,1\n");
  BOOST_TEST(rejects().starts_with("in/1.xml,2,l,,not valid: [D] d; [E] e\nin/1.xml,3,o,,not valid: [A] a\n"
                                   "in/2.xml,1,,,\"not valid: [unchecked] "),
             rejects());
}

BOOST_FIXTURE_TEST_CASE(check_reads_the_rules_and_says_what_they_hold, RuledOrders) {
  const std::string said = run("xmlmap check m.yaml").out;
  BOOST_TEST(contains(said, "r.sch: 7 assertions, of which 6 can fail a document"));
  BOOST_TEST(contains(said, "The rules hold one document in memory on each thread."));
  use_rules(rule("o", assertion("A", "nothing()")));
  BOOST_TEST(run("xmlmap check m.yaml").status == 2);
}

BOOST_FIXTURE_TEST_CASE(both_directions_keep_the_same_rows_with_any_threads_and_memory, RuledOrders) {
  use_rules(rule("o", assertion("A", "@c = 'EUR'")) + rule("l", assertion("D", ". >= 0")));
  std::mt19937 random(1);
  std::string orders;
  std::string lines;
  std::string kept = "k,v\n";
  for (int order = 1000; order < 1100; ++order) {
    const bool is_good = random() % 8 > 0;
    orders += fmt::format("{},{},\n", order, is_good ? "EUR" : "X");
    for (auto count = order == 1050 ? 9000 : random() % 5; count > 0; --count) {
      const std::string line = fmt::format("{},{}\n", order, static_cast<int>(random() % 50) - 1);
      lines += line;
      if (is_good && !contains(line, "-")) kept += line;
    }
  }
  build(orders, lines, "--no-validate -o 'all/{k}.xml' && tar cf all.tar --sort=name all");
  for (const std::string resources : {" --threads 1", " --threads 3 --memory 1M"}) {
    build(orders, lines, to_files + resources);
    BOOST_TEST(run("xmlmap flatten out -m m.yaml --table l").out == kept);
    BOOST_TEST(run("xmlmap flatten all.tar -m m.yaml --table l --validate --rejects bad.csv" + resources).out == kept);
  }
}

BOOST_AUTO_TEST_SUITE_END()
