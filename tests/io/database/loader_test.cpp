#include <fmt/core.h>

#include <thread>

#include "io/tables/open.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_loader)

const std::string one_line = "xml: {indent: 0, declaration: false}\n";
const std::string three_levels =
    one_line +
    "tree: {d/o: {$loop: o, $key: id, '@id': id, '@to': name, l: {$loop: l, '@v': v, p: {$loop: p, '@w': w}}}}";

DATABASE_TEST(decimals_compare_as_numbers_and_come_back_to_the_digit) {
  db.write("m.yaml", one_line + "tree: {d/r: {$loop: r, '@n': n decimal, '@m': m decimal(2)}}");
  const std::string first = R"(<r n="873.7" m="5.00"/><r n="744898.75" m="10.50"/>)";
  const std::string second =
      R"(<r n="873.70"/><r n="12345678901234567890.10" m="-1234567890123456789.99"/><r n="0.0000001"/>)";
  db.load("<d>" + first + "</d>");
  BOOST_TEST(db.rows("SELECT r_row FROM r WHERE n = (SELECT max(n) FROM r) OR m / 2 = 2.5 ORDER BY n") == "1\n2\n");
  db.load("<d>" + second + "</d>", "--append");
  BOOST_TEST(db.rows("SELECT count(*) FROM r WHERE n > 100000") == "2\n");
  BOOST_TEST(db.document() == "<d>" + first + second + "</d>\n");
  db.execute({"UPDATE r SET n = 1 WHERE r_row = 3"});
  BOOST_TEST(contains(db.document(), R"(<r n="1"/>)"));
}

BOOST_AUTO_TEST_CASE(sqlite_decimals_that_were_stored_as_text_take_more_rows_and_new_children) {
  const TestDatabase db(Product::sqlite);
  db.execute({"CREATE TABLE o (o_row INTEGER, id DECIMAL_TEXT, PRIMARY KEY (id))", "INSERT INTO o VALUES (1, '1.50')"});
  db.write("m.yaml", one_line + "tree: {d/o: {$loop: o, $key: id, '@id': id decimal, l: {$loop: l, $column: v}}}");
  db.load(R"(<d><o id="1.50"><l>a</l></o><o id="2.0"/></d>)", "--append");
  db.load(R"(<d><o id="1.5"><l>b</l></o></d>)", "--append --on-conflict update");
  BOOST_TEST(db.document() == "<d><o id=\"1.50\"><l>b</l></o><o id=\"2.0\"/></d>\n");
}

DATABASE_TEST(long_decimal_keys_stay_apart) {
  db.write("m.yaml", one_line + "tree: {d/o: {$loop: o, $key: id, '@id': id decimal, l: {$loop: l, $column: v}}}");
  const std::string document =
      "<d><o id=\"12345678901234567890\"/><o id=\"12345678901234567891\"/><o id=\"1\"><l>a</l></o></d>\n";
  db.load(document);
  db.load(document, "--append --on-conflict update");
  BOOST_TEST(db.document() == document);
}

DATABASE_TEST(keys_and_values_that_differ_past_the_microsecond_are_not_the_same) {
  db.write("m.yaml", one_line + "tree: {d/r: {$loop: r, $key: k, '@k': k datetime, '@v': v datetime}}");
  const auto row = [](int key, int value) {
    return fmt::format(R"(<r k="2027-01-04T09:30:00.123456{}" v="2027-01-04T09:30:00.123456{}"/>)", key, value);
  };
  db.load("<d>" + row(7, 1) + "</d>");
  db.load("<d>" + row(7, 1) + "</d>", "--append");
  BOOST_TEST(contains(db.load("<d>" + row(7, 2) + "</d>", "--append", 1), "with another v"));
  const bool has_room = db.product == Product::sqlite;
  const std::string said = db.load("<d>" + row(8, 3) + "</d>", "--append --on-conflict update", has_room ? 0 : 1);
  BOOST_TEST((has_room || contains(said, "cannot tell them apart")), said);
  BOOST_TEST(db.document() == "<d>" + row(7, 1) + (has_room ? row(8, 3) : "") + "</d>\n");
}

