#include <fmt/core.h>

#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_changes)

const std::string orders = R"(
xml: {indent: 0, declaration: false}
tree:
  d:
    o: {$loop: o, $key: id, "@id": id integer, "@at": at datetime, l: {$loop: l, $key: n, "@n": n, "@v": v}}
    gone: {$loop: gone, $column: which integer}
tables:
  gone: {deletes: o}
)";

/// The counts in report.json: inserted, updated, unchanged and deleted for each table.
std::string changes(const TestDatabase& db) {
  return output_of(db,
                   "python3 -c \"import json; print(*(n for t in json.load(open('report.json'))['changes'].values() "
                   "for n in t.values()), end='')\"");
}

DATABASE_TEST(deletions_and_rows_count_in_the_order_of_the_document) {
  db.write("m.yaml", orders);
  db.load(R"(<d><o id="1"><l n="a"/></o><o id="2"><l n="b"/></o><o id="3"/><gone>3</gone></d>)");
  BOOST_TEST(db.tables() == "l o ");
  const std::string said = db.load(
      R"(<d><gone>1</gone><o id="1"><l n="c"/></o><o id="4"><l n="d"/></o><gone>4</gone><o id="4"/><gone>9</gone></d>)",
      "--append --report report.json");
  BOOST_TEST(contains(said, "o: 2 rows deleted; 1 of the keys to delete were not there"), said);
  BOOST_TEST(changes(db) == "3 0 0 2 2 0 0 2");
  BOOST_TEST(db.document() == "<d><o id=\"2\"><l n=\"b\"/></o><o id=\"1\"><l n=\"c\"/></o><o id=\"4\"/></d>\n");
  BOOST_TEST(contains(db.load("<d><gone/></d>", "--append", 1), "gone.which: has no value"));
}

DATABASE_TEST(a_deletion_takes_recursive_children_and_other_outputs_and_strands_none) {
  db.write("m.yaml", R"(
tree: {d/o: {$loop: o, $key: id, "@id": id integer, "@op": op, n: {$loop: n, n: {$like: n}}}}
tables:
  o: {flatten: {where: op is null}}
  ids: {loop: o, columns: [id], flatten: {where: op is null}}
  gone: {loop: o, flatten: {where: op = 'delete'}, deletes: o})");
  db.load(R"(<d><o id="1"><n><n><n/></n></n></o><o id="4"><n/></o></d>)");
  db.load(R"(<d><o id="1" op="delete"/></d>)", "--append");
  BOOST_TEST(db.rows("SELECT id FROM o UNION ALL SELECT id FROM ids UNION ALL SELECT id FROM n") == "4\n4\n4\n");
  db.execute({"CREATE TABLE notes (id bigint, FOREIGN KEY (id) REFERENCES o (id))", "INSERT INTO notes VALUES (4)"});
  BOOST_TEST(contains(db.load(R"(<d><o id="4" op="delete"/></d>)", "--append", 1), "the table notes refers to them"));
}

BOOST_AUTO_TEST_CASE(deletes_needs_the_key_of_its_table) {
  const TestDatabase db(Product::sqlite);
  const auto fault = [&](const char* key, const char* column) {
    db.write("m.yaml", fmt::format("tree: {{d: {{o: {{$loop: o, {} '@id': id integer}}, x: {{$loop: x, {}}}}}}}\n"
                                   "tables: {{x: {{deletes: o}}}}",
                                   key, column));
    return db.load("<d/>", "", 2);
  };
  BOOST_TEST(contains(fault("", "$column: id integer"), "o has no key"));
  BOOST_TEST(contains(fault("$key: id,", "$column: id"), "x.id is text, and the key o.id is integer"));
  BOOST_TEST(contains(fault("$key: id,", "a: a, b: b"), "x has no column id"));
}

DATABASE_TEST(newer_compares_instants_and_leaves_the_children_of_an_old_version_out) {
  db.write("m.yaml", orders);
  const auto version = [](const char* at, const char* line) {
    return fmt::format(R"(<d><o id="1" at="2027-01-04T{}"><l n="{}"/></o></d>)", at, line);
  };
  const std::string newer = "--append --on-conflict newer:at --report report.json";
  db.load(version("10:00:00+02:00", "a"), newer);
  db.load(version("09:00:00Z", "b"), newer);
  BOOST_TEST(changes(db) == "0 1 0 0 1 0 0 1");
  for (const char* at : {"10:30:00+02:00", "10:00:00+01:00"}) {
    BOOST_TEST(contains(db.load(version(at, "c"), newer), "their at is no later than the table's"));
    BOOST_TEST(changes(db) == "0 0 1 0 0 0 1 0");
  }
  BOOST_TEST(contains(db.load("<d><o id='1'/></d>", newer, 1), "not clear whether null is later"));
  BOOST_TEST(db.document() == version("09:00:00Z", "b") + '\n');
  BOOST_TEST(contains(db.load("<d/>", "--append --on-conflict newer:att", 2), "no table with a $key has a column"));
}

