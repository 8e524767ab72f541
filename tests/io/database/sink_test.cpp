#include <fmt/core.h>

#include "io/database/catalog.hpp"
#include "io/tables/open.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_sink)

const std::string compact = "xml: {indent: 0, declaration: false}\n";
const std::string numbered = compact + "tree: {d/o: {$loop: o, '@n': n integer, l: {$loop: l, '@v': v}}}";
const std::string keyed = compact + R"(
tree:
  d/o:
    $loop: o
    $key: id
    "@id": id decimal
    "@to": name
    l: {$loop: l, "@v": v, p: {$loop: p, "@w": w}}
)";
const std::string first_day = R"(<d><o id="1.5" to="a"><l v="x"><p w="1"/></l></o><o id="2" to="b"><l v="y"/></o></d>)";
const std::string second_day =
    R"(<d><o id="3"><l v="n"><p w="3"/></l></o><o id="1.50" to="c"><l v="z"><p w="2"/></l></o></d>)";

DATABASE_TEST(awkward_values_come_back_as_they_were) {
  db.write("m.yaml", every_type_mapping);
  db.load(awkward_document);
  BOOST_TEST(db.document() == awkward_document);
  BOOST_TEST(db.rows("SELECT i + 1, f * 2 FROM r WHERE b AND d > '2027-01-03'") == "2|0.2\n");
}

DATABASE_TEST(tables_get_primary_and_foreign_keys) {
  db.write("m.yaml", keyed);
  db.load(first_day);
  const std::unique_ptr<Connection> connection = connect(db.location());
  const auto key_of = [&](const char* table) { return TableColumns(*connection, table, {}).primary_key; };
  BOOST_TEST(key_of("o") == std::vector<std::string>({"id"}));
  BOOST_TEST(key_of("p") == std::vector<std::string>({"id", "l_row", "p_row"}));
  std::string references;
  for (const ForeignKey& key : foreign_keys(*connection)) {
    references += fmt::format("{} to {} by {}; ", key.table, key.parent, key.columns.size());
  }
  BOOST_TEST(references == "l to o by 1; p to l by 2; ");
}

DATABASE_TEST(a_table_that_exists_needs_append_or_replace) {
  db.write("m.yaml", numbered);
  db.load(R"(<d><o n="1"><l v="a"/></o></d>)");
  BOOST_TEST(contains(db.load("<d/>", "", 1), "--append"));
  db.load(R"(<d><o n="2"><l v="b"/></o></d>)", "--append");
  BOOST_TEST(db.rows("SELECT o_row, l_row, v FROM l ORDER BY l_row") == "1|1|a\n2|2|b\n");
  BOOST_TEST(contains(db.load("<d/>", "--replace --table o", 1), "the table l refers to it"));
  BOOST_TEST(contains(db.load("<d/>", "--append --table l", 2), "without the table that numbers o_row"));
  db.load(R"(<d><o n="3"/></d>)", "--replace");
  BOOST_TEST(db.document() == "<d><o n=\"3\"/></d>\n");
  BOOST_TEST(db.tables() == "l o ");
}

DATABASE_TEST(a_failed_load_leaves_the_database_as_it_was) {
  db.write("m.yaml", numbered);
  db.load(R"(<d><o n="1"/><o n="x"/></d>)", "", 1);
  BOOST_TEST(db.tables() == "");
  // The database itself refuses the second table's row, after the first table is made and filled.
  db.execute({"CREATE TABLE l (o_row bigint, v text CHECK (v <> 'bad'))"});
  db.load(R"(<d><o n="1"><l v="good"/><l v="bad"/></o></d>)", "--append", 1);
  BOOST_TEST(db.tables() == "l ");
  BOOST_TEST(db.rows("SELECT count(*) FROM l") == "0\n");
}

DATABASE_TEST(a_key_that_exists_follows_on_conflict) {
  db.write("m.yaml", keyed);
  db.load(first_day);
  const std::string refusal = db.load(second_day, "--append", 1);
  BOOST_TEST(refusal.starts_with("in.xml:1: o: the key id = \"1.50\" is in "), refusal);
  BOOST_TEST(contains(refusal, "with another name"));
  BOOST_TEST(contains(db.load(first_day, "--append", 1), "was this input loaded before?"));
  BOOST_TEST(db.document() == first_day + '\n');

  BOOST_TEST(contains(db.load(second_day, "--append --on-conflict keep"), "o: 1 of the rows were there already"));
  const std::string others = R"(<o id="2" to="b"><l v="y"/></o><o id="3"><l v="n"><p w="3"/></l></o></d>)";
  BOOST_TEST(db.document() == R"(<d><o id="1.5" to="a"><l v="x"><p w="1"/></l></o>)" + others + '\n');
  db.load(second_day, "--append --on-conflict update");
  BOOST_TEST(db.document() == R"(<d><o id="1.5" to="c"><l v="z"><p w="2"/></l></o>)" + others + '\n');
}

