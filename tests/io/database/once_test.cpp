#include <fmt/core.h>

#include "mapper/flatten.hpp"
#include "model/load/load.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_once)

const char* const plain_rows = "tree: {d/r: {$loop: r, $column: v}}";

std::string night(const TestDatabase& db, const std::string& options = "-m m.yaml", int status = 0) {
  return failure_of(db, fmt::format("xmlmap flatten in -o '{}' --append --once {}", db.location(), options), status);
}

std::string values(const TestDatabase& db) { return db.rows("SELECT v FROM r ORDER BY r_row"); }

DATABASE_TEST(a_document_is_known_by_its_content_wherever_it_stands) {
  db.write("m.yaml", plain_rows);
  output_of(db, "mkdir in");
  night(db);
  db.write("in/a.xml", "<d><r>1</r><r>2</r></d>");
  db.write("in/again.xml", db.read("in/a.xml"));
  BOOST_TEST(contains(night(db), "2 documents: 1 loaded, 1 skipped, 0 rejected"));
  // Two archives whose members have one name.
  output_of(
      db, "gzip in/a.xml && for v in 3 4; do echo \"<d><r>$v</r></d>\" > data.xml && zip -q in/$v.zip data.xml; done");
  BOOST_TEST(contains(night(db), "4 documents: 2 loaded, 2 skipped"));
  BOOST_TEST(contains(night(db), "4 documents: 0 loaded, 4 skipped"));
  output_of(db, fmt::format("xmlmap flatten - -m m.yaml -o '{}' --append --once < data.xml", db.location()));
  BOOST_TEST(values(db) == "1\n2\n3\n4\n");
  BOOST_TEST(db.rows("SELECT row_count FROM xmlmap_ledger WHERE loaded_at > '2000-01-01' ORDER BY 1") == "1\n1\n2\n");
  BOOST_TEST(db.rows("SELECT sha256 FROM xmlmap_ledger WHERE source = 'in/a.xml'") ==
             output_of(db, "sha256sum in/again.xml | cut -c 1-64"));
}

DATABASE_TEST(a_feed_that_starts_with_one_file_says_which_file_each_row_came_from) {
  for (const std::string name : {"a", "b"}) {
    db.write(fmt::format("in/{}.xml", name), fmt::format("<d><r>{0}1</r><r>{0}2</r></d>", name));
    night(db, "");
  }
  BOOST_TEST(db.rows("SELECT file, count(*) FROM d JOIN r USING (d_row) GROUP BY file ORDER BY file") ==
             "in/a.xml|2\nin/b.xml|2\n");
}

DATABASE_TEST(a_file_is_tried_again_unless_some_of_it_was_loaded) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v integer}}");
  db.write("in/cut.xml", "<d><r>1</r></d><d><r>2</r>");
  db.write("in/packed.xml.gz", "\x1f\x8b\x08 no more");
  db.write("in/partly.xml", "<d><r>3</r><r>x</r></d>");
  db.write("in/wrong.xml", "<d><r>y</r></d>");
  db.write("in/other.xml", "<e><r>4</r></e>");
  output_of(db, "zip -q whole.zip in/partly.xml && head -c 70 whole.zip > in/half.zip");
  BOOST_TEST(contains(night(db, "-m m.yaml --rejects bad.csv", 3), "1 loaded, 0 skipped, 5 rejected"));
  BOOST_TEST(values(db) == "3\n");
  db.write("in/cut.xml", db.read("in/cut.xml") + "</d>");
  BOOST_TEST(contains(night(db, "-m m.yaml --rejects bad.csv", 3), "1 loaded, 1 skipped, 4 rejected"));
  BOOST_TEST(values(db) == "3\n1\n2\n");
}

DATABASE_TEST(each_mapping_loads_a_document_once_and_replace_starts_afresh) {
  db.write("m.yaml", plain_rows);
  db.write("other.yaml", "tree: {d/r: {$loop: s, $column: v}}");
  db.write("in/a.xml", "<d><r>1</r></d>");
  night(db);
  night(db, "-m other.yaml");
  db.load("<d><r>0</r></d>", "--replace");
  night(db);
  night(db, "-m other.yaml");
  BOOST_TEST(values(db) == "0\n1\n");
  BOOST_TEST(db.rows("SELECT v FROM s") == "1\n");
}