BOOST_AUTO_TEST_CASE(versions_in_text_compare_by_value_or_not_at_all) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", "tree: {d/o: {$loop: o, $key: id, '@id': id, '@v': v}}");
  const std::string newer = "--append --on-conflict newer:v --rejects bad.csv";
  db.load("<d><o id='a' v='9'/><o id='b' v='2027-02-01'/><o id='c' v='1.9'/></d>");
  db.load("<d><o id='a' v='10'/><o id='b' v='2027-01-31'/><o id='c' v='1.10'/></d>", newer, 3);
  BOOST_TEST(db.rows("SELECT v FROM o ORDER BY id") == "10\n2027-02-01\n1.9\n");
}

DATABASE_TEST(a_null_or_conflicting_key_is_one_bad_row_that_takes_its_children) {
  db.write("m.yaml", orders);
  const std::string options = "--append --rejects bad.csv --report report.json";
  db.load("<d><o id='1'><l n='a' v='x'/></o>\n<o><l n='b'/></o></d>", options, 3);
  BOOST_TEST(output_of(db, "cut -d , -f 1-4 bad.csv | tail -n +2") == "in.xml,2,o,id\n");
  const std::string said = db.load(
      "<d><o id='2'><l n='a'/></o>\n<o id='2'><l n='a'/><l n='b'/></o>\n"
      "<o id='1'><l n='c'/>\n<l n='a' v='y'/></o><o id='3'/></d>",
      options, 3);
  BOOST_TEST(output_of(db, "cut -d , -f 1-3 bad.csv | tail -n +2") == "in.xml,2,o\nin.xml,4,l\n");
  BOOST_TEST(said.starts_with("o:    3 rows\nl:    2 rows\n"), said);
  BOOST_TEST(changes(db) == "2 0 1 0 2 0 0 0");
  BOOST_TEST(db.document() ==
             "<d><o id=\"1\"><l n=\"a\" v=\"x\"/><l n=\"c\"/></o><o id=\"2\"><l n=\"a\"/></o><o id=\"3\"/></d>\n");
}

BOOST_AUTO_TEST_CASE(a_conflict_takes_a_whole_parent_with_it_but_no_row_that_a_total_counts) {
  const TestDatabase db(Product::sqlite);
  const std::string tree = "tree: {d/o: {$loop: o, $whole: true, l: {$loop: l, $key: n, '@n': n}}}\n";
  const char* const document = "<d><o><l n='a'/><l n='a'/></o><o><l n='b'/></o></d>";
  db.write("m.yaml", tree);
  db.load(document, "--rejects bad.csv", 3);
  BOOST_TEST(db.rows("SELECT o_row, n FROM o LEFT JOIN l USING (o_row)") == "2|b\n");
  db.write(
      "m.yaml",
      "tree: {d/o: {$loop: o, l: {$loop: l, $key: n, '@n': n}}}\ntables: {o: {flatten: {compute: {c: count(l)}}}}");
  BOOST_TEST(contains(db.load(document, "--replace --rejects bad.csv", 1), "so it cannot be rejected"));
}

BOOST_AUTO_TEST_CASE(on_conflict_with_no_key_is_refused) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", "tree: {d/o: {$loop: o, l: {$loop: l, $key: n, '@n': n}}}");
  BOOST_TEST(contains(db.load("<d/>", "--append --on-conflict keep", 2), "give a $key to the outermost loop"));
}

DATABASE_TEST(a_table_that_has_grown_large_gets_an_index_for_its_numbers) {
  db.write("m.yaml", "tree: {d/o: {$loop: o, $key: id, '@id': id}}");
  db.load("<d><o id='a'/></d>");
  db.execute({"UPDATE o SET o_row = 10000"});
  for (const char* id : {"b", "c"}) db.load(fmt::format("<d><o id='{}'/></d>", id), "--append");
  const char* const indexes =
      db.product == Product::sqlite ? "(SELECT name FROM sqlite_master) i"
      : db.product == Product::mysql
          ? "(SELECT index_name AS name FROM information_schema.statistics WHERE table_schema = DATABASE()) i"
          : "(SELECT indexname AS name FROM pg_indexes WHERE schemaname = current_schema()) i";
  BOOST_TEST(db.rows(fmt::format("SELECT count(*) FROM {} WHERE name LIKE 'xmlmap_number%'", indexes)) == "1\n");
  BOOST_TEST(!contains(db.load("<d/>", "--replace"), "went with the old table"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
