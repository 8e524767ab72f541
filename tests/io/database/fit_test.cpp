#include <fmt/core.h>

#include <algorithm>

#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_fit)

struct Trial {
  const char* declared;
  const char* type;
  const char* fits;
  const char* comes_back;
  const char* misfit;
};

/// Each trial has a column of its own, and a row for each of its two values.
void try_values(const TestDatabase& db, const std::vector<Trial>& trials) {
  std::string columns = "r_row int";
  std::string mapping;
  std::string document;
  std::string expected;
  for (std::size_t i = 0; i < trials.size(); ++i) {
    const Trial& trial = trials[i];
    columns += fmt::format(", c{} {}", i, trial.declared);
    mapping += fmt::format(", '@c{0}': c{0} {1}", i, trial.type);
    document += fmt::format("<r c{0}=\"{1}\"/><r c{0}=\"{2}\"/>\n", i, trial.fits, trial.misfit);
    expected += fmt::format("<r c{}=\"{}\"/>", i, trial.comes_back);
  }
  db.execute({fmt::format("CREATE TABLE r ({})", columns)});
  db.write("m.yaml", "xml: {indent: 0, declaration: false}\ntree: {d/r: {$loop: r" + mapping + "}}");
  db.load("<d>" + document + "</d>", "--append --rejects bad.csv", 3);
  BOOST_TEST(db.document() == "<d>" + expected + "</d>\n");
  const std::string rejects = db.read("bad.csv");
  BOOST_TEST(std::ranges::count(rejects, '\n') == std::ssize(trials) + 1, rejects);
  for (std::size_t i = 0; i < trials.size(); ++i)
    BOOST_TEST(contains(rejects, fmt::format("in.xml,{},r,c{},", i + 1, i)));
}

POSTGRESQL_TEST(a_value_that_postgresql_would_change_or_refuse_is_a_bad_row) {
  db.execute({"CREATE DOMAIN cents AS numeric(6, 2)", "CREATE TYPE side AS ENUM ('buy', 'sell')"});
  try_values(
      db, {{"int", "decimal", "5.00", "5", "5.5"},
           {"int", "integer", "2147483647", "2147483647", "2147483648"},
           {"int", "text", "7", "7", "007"},
           {"real", "decimal", "0.1", "0.1", "1234567.89"},
           {"double precision", "integer", "9007199254740992", "9007199254740992", "9007199254740993"},
           {"money", "decimal", "-1234.5", "-1234.50", "1.005"},
           {"numeric(5, -1)", "integer", "120", "120", "125"},
           {"numeric(10, 1)", "text", "12", "12.0", "1.25"},
           {"numeric(10, 2)", "double", "1.5E0", "1.50", "1.005"},
           {"cents", "decimal", "1.500", "1.50", "1.505"},
           {"timestamp(0)", "datetime", "2027-12-31T23:59:59.0", "2027-12-31T23:59:59", "2027-12-31T23:59:59.7"},
           {"timestamp(3)", "datetime", "2027-01-04T09:30:00", "2027-01-04T09:30:00", "2027-01-04T09:30:00Z"},
           {"timestamptz(3)", "datetime", "2027-01-04T09:30:00+01:00", "2027-01-04T08:30:00Z", "2027-01-04T09:30:00"},
           {"timestamp", "date", "2027-01-04", "2027-01-04", "2027-01-04+05:30"},
           {"timestamp", "text", "2027-01-04T09:30:00", "2027-01-04T09:30:00", "2027-01-04T09:30:00+01:00"},
           {"date", "text", "2027-01-04", "2027-01-04", "01/02/2027"},
           {"time(6)", "time", "09:30:00.25", "09:30:00.25", "09:30:00+01:00"},
           {"timetz", "time", "09:30:00+05:30", "09:30:00+05:30", "09:30:00"},
           {"varchar(3)", "text", "ééé", "ééé", "abc "},
           {"char(3)", "text", "a", "a", "a "},
           {"side", "text", "buy", "buy", "hold"},
           {"xml", "text", "&lt;a/>", "&lt;a/&gt;", "&lt;a>"},
           {"uuid", "text", "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11", "1"}});
}

MYSQL_TEST(a_value_that_mysql_would_change_or_refuse_is_a_bad_row) {
  try_values(
      db, {{"int", "decimal", "5.00", "5", "1234567.89"},
           {"int unsigned", "integer", "4294967295", "4294967295", "-1"},
           {"int", "text", "7", "7", "007"},
           {"float", "integer", "1234567", "1234567", "16777217"},
           {"double", "double", "0.1", "0.1", "INF"},
           {"double(6, 2)", "decimal", "1.25", "1.25", "1.255"},
           {"decimal(10, 2)", "double", "1.5", "1.50", "1.005"},
           {"bit(8)", "integer", "5", "5", "256"},
           {"bit(1)", "integer", "1", "1", "2"},
           {"year", "integer", "2027", "2027", "27"},
           {"enum('5', 'b')", "text", "5", "5", "2"},
           {"datetime", "datetime", "2027-12-31T23:59:59", "2027-12-31T23:59:59", "2027-12-31T23:59:59.7"},
           {"datetime(6)", "datetime", "2027-01-04T09:30:00.5", "2027-01-04T09:30:00.5", "2027-01-04T09:30:00Z"},
           {"timestamp NULL", "datetime", "2027-01-04T09:30:00+01:00", "2027-01-04T08:30:00Z", "1960-01-01T00:00:00Z"},
           {"date", "datetime", "2027-01-04T00:00:00", "2027-01-04T00:00:00", "2027-01-04T09:30:00"},
           {"time", "time", "09:30:00", "09:30:00", "09:30:00+01:00"},
           {"varchar(3)", "text", "ééé", "ééé", "abcd"},
           {"char(3)", "text", "a", "a", "a "},
           {"text CHARACTER SET latin1", "text", "é", "é", "ő"}});
}

