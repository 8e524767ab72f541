#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {

BOOST_FIXTURE_TEST_SUITE(import_mapper, JobFolder)

BOOST_AUTO_TEST_CASE(several_loops_give_every_combination_and_an_optional_one_may_be_missing) {
  write("in.xml", "<d><a>1</a><a>2</a><b>x</b><b>y</b></d>");
  import_and_run(mapper(tag("outputTrees", {{"name", "out"}},
                            column("a", "[in.doc:/d/a]") + column("b", " [in.doc:/d/b] ") + follows("B A"))) +
                 csv_output("out", "tXMLMap_1"));
  BOOST_TEST(read("out.csv") == "1;x\n2;x\n1;y\n2;y\n");
  write("in.xml", "<d><a>1</a></d>");
  BOOST_TEST(run("sh job/run.sh").status == 0);
  BOOST_TEST(read("out.csv") == "1;\n");
}

BOOST_AUTO_TEST_CASE(a_unique_match_is_the_last_and_rejects_take_what_is_left) {
  write("in.xml", "<d><a>1</a><a>2</a><a>3</a></d>");
  write("names.csv", "1;old\n1;one\n2;two\n");
  const std::string columns = column("a", "[in.doc:/d/a]") + column("name", "Var.loud") + follows("A");
  const std::string tables =
      tag("inputTrees",
          {{"name", "names"}, {"lookup", "true"}, {"innerJoin", "true"}, {"matchingMode", "UNIQUE_MATCH"}},
          column("id", "[in.doc:/d/a]") + column("name")) +
      tag("varTables", {}, column("loud", "StringHandling.UPCASE(names.name)")) +
      tag("outputTrees",
          {{"name", "out"},
           {"activateExpressionFilter", "true"},
           {"expressionFilter", R"(names.name.startsWith("o"))"}},
          columns) +
      tag("outputTrees", {{"name", "rest"}, {"reject", "true"}}, columns) +
      tag("outputTrees", {{"name", "lost"}, {"rejectInnerJoin", "true"}}, columns);
  import_and_run(mapper(tables) + csv_input("tFileInputDelimited_1", "names.csv", {"id", "name"}) +
                 flow("names", "tFileInputDelimited_1", "tXMLMap_1") + csv_output("out", "tXMLMap_1") +
                 csv_output("rest", "tXMLMap_1") + csv_output("lost", "tXMLMap_1"));
  BOOST_TEST(read("out.csv") == "1;ONE\n");
  BOOST_TEST(read("rest.csv") == "2;TWO\n");
  BOOST_TEST(read("lost.csv") == "3;\n");
  BOOST_TEST(mappings() == "names.yaml tXMLMap_1.yaml ");
  BOOST_TEST(contains(read("job/tXMLMap_1.yaml"), "where: names.present is null\n"));
}

BOOST_AUTO_TEST_CASE(an_aggregate_starts_a_document_whenever_it_changes) {
  write("in.xml", "<d at='Oslo'><a>1</a><a>1</a><a>2</a><a>1</a></d>");
  const std::string tree =
      node("r", {},
           node("at", {{"expression", "[in.doc:/d/@at]"}}) +
               node("v", {{"loop", "true"}, {"aggregate", "true"}, {"expression", "[in.doc:/d/a]"}}));
  import_and_run(mapper(tag("outputTrees", {{"name", "out"}}, document(tree) + follows("A"))) +
                 csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") ==
             "<r><at>Oslo</at><v>1</v><v>1</v></r><r><at>Oslo</at><v>2</v></r><r><at>Oslo</at><v>1</v></r>");
}

