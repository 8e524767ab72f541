#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {

BOOST_FIXTURE_TEST_SUITE(import_jobs, JobFolder)

std::string xml_input(const std::vector<std::string>& columns, const std::vector<std::string>& queries,
                      const std::string& more = "") {
  return component("tFileInputXML_1", {{"FILENAME", R"("in.xml")"}, {"LOOP_QUERY", R"("/d/p:bin")"}},
                   schema(columns) + table("MAPPING", "QUERY|NODECHECK", queries) + more);
}

std::string bins_writer(const std::string& name, Pairs options) {
  options.emplace_back("FILENAME", R"("out/d.xml")");
  return component(name, options,
                   table("ROOT", tree_columns, {"/d||main|1", "first|sku|attri|2"}) +
                       table("GROUP", tree_columns, {"/d/bin||main|3", "/d/bin/aisle|aisle|branch|5"}) +
                       table("LOOP", tree_columns, {"/d/bin/sku|sku|main|4"}));
}

BOOST_AUTO_TEST_CASE(queries_take_the_first_match_and_output_has_no_quotes) {
  write("in.xml",
        R"(<d xmlns="urn:d" xmlns:p="urn:p" at="Oslo"><p:bin n="07"><s>a;"b"</s><s>c</s></p:bin><p:bin/></d>)");
  import_and_run(
      xml_input({"at", "n:Integer", "s", "count"}, {R"("../@at")", R"("@n")", R"("s")", R"x("fn:count(s)")x"}) +
      csv_output("rows", "tFileInputXML_1"));
  BOOST_TEST(read("rows.csv") == "Oslo;7;a;\"b\";2\nOslo;;;0\n");
}

BOOST_AUTO_TEST_CASE(a_value_that_cannot_be_read_goes_to_the_reject_flow) {
  write("in.xml", R"(<d xmlns:p="urn:p"><p:bin s="a" n="1"/><p:bin s="b" n="many"/></d>)");
  import_and_run(
      xml_input({"s", "n:Integer"}, {R"("@s")", R"("@n")"}, schema({"s", "n:Integer", "errorMessage"}, "", "REJECT")) +
      csv_output("good", "tFileInputXML_1") + csv_output("bad", "tFileInputXML_1", "REJECT"));
  BOOST_TEST(read("good.csv") == "a;1\n");
  BOOST_TEST(read("bad.csv") == "b;;For input string: \"many\" - Line: 1\n");
}

BOOST_AUTO_TEST_CASE(without_die_on_error_a_bad_row_is_listed_and_the_job_goes_on) {
  write("in.xml", R"(<d xmlns:p="urn:p"><p:bin n="many"/><p:bin n="2"/></d>)");
  const Outcome ran = import_and_run(xml_input({"n:Integer"}, {R"("@n")"}) + csv_output("rows", "tFileInputXML_1"));
  BOOST_TEST(read("rows.csv") == "2\n");
  BOOST_TEST(contains(ran.err, "many"));
}

BOOST_AUTO_TEST_CASE(groups_are_consecutive_but_an_append_finds_them_anywhere) {
  write("a.csv", "x;1\ny;2\nz;1\n");
  write("b.csv", "w;2\n");
  import_and_run(csv_input("tFileInputDelimited_2", "b.csv", {"sku", "aisle"}) +
                 bins_writer("tAdvancedFileOutputXML_2", {{"MERGE", "true"}}) +
                 csv_input("tFileInputDelimited_1", "a.csv", {"sku", "aisle"}) +
                 bins_writer("tAdvancedFileOutputXML_1", {}) +
                 flow("a", "tFileInputDelimited_1", "tAdvancedFileOutputXML_1") +
                 flow("b", "tFileInputDelimited_2", "tAdvancedFileOutputXML_2") +
                 then("tFileInputDelimited_1", "tFileInputDelimited_2"));
  BOOST_TEST(
      compact("out/d.xml") ==
      R"(<d first="x"><bin><sku>x</sku><aisle>1</aisle></bin><bin><sku>y</sku><sku>w</sku><aisle>2</aisle></bin>)"
      "<bin><sku>z</sku><aisle>1</aisle></bin></d>");
}

BOOST_AUTO_TEST_CASE(a_split_counts_rows_and_not_groups) {
  write("a.csv", "x;1\ny;1\nz;1\n");
  import_and_run(csv_input("tFileInputDelimited_1", "a.csv", {"sku", "aisle"}) +
                 bins_writer("tAdvancedFileOutputXML_1", {{"SPLIT", "true"}, {"SPLIT_EVERY", "2"}}) +
                 flow("a", "tFileInputDelimited_1", "tAdvancedFileOutputXML_1"));
  BOOST_TEST(compact("out/d0.xml") == R"(<d first="x"><bin><sku>x</sku><sku>y</sku><aisle>1</aisle></bin></d>)");
  BOOST_TEST(compact("out/d1.xml") == R"(<d first="z"><bin><sku>z</sku><aisle>1</aisle></bin></d>)");
}