DATABASE_TEST(a_collation_makes_no_two_keys_or_values_the_same) {
  const char* const text = db.product == Product::sqlite  ? "text COLLATE NOCASE"
                           : db.product == Product::mysql ? "text COLLATE utf8mb4_general_ci"
                                                          : "citext";
  if (db.product == Product::postgresql) db.execute({"CREATE EXTENSION citext"});
  db.execute({fmt::format("CREATE TABLE o (o_row int, id {0}, name {0})", text),
              fmt::format("CREATE TABLE l (id {0}, l_row int, v {0})", text)});
  db.write("m.yaml", one_line + "tree: {d/o: {$loop: o, $key: id, '@id': id, '@to': name, l: {$loop: l, '@v': v}}}");
  db.load(R"(<d><o id="a" to="x"><l v="1"/></o></d>)", "--append");
  BOOST_TEST(contains(db.load(R"(<d><o id="a" to="X"/></d>)", "--append", 1), "with another name"));
  db.load(R"(<d><o id="A" to="y"><l v="2"/></o></d>)", "--append --on-conflict update");
  const std::string both = "<d><o id=\"a\" to=\"x\"><l v=\"1\"/></o><o id=\"A\" to=\"y\"><l v=\"2\"/></o></d>\n";
  db.load(both, "--append --on-conflict keep");
  db.load(R"(<d><o id="A" to="y"><l v="2"/></o></d>)", "--append --on-conflict update");
  BOOST_TEST(db.document() == both);
}

BOOST_AUTO_TEST_CASE(a_table_that_replaces_on_conflict_loses_no_row) {
  const TestDatabase db(Product::sqlite);
  db.execute({"CREATE TABLE r (id text COLLATE NOCASE PRIMARY KEY ON CONFLICT REPLACE)", "INSERT INTO r VALUES ('a')"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, $key: id, '@id': id}}");
  db.load("<d><r id='A'/></d>", "--append", 1);
  BOOST_TEST(db.rows("SELECT id FROM r") == "a\n");
}

DATABASE_TEST(keep_says_where_the_input_differs) {
  db.write("m.yaml", three_levels);
  const char* const first = R"(<d><o id="1" to="a"><l v="x"/><l v="y"/></o><o id="2"><l v="z"/></o></d>)";
  db.load(first);
  BOOST_TEST(!contains(db.load(first, "--append --on-conflict keep"), "differ"));
  const std::string said =
      db.load("<d><o id='2'><l v='z'/></o>\n<o id='1' to='b'><l v='x'/></o></d>", "--append --on-conflict keep");
  BOOST_TEST(contains(said, "values differ in 1 row, first at in.xml:2, where the table keeps name = \"a\""), said);
  BOOST_TEST(contains(said, "rows differ for 1 parent, first at in.xml:2"), said);
}

DATABASE_TEST(update_replaces_only_the_children_that_it_loads_and_strands_none) {
  db.write("m.yaml", three_levels);
  db.load(R"(<d><o id="1" to="a"><l v="x"><p w="1"/></l></o></d>)");
  const std::string changed = R"(<d><o id="1" to="b"><l v="y"/></o></d>)";
  const std::string update = "--append --on-conflict update ";
  const std::string said = db.load(changed, update + "--table o");
  BOOST_TEST(contains(said, "o: 1 of the rows were updated; their rows in l stay as they were"), said);
  BOOST_TEST(contains(db.load(changed, update + "--table o --table l", 1), "the table p refers to them"));
  BOOST_TEST(db.document() == "<d><o id=\"1\" to=\"b\"><l v=\"x\"><p w=\"1\"/></l></o></d>\n");
  BOOST_TEST(contains(db.load(changed, update), "updated, and their rows in l, p replaced"));
}

DATABASE_TEST(a_column_holds_either_utc_or_local_times) {
  if (db.product == Product::sqlite) return;
  db.write("m.yaml", one_line + "tree: {d/r: {$loop: r, $column: s datetime}}");
  const std::string local = "<r>2027-01-04T09:00:00</r>";
  const std::string zoned = "<r>2027-01-04T09:30:00+01:00</r>";
  const char* const later = "SELECT count(*) FROM r WHERE s > '2027-01-04 08:45:00'";
  db.load("<d>" + local + "</d>");
  db.load("<d>" + zoned + "</d>", "--append");
  BOOST_TEST(db.rows(later) == "2\n");
  db.load("<d>" + zoned + local + "</d>", "--replace");
  BOOST_TEST(db.rows(later) == "2\n");
  BOOST_TEST(db.document() == "<d>" + zoned + local + "</d>\n");
  db.load("<d>" + zoned + "</d>", "--replace");
  if (db.product == Product::mysql) db.execute({"ALTER TABLE r MODIFY s DATETIME(6) COMMENT ''"});
  db.load("<d>" + zoned + "</d>", "--append");
  BOOST_TEST(db.rows(later) == "0\n");
  BOOST_TEST(
      contains(db.load("<d>" + local + "</d>", "--append", 1), "has no offset, and the table's column holds UTC"));
}

