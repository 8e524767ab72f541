#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {
namespace {

std::string filtered(const std::string& name, const std::string& filter, const std::string& inside) {
  return tag("outputTrees", {{"name", name}, {"activateExpressionFilter", "true"}, {"expressionFilter", filter}},
             inside);
}

/// A mapper whose main input `input` comes from `source` and has the columns a and b.
std::string flat_mapper(const std::string& name, const std::string& source, const std::string& input,
                        const std::string& tables) {
  return component(name, {},
                   tag("nodeData", {}, tag("inputTrees", {{"name", input}}, column("a") + column("b")) + tables)) +
         flow(input, source, name);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_mappings, JobFolder)

BOOST_AUTO_TEST_CASE(all_outputs_of_a_reader_are_tables_of_one_mapping_and_take_one_run) {
  write("in.xml", "<d><a>1</a><a>2</a><b>x</b></d>");
  const std::string a = column("a", "[in.doc:/d/a]") + follows("A");
  import_and_run(mapper(filtered("ones", R"("1".equals([in.doc:/d/a]))", a) +
                        tag("outputTrees", {{"name", "rest"}, {"reject", "true"}}, a)) +
                 csv_output("ones", "tXMLMap_1") + csv_output("rest", "tXMLMap_1"));
  BOOST_TEST(read("ones.csv") == "1\n");
  BOOST_TEST(read("rest.csv") == "2\n");
  BOOST_TEST(mappings() == "tXMLMap_1.yaml ");
  BOOST_TEST(run("grep -c 'xmlmap flatten' job/run.sh").out == "1\n");
  BOOST_TEST(run("grep -o 'where: [^}]*' job/tXMLMap_1.yaml").out == "where: a = '1'\nwhere: a is distinct from '1'\n");
}

BOOST_AUTO_TEST_CASE(a_log_prints_the_table_of_the_file_behind_it) {
  write("in.xml", "<d at='Ås'><a>1</a></d>");
  const Outcome ran =
      import_and_run(mapper(tag("outputTrees", {{"name", "out"}},
                                column("at", "[in.doc:/d/@at]") + column("a", "[in.doc:/d/a]") + follows("A"))) +
                     component("tLogRow_1", {{"PRINT_HEADER", "true"}}) + flow("out", "tXMLMap_1", "tLogRow_1") +
                     csv_output("logged", "tLogRow_1"));
  BOOST_TEST(ran.out == "at|a\nÅs|1\n");
  BOOST_TEST(read("logged.csv") == "\xC5s;1\n");
  BOOST_TEST(run("grep -c ' columns:' job/tXMLMap_1.yaml").out == "1\n");
}

BOOST_AUTO_TEST_CASE(a_delimited_file_is_joined_filtered_and_grouped_by_the_mapping_that_writes_it) {
  write("in.csv", "1;x\n1;skip\n2;y\n3;z\n");
  write("towns.csv",
        "\xEF\xBB\xBF"
        "1;Oslo\n2;Bergen\n2;Os\n");
  const std::string loop = node("v", {{"loop", "true"}, {"expression", "in.b.toUpperCase() + in.a"}});
  const std::string town = node("name", {{"nodeType", "ATTRIBUT"}, {"expression", "towns.name"}});
  const std::string tables =
      tag("inputTrees", {{"name", "towns"}, {"innerJoin", "true"}, {"matchingMode", "ALL_MATCHES"}},
          column("id", "in.a") + column("name")) +
      tag("outputTrees",
          {{"name", "out"},
           {"allInOne", "true"},
           {"activateExpressionFilter", "true"},
           {"expressionFilter", R"(!in.b.equals("skip"))"}},
          document(node("r", {}, node("town", {{"group", "true"}}, town + loop))));
  import_and_run(csv_input("tFileInputDelimited_1", "in.csv", {"a", "b"}) +
                 csv_input("tFileInputDelimited_2", "towns.csv", {"id", "name"}) +
                 flat_mapper("tXMLMap_1", "tFileInputDelimited_1", "in", tables) +
                 flow("towns", "tFileInputDelimited_2", "tXMLMap_1") + csv_output("out", "tXMLMap_1"));
  BOOST_TEST(compact("out.csv") == R"(<r><town name="Oslo"><v>X1</v></town><town name="Bergen"><v>Y2</v></town>)"
                                   R"(<town name="Os"><v>Y2</v></town></r>)");
  BOOST_TEST(mappings() == "out.yaml ");
}

BOOST_AUTO_TEST_CASE(a_column_keeps_its_first_value_for_the_expressions_that_still_need_it) {
  write("in.csv", "x;y\nq;r\n");
  const std::string swapped = column("a", "in.b.toUpperCase()") + column("b", "in.a + in.b");
  const std::string again = column("a", "mid.a + mid.b") + column("b", "mid.a");
  import_and_run(csv_input("tFileInputDelimited_1", "in.csv", {"a", "b"}) +
                 flat_mapper("tMap_1", "tFileInputDelimited_1", "in", filtered("mid", R"(in.b.equals("y"))", swapped)) +
                 flat_mapper("tMap_2", "tMap_1", "mid", tag("outputTrees", {{"name", "out"}}, again)) +
                 csv_output("out", "tMap_2"));
  BOOST_TEST(read("out.csv") == "Yxy;Y\n");
  BOOST_TEST(mappings() == "tFileInputDelimited_1.yaml ");
}

BOOST_AUTO_TEST_CASE(one_flow_of_a_reader_can_be_the_lookup_of_another) {
  write("in.txt", "H;north\nL;x\nH;south\nL;y\n");
  const std::string tables =
      tag("inputTrees", {{"name", "heads"}}, column("a") + column("b", R"(lines.a.equals("L") ? "south" : "")")) +
      tag("outputTrees", {{"name", "out"}}, column("sku", "lines.b") + column("head", "heads.b"));
  import_and_run(
      component("tFileInputMSDelimited_1", {{"FILENAME", R"("in.txt")"}},
                schema({"a", "b"}, "heads") + schema({"a", "b"}, "lines") +
                    table("SCHEMAS", "SCHEMA|RECORD|PARENT_RECORD", {R"(heads|"H"|"")", R"(lines|"L"|"")"})) +
      flat_mapper("tMap_1", "tFileInputMSDelimited_1", "lines", tables) +
      flow("heads", "tFileInputMSDelimited_1", "tMap_1") + csv_output("out", "tMap_1"));
  BOOST_TEST(read("out.csv") == "x;south\ny;south\n");
}

BOOST_AUTO_TEST_CASE(components_that_write_the_same_tree_share_a_mapping) {
  write("in.csv", "x\n");
  std::string parts;
  for (const std::string n : {"1", "2"}) {
    parts += csv_input("tFileInputDelimited_" + n, "in.csv", {"a"});
    parts += component("tFileOutputXML_" + n, {{"FILENAME", '"' + n + ".xml\""}});
    parts += flow("row" + n, "tFileInputDelimited_" + n, "tFileOutputXML_" + n);
  }
  import_and_run(parts);
  BOOST_TEST(compact("2.xml") == "<root><row><a>x</a></row></root>");
  BOOST_TEST(mappings() == "tFileOutputXML_1.yaml ");
}

BOOST_AUTO_TEST_CASE(a_job_can_rewrite_the_document_that_it_reads) {
  write("in.xml", "<d><a>1</a></d>");
  const std::string tree = node("r", {}, node("v", {{"loop", "true"}, {"expression", "[in.doc:/d/a]"}}));
  import_and_run(mapper(tag("outputTrees", {{"name", "out"}, {"allInOne", "true"}}, document(tree) + follows("A"))) +
                 component("tFileOutputXML_1",
                           {{"FILENAME", R"("in.xml")"}, {"INPUT_IS_DOCUMENT", "true"}, {"DOCUMENT_COL", "doc"}}) +
                 flow("out", "tXMLMap_1", "tFileOutputXML_1"));
  BOOST_TEST(compact("in.xml") == "<r><v>1</v></r>");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
