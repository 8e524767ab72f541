#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {

BOOST_FIXTURE_TEST_SUITE(import_mapper, JobFolder)

std::string node(const std::string& name, Pairs settings = {}, const std::string& inside = "") {
  settings.emplace_back("name", name);
  return tag("children", settings, inside);
}

std::string column(const std::string& name, const std::string& expression = "") {
  return tag("nodes", {{"name", name}, {"expression", expression}});
}

std::string document(const std::string& root) { return tag("nodes", {{"name", "doc"}, {"type", "id_Document"}}, root); }

/// A tXMLMap on in.xml, which has the loops a and b.
std::string mapper(const std::string& tables) {
  const std::string tree = node("d", {},
                                node("at", {{"nodeType", "ATTRIBUT"}}) + node("a", {{"loop", "true"}, {"id", "A"}}) +
                                    node("b", {{"loop", "true"}, {"optional", "true"}, {"id", "B"}}));
  return component("tFileInputXML_1", {{"FILENAME", R"("in.xml")"}, {"LOOP_QUERY", R"("/")"}},
                   schema({"doc:Document"}) + table("MAPPING", "QUERY|NODECHECK", {R"("."|true)"})) +
         component("tXMLMap_1", {}, tag("nodeData", {}, tag("inputTrees", {{"name", "in"}}, document(tree)) + tables)) +
         flow("in", "tFileInputXML_1", "tXMLMap_1");
}

std::string follows(const std::string& loops) {
  return tag("inputLoopNodesTables", {{"id", "of " + loops}, {"inputloopnodes", loops}});
}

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

BOOST_AUTO_TEST_CASE(a_loop_on_a_namespace_declaration_is_reported) {
  const std::string tree =
      node("r", {}, node("p", {{"nodeType", "NAME_SPACE"}, {"defaultValue", "urn:p"}, {"loop", "true"}}));
  const Outcome imported =
      import(mapper(tag("outputTrees", {{"name", "out"}, {"allInOne", "true"}}, document(tree) + follows("A"))) +
             csv_output("out", "tXMLMap_1"));
  BOOST_TEST(contains(imported.err, "tXMLMap_1: a namespace declaration cannot be a loop"), imported.err);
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