BOOST_AUTO_TEST_CASE(a_value_that_sqlite_would_change_is_a_bad_row) {
  try_values(TestDatabase(Product::sqlite),
             {{"decimal(20, 2)", "decimal", "12345678901234567", "12345678901234567", "12345678901234567.89"},
              {"int", "text", "seven", "seven", "007"},
              {"real", "integer", "9007199254740992", "9007199254740992", "9007199254740993"},
              {"string", "text", "a1", "a1", "1e3"},
              {"date", "text", "2027-01-04", "2027-01-04", "04.10"},
              {"", "decimal", "1.50", "1.5", "0.12345678901234567891"}});
}

DATABASE_TEST(a_misfit_stops_the_run_at_its_line_and_changes_nothing) {
  db.execute({"CREATE TABLE r (price real, name varchar(9) NOT NULL)"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@p': price decimal, '@n': name}}");
  const std::string changed = db.load("<d><r p='1' n='a'/>\n<r p='0.12345678901234567891' n='b'/></d>", "--append", 1);
  BOOST_TEST(changed.starts_with("in.xml:2: r.price: a column of type "), changed);
  BOOST_TEST(db.load("<d><r p='1'/></d>", "--append", 1).starts_with("in.xml:1: r.name: has no value"));
  BOOST_TEST(db.rows("SELECT count(*) FROM r") == "0\n");
}

DATABASE_TEST(a_column_for_the_spelling_makes_a_narrow_type_enough) {
  if (db.product == Product::sqlite) return;
  db.execute({fmt::format("CREATE TABLE r (s {}(0), s$written text)",
                          db.product == Product::mysql ? "datetime" : "timestamp")});
  db.write("m.yaml", "xml: {indent: 0, declaration: false}\ntree: {d/r: {$loop: r, $column: s datetime}}");
  const std::string document = "<d><r>2027-12-31T23:59:59.7</r></d>\n";
  db.load(document, "--append");
  BOOST_TEST(db.document() == document);
}

DATABASE_TEST(a_column_that_the_database_computes_must_come_out_as_the_input_has_it) {
  db.execute({"CREATE TABLE r (n int, twice int GENERATED ALWAYS AS (n * 2) STORED)"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, '@n': n integer, '@t': twice integer}}");
  db.load("<d><r n='1' t='2'/><r n='2'/></d>", "--append");
  const std::string refusal = db.load("<d><r n='3' t='6'/>\n<r n='4' t='9'/></d>", "--append", 1);
  BOOST_TEST(refusal.starts_with("in.xml:2: r.twice: the database computes this column, and gets \"8\""), refusal);
  BOOST_TEST(db.rows("SELECT * FROM r ORDER BY n") == "1|2\n2|4\n");
}

POSTGRESQL_TEST(identity_xml_and_money_columns_can_be_matched_and_updated) {
  db.execute(
      {"CREATE TABLE r (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, n int GENERATED ALWAYS AS IDENTITY, "
       "body xml, price money)"});
  db.write("m.yaml",
           "tree: {d/r: {$loop: r, $key: id, '@id': id integer, '@n': n integer, '@p': price decimal, b: body xml}}");
  for (int twice = 0; twice < 2; ++twice) db.load("<d><r id='7' n='3' p='1.5'><b>x</b></r></d>", "--append");
  db.load("<d><r id='7' n='3' p='2'><b>y</b></r></d>", "--append --on-conflict update");
  BOOST_TEST(db.rows("SELECT * FROM r") == "7|3|<b>y</b>|2.00\n");
  db.execute({"ALTER TABLE r RENAME TO s", "CREATE VIEW r AS SELECT * FROM s"});
  BOOST_TEST(contains(db.document(), "<b>y</b>"));
}

MYSQL_TEST(a_table_without_transactions_is_refused_also_behind_a_view) {
  db.execute({"CREATE TABLE r (v text) ENGINE = MyISAM"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  BOOST_TEST(contains(db.load("<d><r>a</r></d>", "--append", 1), "MyISAM cannot take rows back"));
  db.execute({"RENAME TABLE r TO s", "CREATE VIEW r AS SELECT v FROM s"});
  BOOST_TEST(contains(db.load("<d><r>a</r></d>", "--append", 1), "MyISAM cannot take rows back"));
  db.execute({"ALTER TABLE s ENGINE = InnoDB"});
  db.load("<d><r>a</r></d>", "--append");
  BOOST_TEST(db.rows("SELECT v FROM s") == "a\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