DATABASE_TEST(loads_at_the_same_time_take_each_file_once) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@v': v integer}}");
  // Each of the loads has its own share of the files, and the first of them infers the mapping.
  for (int file = 0; file < 12; ++file) {
    for (int load = 0; load < 4; ++load) {
      if (file % 4 == load) continue;
      db.write(fmt::format("{}/{}.xml", load, file),
               fmt::format("<d><r v='{0}' x{1}=''/><r v='{0}'/></d>", file, file % 4));
    }
  }
  for (const char* options : {"--evolve", "-m m.yaml"}) {
    output_of(db, fmt::format("seq 0 3 | xargs -P 4 -I ^ xmlmap flatten ^ -o '{}' --append --once {} --report ^.json",
                              db.location(), options));
    BOOST_TEST(db.rows("SELECT count(*), count(DISTINCT v), count(DISTINCT r_row) FROM r") == "24|12|24\n");
    BOOST_TEST(output_of(db, "cat ?.json | grep -c '\"loaded\"'") == "12\n");
    db.execute({"DROP TABLE r", "DROP TABLE xmlmap_ledger"});
  }
}

DATABASE_TEST(a_load_skips_what_another_took_while_it_was_reading) {
  db.write("m.yaml", plain_rows);
  db.write("in/b.xml", "<d><r>b</r></d>");
  const std::vector<std::string> inputs = {db.write("a.xml", "<d><r>a</r></d>"), db.path("in/b.xml"),
                                           db.write("c.xml", "<d><r>c</r></d>")};
  const Mapping mapping = parse_mapping(plain_rows, "m.yaml");
  FlattenTarget target =
      target_at({.location = db.location(), .existing = Destination::Existing::append, .once = true}, mapping, {});
  target.open = [&, open = target.open](std::vector<TableLayout> layouts) {
    std::unique_ptr<TableSink> sink = open(std::move(layouts));
    night(db);
    // This one is finished only after it was looked up.
    db.write("c.xml", "<d><r>C</r></d>");
    return sink;
  };
  const Summary summary = flatten(mapping, inputs, target);
  BOOST_TEST(summary.inputs.at(1).status_name() == "skipped");
  BOOST_TEST(summary.tables.at(0).rows == 2);
  db.write("in/c.xml", db.read("c.xml"));
  night(db);
  BOOST_TEST(values(db) == "b\na\nC\n");
}

BOOST_AUTO_TEST_CASE(a_night_with_no_files_does_not_decide_the_type_of_datetimes, *needs_server(Product::postgresql)) {
  const TestDatabase db(Product::postgresql);
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v datetime}}");
  output_of(db, "mkdir in");
  night(db);
  db.write("in/a.xml", "<d><r>2027-01-04T09:30:00+01:00</r></d>");
  night(db);
  BOOST_TEST(values(db) == "2027-01-04T08:30:00Z\n");
}

BOOST_AUTO_TEST_CASE(a_file_of_embedded_documents_is_loaded_once) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", std::string("embedded: {column: xml}\n") + plain_rows);
  db.write("a.csv", "xml\n<d><r>1</r></d>\n<d><r>2</r></d>\n");
  db.write("none.csv", "xml\n");
  db.write("b.csv", "xml\n<d><r>1</r></d>\n");
  for (const char* files : {"a.csv", "a.csv none.csv b.csv", "b.csv"}) {
    output_of(db, fmt::format("xmlmap flatten {} -m m.yaml -o t.db --append --once", files));
  }
  BOOST_TEST(values(db) == "1\n2\n1\n");
}

BOOST_AUTO_TEST_CASE(once_needs_a_database_and_whole_documents) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", plain_rows);
  db.write("in/a.xml", "<d/>");
  BOOST_TEST(contains(failure_of(db, "xmlmap flatten in -o out/ --append --once", 2), "--once needs a database"));
  BOOST_TEST(contains(night(db, "--limit 1", 2), "--limit took only a part"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