DATABASE_TEST(a_child_holds_a_datetime_key_as_its_parent_does) {
  db.write("m.yaml", one_line + "tree: {d/o: {$loop: o, $key: s, '@s': s datetime, l: {$loop: l, $column: v}}}");
  const std::string document = "<d><o s=\"2027-01-04T09:00:00\"/><o s=\"2027-01-04T09:30:00+01:00\"><l>a</l></o></d>\n";
  db.load(document);
  db.load(document, "--append --on-conflict update");
  BOOST_TEST(db.document() == document);
}

DATABASE_TEST(a_load_finds_the_table_that_build_reads) {
  db.execute({"CREATE TABLE parcels (id int PRIMARY KEY)", "INSERT INTO parcels VALUES (1)"});
  db.write("m.yaml",
           one_line + "tree: {d/p: {$loop: Parcels, $key: id, '@id': id integer, l: {$loop: l, $column: v}}}");
  BOOST_TEST(contains(db.load("<d/>", "", 1), "the table parcels exists already"));
  db.load("<d><p id='2'><l>a</l></p></d>", "--append");
  BOOST_TEST(db.rows("SELECT id FROM parcels ORDER BY id") == "1\n2\n");
  db.load("<d><p id='3'/></d>", "--replace");
  BOOST_TEST(db.tables() == "l parcels ");
  BOOST_TEST(db.document() == "<d><p id=\"3\"/></d>\n");
}

DATABASE_TEST(row_numbers_in_text_columns_count_by_value_and_no_parent_adopts_old_children) {
  db.execute({"CREATE TABLE o (o_row text, n text)", "INSERT INTO o VALUES ('10', 'ten'), ('9', 'nine')",
              "CREATE TABLE l (o_row text, v text)", "INSERT INTO l VALUES ('11', 'left behind')"});
  db.write("m.yaml", one_line + "tree: {d/o: {$loop: o, '@n': n, l: {$loop: l, $column: v}}}");
  db.load("<d><o n='new'><l>x</l></o></d>", "--append");
  db.execute({"DELETE FROM l WHERE v = 'left behind'"});
  BOOST_TEST(db.rows("SELECT o_row FROM l") == "12\n");
  BOOST_TEST(db.document() == "<d><o n=\"nine\"/><o n=\"ten\"/><o n=\"new\"><l>x</l></o></d>\n");
}

DATABASE_TEST(a_repeated_key_is_reported_at_the_files_that_have_it) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $key: id, '@id': id}}");
  db.write("a.xml", "<d><r id='0'/></d>");
  db.write("b.xml", "<d><r id='1'/></d>");
  db.write("c.xml", "<d>\n<r id='1'/></d>");
  const std::string said =
      failure_of(db, fmt::format("xmlmap flatten a.xml b.xml c.xml -m m.yaml -o '{}'", db.location()), 1);
  BOOST_TEST(said.starts_with("c.xml:2: r: the key id = \"1\" stands at b.xml:1 too"), said);
}

/// Opens a load of the table r, calls `meanwhile`, and then adds one row.
void load_around(const TestDatabase& db, const Destination& destination, const std::function<void()>& meanwhile) {
  const TableLayout layout{
      .name = "r",
      .columns = {{.name = "r_row", .type = {TypeKind::integer}, .generated = true}, {.name = "v"}},
      .row_number = 0};
  const std::unique_ptr<TableSink> sink = open_sink(destination, Medium::database, {layout});
  meanwhile();
  RowBatch batch{.source = db.path("slow.xml")};
  batch.tables = {{.width = 2,
                   .cells = {batch.arena.copy(std::to_string(sink->last_row_number(0) + 1)), batch.arena.copy("007")},
                   .lines = {1}}};
  sink->encode(batch);
  sink->write(batch);
  sink->commit();
}

