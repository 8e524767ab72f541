#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/tables/cell_reader.hpp"
#include "io/tables/open.hpp"
#include "io/tables/rules.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(table_locations)

struct TwoTables : Scratch {
  TwoTables() {
    write("m.yaml",
          "xml: {indent: 0, declaration: false}\ntree: {d/o: {$loop: o, '@n': n, l: {$loop: l, $column: v}}}");
    write("in.xml", "<d><o n=\"1\"><l>a b</l></o></d>\n");
  }
};

BOOST_AUTO_TEST_CASE(a_location_decides_the_medium) {
  BOOST_TEST((medium_of("out/", true) == Medium::files));
  BOOST_TEST((medium_of("a.jsonl.gz", true) == Medium::files));
  BOOST_TEST((medium_of("A.XLSX", true) == Medium::files));
  BOOST_TEST((medium_of("a.csv", false) == Medium::files));
  BOOST_TEST((medium_of("a.csv", true) == Medium::records));
  BOOST_TEST((medium_of("-", true) == Medium::records));
  BOOST_TEST((medium_of("a.db", true) == Medium::database));
  BOOST_TEST((medium_of("postgresql://", false) == Medium::database));
}

BOOST_FIXTURE_TEST_CASE(a_folder_in_any_format_builds_back, TwoTables) {
  for (const std::string format : {"tsv", "jsonl", "csv.gz"}) {
    output_of(*this, fmt::format("xmlmap flatten in.xml -m m.yaml -o out/{0}/ --format {0}", format));
    BOOST_TEST(has(fmt::format("out/{0}/l.{0}", format)));
    BOOST_TEST(output_of(*this, "xmlmap build out/" + format + " -m m.yaml") == read("in.xml"));
  }
  BOOST_TEST(read("out/tsv/l.tsv") == "o_row\tv\n1\ta b\n");
}

BOOST_FIXTURE_TEST_CASE(several_tables_do_not_go_where_one_fits, TwoTables) {
  BOOST_TEST(contains(failure_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.csv", 2), "--table"));
  BOOST_TEST(!has("t.csv"));
}

BOOST_FIXTURE_TEST_CASE(a_destination_that_would_mislead_is_refused, TwoTables) {
  const std::string before = read("in.xml");
  for (const std::string options : {"-o t.json", "-o in.xml", "-o t.csv --format jsonl", "-o t.csv --append"}) {
    failure_of(*this, "xmlmap flatten in.xml -m m.yaml --table l " + options, 2);
  }
  BOOST_TEST(output_of(*this, "ls -A") == "in.xml\nm.yaml\n");
  BOOST_TEST(read("in.xml") == before);
}

BOOST_AUTO_TEST_CASE(a_different_mapping_is_never_overwritten) {
  const Scratch scratch;
  for (const char* name : {"out/", "t.db", "t.xlsx"}) {
    Destination destination{scratch.path(name), {}, Destination::Existing::replace};
    const auto save = [&](const std::string& yaml) {
      destination.mapping = yaml;
      open_sink(destination, Medium::files, {{"r", {{"a"}}}})->commit();
    };
    const std::string first = "# first\n\ntree:\n  a: " + std::string(40'000, 'x') + "\n";
    save(first);
    save(first);
    BOOST_TEST((error_of([&] { save("second\n"); }).code() == ErrorCode::data));
    BOOST_TEST((stored_mapping(destination.location).value_or(StoredMapping{}).yaml == first));
  }
}

BOOST_AUTO_TEST_CASE(a_file_in_a_folder_is_found_in_any_case_but_must_be_the_only_one) {
  const Scratch scratch;
  scratch.write("in/other.csv", "a\n0\n");
  BOOST_TEST(contains(error_of([&] { return read_table(scratch.path("in"), "a"); }).cause(), "it has other.csv"));
  scratch.write("in/R.CSV", "a\n1\n");
  BOOST_TEST(read_table(scratch.path("in"), "a").shown == "1\n");
  scratch.write("in/r.jsonl", "");
  BOOST_TEST(contains(error_of([&] { return read_table(scratch.path("in"), "a"); }).cause(), "R.CSV and r.jsonl"));
}

BOOST_AUTO_TEST_CASE(an_exponent_is_written_out_exactly) {
  Arena arena;
  const auto written_out = [&](std::string_view text) { return without_exponent(arena.copy(text), arena).text(); };
  BOOST_TEST(written_out("1.5E-3") == "0.0015");
  BOOST_TEST(written_out("-1.25e+1") == "-12.5");
  BOOST_TEST(written_out("1e21") == "1000000000000000000000");
  BOOST_TEST(written_out("1e999999") == "1e999999");
  BOOST_TEST(written_out("five") == "five");
}

BOOST_AUTO_TEST_CASE(long_names_stay_apart_and_whole_characters) {
  BOOST_TEST(shortened_name("twelve_bytes", 12) == "twelve_bytes");
  BOOST_TEST(shortened_name("abé_is_too_long", 12) == "ab_9d019c51");
  BOOST_TEST(shortened_name("a_long_name_one", 12) != shortened_name("a_long_name_two", 12));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