DATABASE_TEST(an_unchanged_parent_takes_new_children) {
  db.write("m.yaml",
           compact +
               "tree: {d/o: {$loop: o, $key: id, '@id': id, k: {$loop: k, $key: n, '@n': n}, l: {$loop: l, '@v': v}}}");
  db.load(R"(<d><o id="a"><k n="1"/><l v="x"/></o></d>)");
  db.load(R"(<d><o id="a"><k n="1"/><k n="2"/><l v="y"/></o><o id="A"/><o id="a "/></d>)", "--append");
  BOOST_TEST(db.document() == R"(<d><o id="a"><k n="1"/><k n="2"/><l v="x"/><l v="y"/></o><o id="A"/><o id="a "/></d>)"
                              "\n");
}

DATABASE_TEST(a_null_key_is_a_key_like_any_other) {
  db.write("m.yaml",
           compact + "tree: {d/o: {$loop: o, $key: id, '@id': id integer, '@to': name, l: {$loop: l, '@v': v}}}");
  BOOST_TEST(contains(db.load("<d><o/>\n<o/></d>", "", 1), "in.xml:2: o: the key id = null stands at in.xml:1 too"));
  db.load(R"(<d><o to="a"><l v="x"/></o><o id="1"/></d>)");
  db.load(R"(<d><o to="b"><l v="y"/></o></d>)", "--append --on-conflict update");
  BOOST_TEST(db.document() == "<d><o to=\"b\"><l v=\"y\"/></o><o id=\"1\"/></d>\n");
}

DATABASE_TEST(a_recursive_table_refers_to_itself_and_can_be_replaced_under_its_parent) {
  db.write("m.yaml", compact + "tree: {d/o: {$loop: o, $key: id, '@id': id, n: {$loop: n, '@v': v, n: {$like: n}}}}");
  db.load(R"(<d><o id="1"><n v="a"><n v="b"><n v="c"/></n></n></o></d>)");
  const std::string changed = "<d><o id=\"1\"><n v=\"x\"><n v=\"y\"/></n></o></d>\n";
  db.load(changed, "--append --on-conflict update");
  BOOST_TEST(db.document() == changed);
}

DATABASE_TEST(an_offset_that_comes_on_a_later_day_is_kept_until_the_value_is_changed) {
  db.write("m.yaml", compact + "tree: {d/r: {$loop: r, '@s': s datetime}}");
  db.load(R"(<d><r s="2027-01-04T09:30:00"/></d>)");
  db.load(R"(<d><r s="2027-01-04T09:30:00+01:00"/><r s="2027-01-05T09:30:00+01:00"/></d>)", "--append");
  db.execute({"UPDATE r SET s = '2000-01-01 00:00:00' WHERE r_row = 3"});
  BOOST_TEST(db.document() ==
             R"(<d><r s="2027-01-04T09:30:00"/><r s="2027-01-04T09:30:00+01:00"/><r s="2000-01-01T00:00:00"/></d>)"
             "\n");
}

DATABASE_TEST(any_name_will_do) {
  const std::string stem(70, 'n');
  db.write("m.yaml", compact + fmt::format(R"(
tree: {{d/o: {{$loop: {0}1, "@a": {0}a, "@b": {0}b, "@x": xmin, l: {{$loop: select, "@v": v}}}}}}
tables: {{select: {{columns: [{0}1_row, {{name: "a \"b\" `c` ?; é", from: v}}]}}}})",
                                           stem));
  const std::string document = "<d><o a=\"1\" b=\"2\" x=\"3\"><l v=\"4\"/></o></d>\n";
  db.load(document);
  db.load(document, "--replace");
  BOOST_TEST(db.document() == document);
}