BOOST_AUTO_TEST_CASE(several_output_loops_follow_their_own_inputs_and_come_last) {
  write("in.xml", "<d><a>1</a><a>2</a><b>x</b></d>");
  const auto from = [](const std::string& name, const std::string& list) {
    return node(name, {{"loop", "true"}, {"expression", "[in.doc:/d/" + name + ']'}, {"inputLoopNodesTable", list}});
  };
  const std::string tree = node("r", {},
                                node("(default)", {{"nodeType", "NAME_SPACE"}, {"defaultValue", "urn:r"}}) +
                                    from("b", "of B") + from("a", "of A") + node("end"));
  import_and_run(mapper(tag("outputTrees", {{"name", "out"}, {"allInOne", "true"}},
                            document(tree) + follows("A") + follows("B"))) +
                 csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == R"(<r xmlns="urn:r"><end/><b>x</b><a>1</a><a>2</a></r>)");
}

BOOST_AUTO_TEST_CASE(columns_beside_a_document_stay_with_their_row) {
  write("in.xml", "<d><a>1</a><a>2</a><a>1</a></d>");
  const std::string tree = node("r", {}, node("v", {{"loop", "true"}, {"expression", "[in.doc:/d/a]"}}));
  import_and_run(
      mapper(tag("outputTrees", {{"name", "out"}}, column("a", "[in.doc:/d/a]") + document(tree) + follows("A"))) +
      csv_output("out", "tXMLMap_1"));
  const auto row = [](const std::string& a) {
    return a + ";<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<r><v>" + a + "</v></r>\n";
  };
  BOOST_TEST(read("out.csv") == row("1") + row("2") + row("1"));
}

/// The output `out` as one document with this root.
std::string all_in_one(const std::string& root, const std::string& lists = follows("A")) {
  return tag("outputTrees", {{"name", "out"}, {"allInOne", "true"}}, document(root) + lists);
}

BOOST_AUTO_TEST_CASE(a_root_that_is_the_loop_of_one_document_has_the_first_row) {
  write("in.xml", "<d><a>1</a><a>2</a></d>");
  import_and_run(mapper(all_in_one(node("r", {{"loop", "true"}}, node("v", {{"expression", "[in.doc:/d/a]"}})))) +
                 csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == "<r><v>1</v></r>");
}

BOOST_AUTO_TEST_CASE(a_substitution_that_is_a_group_writes_only_the_branch_of_the_loop) {
  write("in.xml", "<d at='Oslo'><a>1</a><a>2</a></d>");
  const std::string branches =
      node("v", {{"loop", "true"}, {"expression", "[in.doc:/d/a]"}}) + node("w", {{"expression", "[in.doc:/d/@at]"}});
  const auto output_with = [&](const std::string& is_group) {
    static_cast<void>(run("rm -rf job"));
    const std::string choice = node("v(subs)", {{"substitution", "true"}, {"group", is_group}}, branches);
    import_and_run(mapper(all_in_one(node("r", {}, choice))) + csv_output("out", "tXMLMap_1"));
    return compact("out.csv");
  };
  BOOST_TEST(output_with("true") == "<r><v>1</v><v>2</v></r>");
  BOOST_TEST(output_with("false") == "<r><v>1</v><v>2</v><w>Oslo</w></r>");
}

BOOST_AUTO_TEST_CASE(sibling_loops_that_flat_rows_fill_take_turns) {
  write("in.csv", "1;x\n2;y\n");
  const std::string tree = node(
      "r", {},
      node("n", {{"loop", "true"}, {"expression", "in.n"}}) + node("s", {{"loop", "true"}, {"expression", "in.s"}}));
  const std::string tables = tag("inputTrees", {{"name", "in"}}, column("n") + column("s")) + all_in_one(tree, "");
  import_and_run(csv_input("tFileInputDelimited_1", "in.csv", {"n", "s"}) +
                 component("tXMLMap_1", {}, tag("nodeData", {}, tables)) +
                 flow("in", "tFileInputDelimited_1", "tXMLMap_1") + csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == "<r><n>1</n><s>x</s><n>2</n><s>y</s></r>");
}

