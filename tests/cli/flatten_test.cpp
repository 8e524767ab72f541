#include <boost/test/unit_test.hpp>

#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_command)
using namespace xmlmap;
using test::contains;

struct Orders : test::Scratch {
  Orders() {
    write("m.yaml", "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, r: {$loop: lines, $column: item}}}");
    write("in.xml", "<d><o id='1'><r>Salt &amp; Rye</r><r/></o><o id='20'><r>茶</r></o></d>");
    write("bad.xml", "<d><o id='one'/></d>");
  }
};

BOOST_FIXTURE_TEST_CASE(data_goes_to_standard_output_and_the_summary_to_standard_error, Orders) {
  const Outcome outcome = run("cat in.xml | xmlmap flatten - -m m.yaml --table lines --report report.json");
  BOOST_TEST(outcome.out == "id,item\n1,Salt & Rye\n1,\"\"\n20,茶\n");
  BOOST_TEST(outcome.err == "lines: 3 rows\n");
  BOOST_TEST(contains(read("report.json"), R"("lines": 3)"));
  BOOST_TEST(contains(run("xmlmap flatten in.xml -m m.yaml -o out/ -q --report -").err, R"("lines": 3)"));
}

BOOST_FIXTURE_TEST_CASE(the_exit_status_tells_what_happened, Orders) {
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o out/").status == 0);
  BOOST_TEST(run("xmlmap flatten bad.xml -m m.yaml -o out/").status == 1);
  BOOST_TEST(run("xmlmap flatten none.xml -m m.yaml -o out/").status == 1);
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml").status == 2);
  BOOST_TEST(run("xmlmap flatten in.xml -m m.yaml -o out/ --limit -1").status == 2);
  BOOST_TEST(run("xmlmap flatten in.xml bad.xml -m m.yaml -o out/ --rejects bad.csv").status == 3);
}

BOOST_FIXTURE_TEST_CASE(a_failed_run_leaves_its_destinations_as_they_were, Orders) {
  write("out/orders.csv", "old");
  BOOST_TEST(run("xmlmap flatten in.xml bad.xml -m m.yaml -o out/ --report out/report.json").status == 1);
  BOOST_TEST(run("ls -A out; cat out/*").out == "orders.csv\nold");
}

BOOST_FIXTURE_TEST_CASE(an_interrupted_run_leaves_nothing, Orders) {
  const Outcome outcome =
      run("(echo '<d>'; yes '<o id=\"1\"/>') | timeout --preserve-status -s INT 0.3 xmlmap flatten - -m m.yaml -o "
          "out/; echo ${PIPESTATUS[1]}");
  BOOST_TEST(outcome.out == "130\n");
  BOOST_TEST(!has("out"));
}

BOOST_FIXTURE_TEST_CASE(with_no_mapping_one_is_inferred_and_kept_also_for_a_pipe, Orders) {
  BOOST_TEST(run("cat in.xml | xmlmap flatten - -o out/ && xmlmap flatten in.xml -m out/mapping.yaml -o again/ && diff "
                 "-r -x mapping.yaml out again")
                 .status == 0);
  BOOST_TEST(contains(run("cat out/*.csv").out, "Salt & Rye"));
}

BOOST_FIXTURE_TEST_CASE(preview_aligns_the_first_rows, Orders) {
  BOOST_TEST(
      run("xmlmap preview in.xml -m m.yaml --limit 2").out ==
      "orders\n  id\n  ──\n   1\n  20\n\nlines\n  id  item\n  ──  ──────────\n   1  Salt & Rye\n   1  \"\"\n  …\n");
}

BOOST_FIXTURE_TEST_CASE(documents_may_stand_in_a_column_or_between_separators, Orders) {
  write("column.yaml", "embedded: {column: xml, keep: [id]}\ntree: {c/n: {$loop: names, $column: name}}");
  write("in.csv", "XML;other;ID\n\"<?xml version='1.0' encoding='utf-16'?><c><n>é</n></c>\";x;1\n;x;2\n<c>;x;3\n");
  const Outcome column = run("xmlmap flatten in.csv -m column.yaml -q --rejects -");
  BOOST_TEST(column.out == "id,name\n1,é\n");
  BOOST_TEST(contains(column.err, "in.csv,4,,,the document ends before </c>,<c>"));

  write("separated.yaml", "embedded: {separator: \"\\n\\n\"}\ntree: {c: {$loop: c, $line: line, n: name}}");
  write("in.txt", "<c><n>a</n></c>\r\n\r\n\r\n<c>\r\n<n>b</n></c>\r\n");
  BOOST_TEST(run("xmlmap flatten in.txt -m separated.yaml").out == "line,name\n1,a\n4,b\n");
}

BOOST_FIXTURE_TEST_CASE(each_command_has_help_with_an_example, Orders) {
  for (const std::string command : {"flatten", "build", "preview", "infer", "check"}) {
    BOOST_TEST(contains(run("xmlmap " + command + " --help").out, "Examples:\n  xmlmap " + command));
  }
}

BOOST_FIXTURE_TEST_CASE(a_mapping_among_the_inputs_is_pointed_out, Orders) {
  BOOST_TEST(run("xmlmap flatten in.xml m.yaml").err == "m.yaml: a mapping is no input\n  hint: write -m before it\n");
}

BOOST_FIXTURE_TEST_CASE(a_multi_record_file_comes_back_from_a_folder_and_a_database, test::Scratch) {
  write("m.yaml", R"(
tree: {d/o: {$loop: o, name: name, r: {$loop: r, $column: v}}}
tables: {o: {record: O, columns: [name]}, r: {record: R, columns: [v]}})");
  write("in.txt", "O,x\nR,1\nO,x\nR,2\nR,3\n");
  for (const std::string setting : {"tables=out/; ", "tables=out.db; "}) {
    const Outcome outcome = run(setting +
                                "xmlmap build in.txt -m m.yaml | xmlmap flatten - -m m.yaml -o $tables && "
                                "xmlmap build -m m.yaml $tables | xmlmap flatten - -m m.yaml");
    BOOST_TEST(outcome.out == read("in.txt"));
  }
}

BOOST_FIXTURE_TEST_CASE(files_that_are_named_after_their_tables_build_back, Orders) {
  const Outcome outcome = run("xmlmap flatten in.xml -m m.yaml -o out/ && xmlmap build out/*.csv -m m.yaml");
  BOOST_TEST(contains(outcome.out, "<r>茶</r>"));
}

BOOST_FIXTURE_TEST_CASE(documents_with_different_roots_build_back_a_root_at_a_time, test::Scratch) {
  write("in/1.xml", "<invoice><sum>1</sum></invoice>");
  write("in/2.xml", "<credit><sum>2</sum></credit>");
  BOOST_TEST(run("xmlmap flatten in/ -o out/ && xmlmap build out/ --root credit -o back/").status == 0);
  BOOST_TEST(run("ls back; tail -n 3 back/*").out == "2.xml\n<credit>\n  <sum>2</sum>\n</credit>\n");
}

BOOST_FIXTURE_TEST_CASE(a_column_of_a_file_has_no_format_for_names, xmlmap::test::Scratch) {
  write("m.yaml", "{tree: {d/o: {$loop: o, v: v}}, tables: {o: {columns: [{name: v, format: qname}]}}}");
  BOOST_TEST(contains(run("xmlmap check m.yaml").err, "format: a pattern is for a date"));
}

BOOST_AUTO_TEST_SUITE_END()
