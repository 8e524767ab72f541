#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {
namespace {

/// in.csv with the columns k and v, as the flow `in` into `target`.
std::string pairs_into(const std::string& target) {
  return csv_input("tFileInputDelimited_1", "in.csv", {"k", "v"}) + flow("in", "tFileInputDelimited_1", target);
}

std::string tree_of_values() {
  return table("ROOT", tree_columns, {"/r||main|1"}) + table("LOOP", tree_columns, {"/r/v|v|main|2"});
}

std::string field_writer(Pairs options) {
  options.insert(options.end(), {{"XMLFIELD", "xml"}, {"REMOVE_HEADER", "true"}});
  return component("tWriteXMLField_1", options, schema({"xml"}) + tree_of_values()) + pairs_into("tWriteXMLField_1") +
         csv_output("out", "tWriteXMLField_1");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_settings, JobFolder)

BOOST_AUTO_TEST_CASE(an_option_that_is_set_and_not_followed_is_reported) {
  const Pairs options = {
      {"PRINT_COLNAMES", "true"}, {"FROM_A_LATER_VERSION", "5"}, {"USE_FIXED_LENGTH", "false"}, {"LABEL", "mine"}};
  const Outcome imported = import(component("tLogRow_1", options) + pairs_into("tLogRow_1"));
  BOOST_TEST(imported.status == 0);
  BOOST_TEST(imported.err.starts_with("depot_0.1.item is translated, with differences.\n\nDiffers from the job\n"
                                      "  tLogRow_1: the option FROM_A_LATER_VERSION=5 is not followed.\n"
                                      "  tLogRow_1: the option PRINT_COLNAMES=true is not followed.\n\n"),
             imported.err);
}

BOOST_AUTO_TEST_CASE(text_is_trimmed_unless_an_option_of_any_version_says_not_to) {
  write("in.csv", "1; a  b\n");
  const auto output_with = [&](Pairs options) {
    static_cast<void>(run("rm -rf job"));
    options.emplace_back("FILENAME", R"("out.xml")");
    import_and_run(component("tAdvancedFileOutputXML_1", options, tree_of_values()) +
                   pairs_into("tAdvancedFileOutputXML_1"));
    return compact("out.xml");
  };
  BOOST_TEST(output_with({}) == "<r><v>a b</v></r>");
  BOOST_TEST(output_with({{"NOT_TRIM_TEXT", "true"}}) == "<r><v> a  b</v></r>");
  BOOST_TEST(output_with({{"TRIM", "false"}}) == "<r><v> a  b</v></r>");
}

BOOST_AUTO_TEST_CASE(an_old_field_writer_puts_a_fixed_number_of_rows_into_each_document) {
  write("in.csv", "1;a\n2;b\n3;c\n");
  import_and_run(field_writer({{"ROW_NUMBER", "2"}}));
  BOOST_TEST(compact("out.csv") == "<r><v>a</v><v>b</v></r><r><v>c</v></r>");
}

BOOST_AUTO_TEST_CASE(a_field_writer_can_expand_empty_elements) {
  write("in.csv", "1;\n");
  import_and_run(field_writer({{"EXPAND_EMPTY_ELM", "true"}}));
  BOOST_TEST(compact("out.csv") == "<r><v></v></r>");
}

BOOST_AUTO_TEST_CASE(record_types_are_trimmed_like_other_fields) {
  write("in.txt", "H ; north\n L;x \n");
  import_and_run(
      component("tFileInputMSDelimited_1", {{"FILENAME", R"("in.txt")"}},
                schema({"type", "name"}, "heads") + schema({"type", "sku", "head:Integer"}, "lines") +
                    table("SCHEMAS", "SCHEMA|RECORD|PARENT_RECORD", {R"(heads|"H"|"")", R"(lines|"L"|"H")"})) +
      csv_output("heads", "tFileInputMSDelimited_1") + csv_output("lines", "tFileInputMSDelimited_1"));
  BOOST_TEST(read("heads.csv") == "H;north\n");
  BOOST_TEST(read("lines.csv") == "L;x;1\n");
}

BOOST_AUTO_TEST_CASE(a_file_that_must_not_exist_is_not_replaced) {
  write("in.csv", "1;a\n");
  import_and_run(component("tFileOutputDelimited_1", {{"FILENAME", R"("out.csv")"}, {"FILE_EXIST_EXCEPTION", "true"}}) +
                 pairs_into("tFileOutputDelimited_1"));
  write("in.csv", "2;b\n");
  BOOST_TEST(run("sh job/run.sh").status == 1);
  BOOST_TEST(read("out.csv") == "1;a\n");
}

BOOST_AUTO_TEST_CASE(a_group_of_the_simple_writer_takes_its_columns_label) {
  write("in.csv", "1;a\n1;b\n");
  import_and_run(component("tFileOutputXML_1", {{"FILENAME", R"("out.xml")"}, {"USE_DYNAMIC_GROUPING", "true"}},
                           table("MAPPING", "SCHEMA_COLUMN_NAME|LABEL", {R"(false|"bin")", "true"}) +
                               table("GROUP_BY", "COLUMN|LABEL", {R"(k|"n")"})) +
                 pairs_into("tFileOutputXML_1"));
  BOOST_TEST(compact("out.xml") == R"(<root><bin n="1"><row><v>a</v></row><row><v>b</v></row></bin></root>)");
}

BOOST_AUTO_TEST_CASE(a_mappers_column_with_no_expression_has_its_default_or_javas_zero) {
  write("in.csv", "1;a\n");
  const std::string columns = tag("column", {{"name", "unit"}, {"type", "id_String"}, {"defaultValue", R"("kg")"}}) +
                              tag("column", {{"name", "weight"}, {"type", "id_Double"}, {"nullable", "false"}}) +
                              tag("column", {{"name", "sold"}, {"type", "id_Boolean"}, {"nullable", "false"}});
  const std::string tables = tag("inputTables", {{"name", "in"}}, column("k") + column("v")) +
                             tag("outputTables", {{"name", "out"}}, column("unit") + column("weight") + column("sold"));
  import_and_run(component("tMap_1", {}, tag("metadata", {{"name", "out"}}, columns) + tag("nodeData", {}, tables)) +
                 pairs_into("tMap_1") + csv_output("out", "tMap_1"));
  BOOST_TEST(read("out.csv") == "kg;0.0;false\n");
}

BOOST_AUTO_TEST_CASE(a_header_is_not_cut_from_lines_that_the_shell_cannot_tell_apart) {
  const Outcome imported =
      import(component("tFileInputDelimited_1",
                       {{"FILENAME", R"("in.csv")"}, {"HEADER", "1"}, {"ROWSEPARATOR", R"("\r")"}}, schema({"k"})) +
             csv_output("out", "tFileInputDelimited_1"));
  BOOST_TEST(imported.status == 1);
  BOOST_TEST(contains(imported.err, "HEADER and FOOTER need lines that end with a line feed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
