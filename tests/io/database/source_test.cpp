#include <fmt/core.h>

#include "io/tables/open.hpp"
#include "tests/io/database/database_support.hpp"
#include "tests/io/text/text_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_source)

DATABASE_TEST(a_foreign_table_comes_in_the_order_of_its_key_and_else_as_it_is_stored) {
  db.execute({"CREATE TABLE r (Code varchar(9) PRIMARY KEY, extra int)", "INSERT INTO r VALUES ('b', 1), ('a', 2)"});
  const TableRead read = read_table(db.location(), "code");
  BOOST_TEST(read.shown == "a\nb\n");
  BOOST_TEST(contains(read.notes, "passed over the column \"extra\""));
  db.execute({"DROP TABLE r", "CREATE TABLE r (code varchar(9))", "INSERT INTO r VALUES ('b'), ('a')"});
  BOOST_TEST(read_table(db.location(), "code").shown == "b\na\n");
  db.execute({"ALTER TABLE r RENAME TO s", "CREATE VIEW r AS SELECT code FROM s"});
  BOOST_TEST(read_table(db.location(), "code").shown == "a\nb\n");
  BOOST_TEST(contains(error_of([&] { return read_table(db.location(), "cod"); }).hint(), "\"code\" is meant"));
}

DATABASE_TEST(a_value_that_does_not_fit_is_a_bad_row) {
  db.execute({"CREATE TABLE r (n decimal(9, 3))", "INSERT INTO r VALUES (5), (5.125), (NULL)"});
  const TableRead read = read_table(db.location(), "n integer");
  BOOST_TEST(read.shown == "5\n~\n");
  BOOST_TEST(read.flaws == "2: n: expected an integer, found \"5.125\"\n");
}