BOOST_AUTO_TEST_CASE(only_the_first_output_loop_can_read_the_input_loop_of_another) {
  write("in.xml", "<d><a>1</a><a>2</a><b>x</b><b>y</b></d>");
  const auto from = [](const std::string& own, const std::string& list, const std::string& other) {
    return node(own, {{"loop", "true"}, {"expression", "[in.doc:/d/" + own + ']'}, {"inputLoopNodesTable", list}},
                node("o", {{"nodeType", "ATTRIBUT"}, {"expression", "[in.doc:/d/" + other + ']'}}));
  };
  const std::string tree = node("r", {}, from("a", "of A", "b") + from("b", "of B", "a"));
  import_and_run(mapper(all_in_one(tree, follows("A") + follows("B"))) + csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == R"(<r><a o="x">1</a><a o="x">2</a><b o="">x</b><b o="">y</b></r>)");
  BOOST_TEST(mappings() == "out.yaml tXMLMap_1.yaml ");
}

BOOST_AUTO_TEST_CASE(a_job_older_than_all_in_one_makes_one_document_of_one) {
  write("in.xml", "<d><a>1</a><a>2</a></d>");
  const std::string tree = node("r", {}, node("v", {{"loop", "true"}, {"expression", "[in.doc:/d/a]"}}));
  const std::string output = tag("outputTrees", {{"name", "out"}}, document(tree) + follows("A"));
  import_and_run(mapper(output, {{"GENERATION_MODE", "Dom4j"}}) + csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == "<r><v>1</v><v>2</v></r>");
  BOOST_TEST(contains(read("job/report.txt"), "out is one document"));
  static_cast<void>(run("rm -r job"));
  import_and_run(mapper(output, {{"GENERATION_MODE", "Dom4j"}, {"IGNORE_DTD", "false"}}) +
                 csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == "<r><v>1</v></r><r><v>2</v></r>");
}

BOOST_AUTO_TEST_CASE(a_node_with_children_is_null_unless_the_editor_links_it) {
  write("in.xml", "<d><a n='1'>x</a><b n='2'>y</b></d>");
  const std::string attribute = node("n", {{"nodeType", "ATTRIBUT"}});
  const std::string tree =
      node("d", {{"loop", "true"}}, node("a", {{"outgoingConnections", "C"}}, attribute) + node("b", {}, attribute));
  const std::string tables =
      tag("inputTrees", {{"name", "in"}}, document(tree)) + tag("connections", {{"id", "C"}}) +
      tag("outputTrees", {{"name", "out"}}, column("a", "[in.doc:/d/a]") + column("b", "[in.doc:/d/b]"));
  import_and_run(document_input("tFileInputXML_1", "in.xml") + component("tXMLMap_1", {}, tag("nodeData", {}, tables)) +
                 flow("in", "tFileInputXML_1", "tXMLMap_1") + csv_output("out", "tXMLMap_1"));
  BOOST_TEST(read("out.csv") == "x;\n");
  BOOST_TEST(contains(read("job/report.txt"), "in.doc:/d/b is null"));
}

BOOST_AUTO_TEST_CASE(a_loop_on_a_namespace_declaration_is_reported) {
  const std::string tree =
      node("r", {}, node("p", {{"nodeType", "NAME_SPACE"}, {"defaultValue", "urn:p"}, {"loop", "true"}}));
  const Outcome imported =
      import(mapper(tag("outputTrees", {{"name", "out"}, {"allInOne", "true"}}, document(tree) + follows("A"))) +
             csv_output("out", "tXMLMap_1"));
  BOOST_TEST(contains(imported.err, "tXMLMap_1: only an element can be a loop"), imported.err);
}

BOOST_AUTO_TEST_CASE(each_unknown_expression_is_reported_with_its_component) {
  const Outcome imported =
      import(mapper(tag("outputTrees", {{"name", "out"}},
                        column("a", "Mine.clean([in.doc:/d/a])") + column("b", "in.nothing") + follows("A"))) +
             csv_output("out", "tXMLMap_1"));
  BOOST_TEST(imported.status == 1);
  BOOST_TEST(contains(imported.err, "tXMLMap_1: Mine.clean([in.doc:/d/a]): Mine.clean() has no counterpart"));
  BOOST_TEST(contains(imported.err, "tXMLMap_1: in.nothing: in.nothing is not known"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