DATABASE_TEST(a_load_that_is_reading_keeps_no_other_waiting) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  Destination destination{.location = db.location(), .existing = Destination::Existing::append};
  const auto another_load = [&] { db.load("<d><r>a</r></d>", "--append"); };
  load_around(db, destination, another_load);
  load_around(db, destination, another_load);
  BOOST_TEST(db.rows("SELECT * FROM r ORDER BY r_row").starts_with("1|a\n2|007\n3|a\n4|007\n"));
  const auto change_table = [&] { db.execute({"DROP TABLE r", "CREATE TABLE r (v int)"}); };
  BOOST_TEST(contains(error_of([&] { load_around(db, destination, change_table); }).cause(), "back as \"7\""));
  db.execute({"DROP TABLE r"});
  destination.may_renumber = false;
  BOOST_TEST(error_of([&] { load_around(db, destination, another_load); }).cause().starts_with("another load took"));
}

BOOST_AUTO_TEST_CASE(idle_timeouts_do_not_end_a_load_with_slow_input, *needs_server(Product::postgresql)) {
  const TestDatabase db(Product::postgresql);
  const std::string impatient =
      db.location() + "%20-cidle_in_transaction_session_timeout%3D900%20-cidle_session_timeout%3D900";
  load_around(db, {.location = impatient}, [] { std::this_thread::sleep_for(std::chrono::milliseconds(1'100)); });
  BOOST_TEST(db.rows("SELECT v FROM r") == "007\n");
}

BOOST_AUTO_TEST_CASE(a_table_further_along_the_search_path_is_the_one_that_is_loaded,
                     *needs_server(Product::postgresql)) {
  const TestDatabase db(Product::postgresql);
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  db.load("<d><r>a</r></d>");
  std::string address = db.location();
  address.insert(address.rfind("test_"), "public,");
  for (const char* option : {"--replace", "--append"}) {
    output_of(db, fmt::format("xmlmap flatten in.xml -m m.yaml -o '{}' {}", address, option));
  }
  BOOST_TEST(db.rows("SELECT v FROM r") == "a\na\n");
  BOOST_TEST(db.rows("SELECT to_regclass('public.r')") == "~\n");
}

POSTGRESQL_TEST(replace_keeps_rights_and_row_security) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@v': v, '@w': w}}");
  db.load("<d><r v='a'/></d>");
  const std::string schema = db.rows("SELECT current_schema()");
  db.execute({"GRANT SELECT ON r TO pg_monitor WITH GRANT OPTION", "GRANT UPDATE (w) ON r TO PUBLIC",
              "ALTER TABLE r OWNER TO pg_signal_backend", "ALTER TABLE r ENABLE ROW LEVEL SECURITY",
              "ALTER TABLE r FORCE ROW LEVEL SECURITY",
              "CREATE POLICY \"own rows\" ON r FOR SELECT TO pg_monitor USING (v = current_user)",
              "ALTER DEFAULT PRIVILEGES IN SCHEMA " + schema + " GRANT ALL ON TABLES TO PUBLIC",
              "CREATE INDEX by_v ON r (v)"});
  const char* const rights =
      "SELECT relowner::regrole, (SELECT array_agg(a ORDER BY a::text) FROM unnest(relacl) a), relrowsecurity, "
      "relforcerowsecurity, attacl, polname, polcmd, polroles, pg_get_expr(polqual, polrelid) FROM pg_class c "
      "JOIN pg_attribute ON attrelid = c.oid AND attname = 'w' JOIN pg_policy ON polrelid = c.oid WHERE c.oid = "
      "'r'::regclass";
  const std::string before = db.rows(rights);
  BOOST_TEST(contains(before, "own rows"));
  BOOST_TEST(contains(db.load("<d><r v='b'/></d>", "--replace"), "went with the old table: by_v"));
  BOOST_TEST(db.rows(rights) == before);
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@w': w}}");
  BOOST_TEST(contains(db.load("<d/>", "--replace", 1), "rights and row security"));
  BOOST_TEST(db.rows("SELECT v FROM r") == "b\n");
}

MYSQL_TEST(replace_breaks_no_foreign_key_from_another_database) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $key: id, '@id': id integer}}");
  db.load("<d><r id='1'/></d>");
  const std::string ours = db.location().substr(db.location().rfind('/') + 1);
  db.execute({fmt::format("CREATE DATABASE {}_other", ours),
              fmt::format("CREATE TABLE {0}_other.r (id bigint, FOREIGN KEY (id) REFERENCES {0}.r (id))", ours)});
  BOOST_TEST(contains(db.load("<d/>", "--replace", 1), "_other.r refers to it"));
  db.execute({fmt::format("DROP DATABASE {}_other", ours)});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