DATABASE_TEST(tables_are_read_by_turns_from_one_snapshot) {
  db.write("m.yaml", "tree: {d: {a: {$loop: a, $column: v}, b: {$loop: b, $column: w}}}");
  std::string document = "<d>";
  for (int row = 0; row < 600; ++row) document += fmt::format("<a>{0:0>500}</a><b>{0:0>500}</b>", row);
  db.load(document + "</d>");
  // Otherwise a writer would wait for the reader.
  if (db.product == Product::sqlite) output_of(db, "sqlite3 t.db 'PRAGMA journal_mode = WAL'");

  const std::vector<OpenTables> opened =
      open_sources(db.location(), Medium::files, text_layouts(db.read("m.yaml")), {});
  db.execute({"DELETE FROM b"});
  std::size_t rows = 0;
  std::size_t turns = 0;
  for (RowBatch batch; opened.at(turns % 2).source->next(batch); ++turns) rows += batch.tables[0].size();
  BOOST_TEST(rows == 1'200);
  BOOST_TEST(turns > 2);
}

DATABASE_TEST(a_query_gives_typed_columns_and_cannot_write) {
  db.execute(
      {"CREATE TABLE p (code text, stock bigint, weight double precision)", "INSERT INTO p VALUES ('é', 5, 0.1)"});
  const FoundTable found = open_query(db.location(), "SELECT code AS name, stock, weight FROM p;");
  std::string columns;
  for (const ColumnLayout& column : found.layout.columns) columns += column.name + ' ' + column.type.name() + ' ';
  BOOST_TEST(columns == "name text stock integer weight double ");
  BOOST_TEST(read_all(*found.source).shown == "é|5|0.1\n");
  for (const char* query : {"DELETE FROM p", "DELETE FROM p RETURNING code", "SELECT 1; DELETE FROM p", "SELEC", ""}) {
    BOOST_CHECK_THROW(static_cast<void>(db.rows(query)), Error);
  }
  BOOST_TEST(db.rows("SELECT count(*) FROM p") == "1\n");
}

DATABASE_TEST(bytes_are_read_as_text_if_they_are_utf8) {
  const bool is_postgresql = db.product == Product::postgresql;
  db.execute({fmt::format("CREATE TABLE r (v {})", is_postgresql ? "bytea" : "blob"),
              is_postgresql ? R"(INSERT INTO r VALUES ('\x3C612F3E'), ('\xE9'))"
                            : "INSERT INTO r VALUES (x'3C612F3E'), (x'E9')"});
  const TableRead read = read_table(db.location(), "v");
  BOOST_TEST(read.shown == "<a/>\n");
  BOOST_TEST(read.flaws == "2: v: the value is not UTF-8\n");
}

DATABASE_TEST(documents_in_a_table_can_be_flattened_into_the_same_database) {
  db.execute({"CREATE TABLE inbox (id int, body text)", "INSERT INTO inbox VALUES (7, '<d><r>a</r></d>'), (8, NULL)"});
  db.write("m.yaml", "embedded: {column: body, keep: [id]}\ntree: {d/r: {$loop: r, $column: v}}");
  output_of(db, fmt::format("xmlmap flatten '{0}' --query 'SELECT * FROM inbox' -m m.yaml -o '{0}'", db.location()));
  BOOST_TEST(db.rows("SELECT id, v FROM r") == "7|a\n");
}

BOOST_AUTO_TEST_CASE(reading_does_not_create_a_file) {
  const Scratch scratch;
  BOOST_TEST((error_of([&] { return open_query(scratch.path("t.db"), "SELECT 1"); }).code() == ErrorCode::io));
  BOOST_TEST(!scratch.has("t.db"));
}

BOOST_AUTO_TEST_CASE(a_file_that_is_no_database_is_left_alone) {
  const Scratch scratch;
  const std::string path = scratch.write("t.db", "name,price\n");
  BOOST_CHECK_THROW(open_sink({path}, Medium::database, {{"r", {{"a"}}}})->commit(), Error);
  BOOST_TEST(scratch.read("t.db") == "name,price\n");
}

void hides_passwords(const TestDatabase& db, const char* variable) {
  const std::string& address = db.location();
  const std::size_t colon = address.find(':', address.find("//"));
  const std::size_t at = address.find('@');
  const std::string password = address.substr(colon + 1, at - colon - 1);
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  db.write("in.xml", "<d><r>1</r></d>");
  const auto everything_said = [&](const std::string& command, int status) {
    return failure_of(db, "(" + command + " --report /dev/stderr) >&2", status);
  };
  const std::string flatten = "xmlmap flatten in.xml -m m.yaml -o ";
  for (const std::string wrong : {"hunter2", "hunter2%zz", "hunter2@x", "hunter2/x", "hunter2?x"}) {
    const Scratch::Outcome outcome =
        db.run(fmt::format("{}'{}:{}{}'", flatten, address.substr(0, colon), wrong, address.substr(at)));
    BOOST_TEST(outcome.status != 0);
    BOOST_TEST(!contains(outcome.out + outcome.err, "hunter2"), outcome.err);
  }
  const std::string bare = address.substr(0, colon) + address.substr(at);
  everything_said(fmt::format("{}={} {}'{}'", variable, password, flatten, bare), 0);
  BOOST_TEST(!contains(everything_said(flatten + "'" + address + "'", 1), password));
  BOOST_TEST(!contains(everything_said("xmlmap build -m m.yaml '" + address + "'", 0), password));
  BOOST_TEST(!contains(everything_said("xmlmap flatten -m m.yaml '" + address + "'", 2), password));
  db.write("other.yaml", "tree: {d: {r: {$loop: r, $column: v}, s: {$loop: s, $column: w}}}");
  BOOST_TEST(!contains(db.run("xmlmap build -m other.yaml '" + address + "'").err, password));
}
BOOST_AUTO_TEST_CASE(a_postgresql_password_never_shows, *needs_server(Product::postgresql)) {
  hides_passwords(TestDatabase(Product::postgresql), "PGPASSWORD");
}
BOOST_AUTO_TEST_CASE(a_mysql_password_never_shows, *needs_server(Product::mysql)) {
  hides_passwords(TestDatabase(Product::mysql), "MYSQL_PWD");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