BOOST_AUTO_TEST_CASE(documents_written_to_a_field_can_be_extracted_again) {
  const std::string source =
      component("tFixedFlowInput_1", {{"USE_INTABLE", "true"}},
                schema({"k", "v"}) + table("INTABLE", "k|v",
                                           {R"("a"|"v" + Numeric.sequence("s", 5, 2))",
                                            R"("a"|"v" + Numeric.sequence("s", 5, 2))", R"("b"|"<")"}));
  const std::string writer =
      component("tWriteXMLField_1", {{"XMLFIELD", "xml"}},
                schema({"xml"}) + table("ROOT", tree_columns, {"/r||main|1"}) +
                    table("LOOP", tree_columns, {"/r/v|v|main|2"}) + table("GROUPBYS", "INPUT_COLUMN", {"k"}));
  const std::string reader = component("tExtractXMLField_1", {{"XMLFIELD", "xml"}, {"LOOP_QUERY", R"("/r")"}},
                                       schema({"one", "two"}) + table("MAPPING", "QUERY", {R"("v")", R"("v[2]")"}));
  import_and_run(source + writer + reader + flow("a", "tFixedFlowInput_1", "tWriteXMLField_1") +
                 flow("b", "tWriteXMLField_1", "tExtractXMLField_1") + csv_output("rows", "tExtractXMLField_1"));
  BOOST_TEST(read("rows.csv") == "v5;v7\n<;\n");
}

BOOST_AUTO_TEST_CASE(records_get_their_parents_number_and_keep_their_order_in_a_shared_file) {
  write("in.txt", "H;north\nL;x\nL;y\nH;south\nL;z\nE;unused\n");
  std::string parts = component(
      "tFileInputMSDelimited_1", {{"FILENAME", R"("in.txt")"}},
      schema({"type", "name"}, "heads") + schema({"type", "sku", "head:Integer"}, "lines") +
          schema({"type", "note"}, "end") +
          table("SCHEMAS", "SCHEMA|RECORD|PARENT_RECORD", {R"(heads|"H"|"")", R"(lines|"L"|"H")", R"(end|"E"|"")"}));
  for (const std::string label : {"heads", "lines"}) {
    parts += component("tFileOutputDelimited_" + label, {{"FILENAME", R"("all.csv")"}, {"APPEND", "true"}});
    parts += flow(label, "tFileInputMSDelimited_1", "tFileOutputDelimited_" + label);
  }
  import_and_run(parts);
  BOOST_TEST(read("all.csv") == "H;north\nL;x;1\nL;y;1\nH;south\nL;z;2\n");
}

BOOST_AUTO_TEST_CASE(positional_records_are_written_back_under_their_parents) {
  write("in.txt", "title\nHnorth\nLx \nHsouth\nLz \n");
  const std::string reader =
      component("tFileInputMSPositional_1",
                {{"FILE_NAME", R"("in.txt")"}, {"HEADER", "1"}, {"HEADER_RECORD_POSITION", R"("0-1")"}},
                schema({"type", "name"}, "heads") + schema({"type", "sku", "name"}, "lines") +
                    table("SCHEMAS", "SCHEMA|HEADER|PATTERN|PARENT_ROW|PARENT_KEY_COLUMN|KEY_COLUMN",
                          {R"(heads|"H"|"1,5")", R"(lines|"L"|"1,2,*"|"heads"|"name"|"name")"}));
  const std::string writer = component(
      "tFileOutputMSDelimited_1", {{"FILENAME", R"("all.csv")"}},
      table("SCHEMAS", "SCHEMA|PARENT_ROW|PARENT_KEY_COLUMN|KEY_COLUMN", {"heads", R"(lines|"heads"|"name"|"name")"}));
  import_and_run(reader + writer + flow("heads", "tFileInputMSPositional_1", "tFileOutputMSDelimited_1") +
                 flow("lines", "tFileInputMSPositional_1", "tFileOutputMSDelimited_1"));
  BOOST_TEST(read("all.csv") == "H;north\nL;x;north\nH;south\nL;z;south\n");
}