DATABASE_TEST(a_table_with_too_many_columns_is_refused_before_any_row_is_read) {
  TableLayout layout{"wide"};
  for (int column = 0; column < 2'001; ++column) layout.columns.push_back({fmt::format("c{}", column)});
  const Error error = error_of([&] { return open_sink({db.location()}, Medium::database, {layout}); });
  BOOST_TEST(error.cause().starts_with("the table wide has 2001 columns"));
}

DATABASE_TEST(many_rows_and_a_long_value_go_in_and_come_out) {
  db.write("m.yaml", compact + "tree: {d/o: {$loop: o, $key: id, '@id': id integer, l: {$loop: l, $column: v}}}");
  std::string document = "<d><o id=\"0\"><l>" + std::string(1 << 20, 'x') + "</l></o>";
  for (int id = 3'000; id > 0; --id) document += fmt::format("<o id=\"{0}\"><l>{0:0>100}</l></o>", id);
  db.load(document += "</d>\n");
  BOOST_TEST((db.document() == document));
}

DATABASE_TEST(appends_take_turns) {
  db.write("m.yaml", numbered);
  db.write("in.xml", R"(<d><o n="1"><l v="a"/></o></d>)");
  output_of(db, fmt::format("seq 4 | xargs -P 4 -I ^ xmlmap flatten in.xml -m m.yaml -o '{}' --append", db.location()));
  BOOST_TEST(db.rows("SELECT o_row, l_row FROM l ORDER BY l_row") == "1|1\n2|2\n3|3\n4|4\n");
}

DATABASE_TEST(an_inferred_mapping_travels_with_the_tables) {
  db.write("in.xml", R"(<d><o n="1"><l>a</l><l>b</l></o><o n="2"><l>c</l></o></d>)");
  output_of(db, fmt::format("xmlmap flatten in.xml -o '{0}' && xmlmap build '{0}' | xmllint --noblanks - | tail -n 1 | "
                            "tr -d '\\n' | cmp - in.xml",
                            db.location()));
  BOOST_TEST(contains(db.tables(), "xmlmap_mapping "));
}

BOOST_AUTO_TEST_CASE(a_load_clears_the_working_table_of_one_that_lost_its_connection, *needs_server(Product::mysql)) {
  const TestDatabase db(Product::mysql);
  {
    const std::unique_ptr<Connection> lost = connect(db.location(), {Connection::Access::write});
    lost->lock(std::vector<std::string>{"o"});
    lost->execute("CREATE TABLE " + lost->make_way(std::vector<NewTable>{{"o"}}).at(0) + " (a int)");
    BOOST_CHECK_THROW(lost->execute("KILL CONNECTION_ID()"), Error);
  }
  BOOST_TEST(db.tables().starts_with("xmlmap_new_"));
  db.write("m.yaml", numbered);
  db.load("<d/>");
  BOOST_TEST(db.tables() == "l o ");
}

BOOST_AUTO_TEST_CASE(a_server_that_goes_away_fails_the_load_and_keeps_the_old_rows,
                     *needs_server(Product::postgresql)) {
  const TestDatabase db(Product::postgresql);
  db.execute({"CREATE TABLE r (v text CHECK (CASE v WHEN 'end' THEN pg_terminate_backend(pg_backend_pid()) END))",
              "INSERT INTO r VALUES ('old')"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  BOOST_TEST(contains(db.load("<d><r>new</r><r>end</r></d>", "--append", 1), "terminating connection"));
  BOOST_TEST(db.rows("SELECT v FROM r") == "old\n");
}

DATABASE_TEST(a_cancelled_commit_changes_nothing) {
  const std::atomic<bool> cancel = true;
  const Destination destination{.location = db.location(), .cancel = &cancel};
  const Error error = error_of([&] { open_sink(destination, Medium::database, {{"r", {{"a"}}}})->commit(); });
  BOOST_TEST((error.code() == ErrorCode::cancelled));
  BOOST_TEST(db.tables() == "");
}

BOOST_AUTO_TEST_CASE(postgresql_compares_datetimes_as_instants, *needs_server(Product::postgresql)) {
  const TestDatabase db(Product::postgresql);
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@s': s datetime, '@t': t datetime}}");
  db.load(R"(<d><r s="2027-01-04T00:30:00+01:00" t="2027-01-04T00:30:00"/></d>)");
  BOOST_TEST(db.rows("SELECT s, t FROM r") == "2027-01-03T23:30:00Z|2027-01-04T00:30:00\n");
  BOOST_TEST(db.rows("SELECT * FROM r") == "1|2027-01-04T00:30:00+01:00|2027-01-04T00:30:00\n");
}

MYSQL_TEST(a_number_that_mysql_cannot_hold_is_a_bad_row) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@f': f double, '@n': n decimal}}");
  db.load(fmt::format(R"(<d><r f="NaN"/><r n="0.{0:0>31}"/><r n="0.{0:0>30}"/></d>)", 1), "--rejects bad.csv", 3);
  BOOST_TEST(db.rows("SELECT n FROM r") == fmt::format("0.{:0>30}\n", 1));
  BOOST_TEST(contains(db.read("bad.csv"), "MySQL has no NaN"));
}

BOOST_AUTO_TEST_CASE(sqlite_keeps_infinity_and_nan) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", compact + "tree: {d/r: {$loop: r, $column: f double}}");
  db.load("<d><r>NaN</r><r>-INF</r></d>");
  BOOST_TEST(db.document() == "<d><r>NaN</r><r>-INF</r></d>\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
