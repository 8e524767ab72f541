#include <boost/test/unit_test.hpp>

#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {
namespace {

struct NightlyJob : JobFolder {
  /// Runs the job on whole input, and then once more with `input` cut to each of `sizes`.
  void check_that_output_survives(const std::string& parts, const std::string& input, const std::string& output,
                                  const std::vector<std::size_t>& sizes) const {
    import_and_run(parts);
    const std::string yesterday = read(output);
    const std::string whole = read(input);
    BOOST_TEST_REQUIRE(contains(yesterday, "7"));
    for (const std::size_t size : sizes) BOOST_TEST_CONTEXT("cut to " << size) {
        write(input, whole.substr(0, size));
        BOOST_TEST(run("sh job/run.sh").status == 1);
        BOOST_TEST(read(output) == yesterday);
      }
  }
};

std::string number_reader(const std::string& type) {
  return component("tFileInputXML_1", {{"FILENAME", R"("in.xml")"}, {"LOOP_QUERY", R"("/d/a")"}},
                   schema({"n:" + type}) + table("MAPPING", "QUERY", {R"(".")"}));
}

std::string number_writer(const std::string& source, Pairs options = {}) {
  options.emplace_back("FILENAME", R"("out.xml")");
  return component("tFileOutputXML_1", options) + flow("rows", source, "tFileOutputXML_1");
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(import_failing_input, NightlyJob)

BOOST_AUTO_TEST_CASE(a_truncated_document_leaves_a_delimited_file_alone) {
  for (const char* type : {"String", "Integer"}) BOOST_TEST_CONTEXT(type) {
      static_cast<void>(run("rm -rf job"));
      write("in.xml", "<d><a>7</a><a>8</a></d>");
      check_that_output_survives(number_reader(type) + csv_output("rows", "tFileInputXML_1"), "in.xml", "rows.csv",
                                 {0, 15});
    }
}

BOOST_AUTO_TEST_CASE(a_truncated_document_leaves_a_document_alone) {
  write("in.xml", "<d><a>7</a><a>8</a></d>");
  check_that_output_survives(number_reader("Integer") + number_writer("tFileInputXML_1"), "in.xml", "out.xml", {0, 15});
}

BOOST_AUTO_TEST_CASE(a_truncated_lookup_leaves_the_output_alone) {
  write("in.xml", "<d><a>7</a></d>");
  write("known.xml", "<k><n>7</n></k>");
  const std::string keys = node("k", {}, node("n", {{"loop", "true"}, {"expression", "[in.doc:/d/a]"}}));
  const std::string tables = tag("inputTrees", {{"name", "known"}, {"innerJoin", "true"}}, document(keys)) +
                             tag("outputTrees", {{"name", "out"}}, column("a", "[in.doc:/d/a]") + follows("A"));
  check_that_output_survives(mapper(tables) + document_input("tFileInputXML_2", "known.xml") +
                                 flow("known", "tFileInputXML_2", "tXMLMap_1") + csv_output("out", "tXMLMap_1"),
                             "known.xml", "out.csv", {0, 11});
}

BOOST_AUTO_TEST_CASE(a_text_file_that_is_cut_before_its_first_good_row_leaves_the_output_alone) {
  write("in.csv", "day\n2027-01-31\n");
  const std::string reader = component("tFileInputDelimited_1", {{"FILENAME", R"("in.csv")"}, {"HEADER", "1"}},
                                       schema({"day:Date:yyyy-MM-dd"}));
  check_that_output_survives(reader + number_writer("tFileInputDelimited_1"), "in.csv", "out.xml", {0, 2, 9});
}

BOOST_AUTO_TEST_CASE(an_empty_text_file_is_read_once_no_output_can_be_lost) {
  write("in.csv", "7\n");
  check_that_output_survives(
      csv_input("tFileInputDelimited_1", "in.csv", {"n"}) + csv_output("rows", "tFileInputDelimited_1"), "in.csv",
      "rows.csv", {0});
  BOOST_TEST(contains(run("sh job/run.sh").err, "remove rows.csv first"));
  BOOST_TEST(run("rm rows.csv && sh job/run.sh").status == 0);
  BOOST_TEST(read("rows.csv").empty());
}

BOOST_AUTO_TEST_CASE(a_document_of_several_flows_is_replaced_only_when_the_last_is_read) {
  write("first.csv", "1\n");
  write("in.xml", "<d><a>7</a></d>");
  const std::string writer =
      component("tFileOutputMSXML_1", {{"FILENAME", R"("out.xml")"}, {"DELETE_EMPTYFILE", "true"}},
                table("ROOT", tree_columns, {"/r|first|main|1", "/r|second|main|1"}) +
                    table("LOOP", tree_columns, {"/r/a|first:n|main|2", "/r/b|second:n|main|2"}));
  check_that_output_survives(csv_input("tFileInputDelimited_1", "first.csv", {"n"}) + number_reader("String") + writer +
                                 flow("first", "tFileInputDelimited_1", "tFileOutputMSXML_1") +
                                 flow("second", "tFileInputXML_1", "tFileOutputMSXML_1"),
                             "in.xml", "out.xml", {9});
}

BOOST_AUTO_TEST_CASE(a_copy_of_a_missing_file_leaves_its_target_alone) {
  write("sent/a.txt", "yesterday");
  BOOST_TEST(import(component("tFileCopy_1", {{"FILENAME", R"("a.txt")"}, {"DESTINATION", R"("sent")"}})).status == 0);
  BOOST_TEST(run("sh job/run.sh").status != 0);
  BOOST_TEST(read("sent/a.txt") == "yesterday");
}

BOOST_AUTO_TEST_CASE(with_delete_empty_file_no_rows_give_no_document) {
  write("in.xml", "<d/>");
  import_and_run(number_reader("String") + number_writer("tFileInputXML_1", {{"DELETE_EMPTYFILE", "true"}}));
  BOOST_TEST(!has("out.xml"));
  write("in.xml", "<d><a>7</a></d>");
  BOOST_TEST(run("sh job/run.sh").status == 0);
  BOOST_TEST(compact("out.xml") == "<root><row><n>7</n></row></root>");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