BOOST_AUTO_TEST_CASE(three_levels_of_records_are_nested_by_two_mappings_and_orphans_are_left_out) {
  write("towns.csv", "Oslo\nBergen\n");
  write("shops.csv", "quay;Bergen\nmill;Oslo\nlost;Rome\n");
  write("tills.csv", "1;mill\n2;quay\n3;lost\n4;mill\n");
  std::string parts = csv_input("tFileInputDelimited_towns", "towns.csv", {"town"}) +
                      csv_input("tFileInputDelimited_shops", "shops.csv", {"shop", "town"}) +
                      csv_input("tFileInputDelimited_tills", "tills.csv", {"till:Integer", "shop"}) +
                      component("tFileOutputMSDelimited_1", {{"FILENAME", R"("all.csv")"}},
                                table("SCHEMAS", "SCHEMA|PARENT_ROW|PARENT_KEY_COLUMN|KEY_COLUMN",
                                      {"towns", R"(shops|"towns"|"town"|"town")", R"(tills|"shops"|"shop"|"shop")"}));
  for (const std::string label : {"towns", "shops", "tills"})
    parts += flow(label, "tFileInputDelimited_" + label, "tFileOutputMSDelimited_1");
  import_and_run(parts);
  BOOST_TEST(read("all.csv") == "Oslo\nmill;Oslo\n1;mill\n4;mill\nBergen\nquay;Bergen\n2;quay\n");
  BOOST_TEST(mappings() == "tFileOutputMSDelimited_1.yaml tFileOutputMSDelimited_1_flows.yaml ");
}

BOOST_AUTO_TEST_CASE(text_from_a_job_or_an_argument_is_never_shell_code) {
  write("$(touch hit) `touch hit`.txt", "kept");
  import_and_run(component("tFileCopy_1\ntouch hit", {{"FILENAME", R"("$(touch hit) `touch hit`.txt")"},
                                                      {"DESTINATION", R"(context.folder + "/\"; touch hit; \"")"}}),
                 "'folder=$(touch hit)'");
  BOOST_TEST(!has("hit"));
  BOOST_TEST(read("$(touch hit)/\"; touch hit; \"/$(touch hit) `touch hit`.txt") == "kept");
}

BOOST_AUTO_TEST_CASE(a_delete_takes_a_variable_but_not_an_empty_one) {
  write("old/gone.txt", "");
  import_and_run(component("tFileDelete_1", {{"FILENAME", R"("./" + context.folder + "/gone.txt")"}}), "folder=old");
  BOOST_TEST(!has("old/gone.txt"));
  write("gone.txt", "");
  BOOST_TEST(run("sh job/run.sh folder=").status != 0);
  BOOST_TEST(has("gone.txt"));
  BOOST_TEST(run("sh job/run.sh foldr=old").status == 2);
}

BOOST_AUTO_TEST_CASE(an_unknown_component_is_reported_and_its_step_refused) {
  write("a.csv", "x\n");
  const Outcome imported =
      import(csv_input("tFileInputDelimited_1", "a.csv", {"s"}) + csv_output("first", "tFileInputDelimited_1") +
             component("tMysqlInput_1", {}, schema({"s"}, "second")) + csv_output("second", "tMysqlInput_1") +
             then("tFileInputDelimited_1", "tMysqlInput_1"));
  BOOST_TEST(imported.status == 1);
  BOOST_TEST(contains(read("job/report.txt"), "tMysqlInput_1: tMysqlInput has no counterpart"));
  const Outcome ran = run("sh job/run.sh");
  BOOST_TEST(ran.status == 1);
  BOOST_TEST(contains(ran.err, "not translated: tMysqlInput_1"));
  BOOST_TEST(read("first.csv") == "x\n");
  BOOST_TEST(!has("second.csv"));
}

BOOST_AUTO_TEST_CASE(an_edited_mapping_is_not_overwritten) {
  const std::string parts =
      csv_input("tFileInputDelimited_1", "a.csv", {"s"}) + csv_output("rows", "tFileInputDelimited_1");
  BOOST_TEST(import(parts).status == 0);
  BOOST_TEST(import(parts).status == 0);
  write("job/tFileInputDelimited_1.yaml", "mine");
  BOOST_TEST(import(parts).status == 1);
  BOOST_TEST(read("job/tFileInputDelimited_1.yaml") == "mine");
}

BOOST_AUTO_TEST_CASE(a_metadata_item_becomes_a_mapping_with_no_limit) {
  write("in.xml", "<d><b n='01'/><b n='2'/></d>");
  const std::string loop = tag("schema", {{"AbsoluteXPathQuery", "/d/b"}, {"LimitBoucle", "1"}},
                               tag("schemaTargets", {{"RelativeXPathQuery", "@n"}}));
  write("bins.item", tag("XMI", {},
                         tag("XmlFileConnection", {{"label", "bins"}}, loop) +
                             tag("feature", {{"label", "n"}, {"talendType", "id_Integer"}})));
  BOOST_TEST(run("xmlmap import bins.item -o job && sh job/run.sh input=in.xml").status == 0);
  BOOST_TEST(read("bins.csv") == "\"n\"\n\"1\"\n\"2\"\n");
  BOOST_TEST(!contains(read("job/report.txt"), "not followed"));
  BOOST_TEST(contains(read("job/report.txt"), "limit of 1 is not applied"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
