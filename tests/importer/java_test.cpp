#include "importer/java/java.hpp"

#include <boost/test/unit_test.hpp>

#include "importer/script/words.hpp"
#include "tests/importer/job_support.hpp"

namespace xmlmap::test::talend {

BOOST_AUTO_TEST_SUITE(import_java)

BOOST_AUTO_TEST_CASE(expressions_give_what_java_gives) {
  const Pairs cases = {
      {R"(row.s + "-" + row.none + row.n)", "Salt 'n' Rye-null7"},
      {R"(1 + 2 + "a" + 1 + 2)", "3a12"},
      {R"("" + row.n / 2 + -row.n / 2 + row.n % 4)", "3-33"},
      {R"("" + (row.n - (2 - 1)) * 0.5)", "3.0"},
      {R"(row.none == null && !(row.n < 7 || false) ? "yes" : "no")", "yes"},
      {R"(!"x".equals(row.none) ? "differs" : "same")", "differs"},
      {R"(row.s.substring(1, 4).toUpperCase() + row.s.indexOf("R") + row.s.length())", "ALT912"},
      {R"j(row.s.replaceAll("(\\w)a", "$1\u00e9"))j", "S\xE9lt 'n' Rye"},
      {R"(StringHandling.LEFT(row.s, 2) /* two */ + Integer.parseInt("04"))", "Sa4"},
      {R"(String.format("%03d of %.2f", row.n, 2.5))", "007 of 2.50"},
      {R"(TalendDate.formatDate("dd.MM.yy", TalendDate.addDate(TalendDate.parseDate("yyyy-MM-dd", "2027-02-30"), 1, "MM")))",
       "02.04.27"},
      {R"(new java.math.BigDecimal("1.005").setScale(2, BigDecimal.ROUND_HALF_UP).toString())", "1.01"},
      {R"((String) context.folder + jobName)", "heredepot"},
  };
  std::string entries;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    entries += tag("mapperTableEntries", {{"name", "c" + std::to_string(i)}, {"expression", cases[i].first}});
  }
  std::string columns;
  for (const char* name : {"s", "n", "none"}) columns += tag("mapperTableEntries", {{"name", name}});
  const JobFolder job;
  job.write("in.csv", "Salt 'n' Rye;7;\n");
  job.import_and_run(
      csv_input("tFileInputDelimited_1", "in.csv", {"s", "n:Integer", "none:Character"}) +
      component("tMap_1", {},
                tag("nodeData", {},
                    tag("inputTables", {{"name", "row"}}, columns) + tag("outputTables", {{"name", "out"}}, entries))) +
      flow("row", "tFileInputDelimited_1", "tMap_1") + csv_output("out", "tMap_1"));
  const std::vector<std::string> results = importing::parts_of(importing::stripped(job.read("out.csv")), ";");
  BOOST_TEST_REQUIRE(results.size() == cases.size());
  for (std::size_t i = 0; i < cases.size(); ++i) BOOST_TEST(results[i] == cases[i].second);
}

BOOST_AUTO_TEST_CASE(what_is_not_known_is_never_guessed) {
  const std::vector<std::string> refused = {R"(MyRoutine.clean("a"))",
                                            R"(globalMap.get("a"))",
                                            "1 << 2",
                                            "010",
                                            R"("a" - 1)",
                                            R"("open)",
                                            "(1",
                                            R"(String.format("%x", 1))",
                                            std::string(5000, '('),
                                            std::string(5000, '!') + "true"};
  for (const std::string& java : refused)
    BOOST_CHECK_THROW(static_cast<void>(importing::translate_java(java, {})), importing::Untranslatable);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test::talend
