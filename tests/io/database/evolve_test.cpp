#include <fmt/core.h>

#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_evolve)

const std::string unindented = "xml: {indent: 0, declaration: false}\n";

/// Loads a document for each night with no mapping, and builds all that the database then has.
std::string after_nights(const TestDatabase& db, const std::vector<std::string>& documents) {
  for (const std::string& document : documents) {
    db.write("in.xml", document);
    output_of(db, fmt::format("xmlmap flatten in.xml -o '{}' --append --evolve", db.location()));
  }
  return output_of(db,
                   fmt::format("xmlmap build '{}' | xmllint --noblanks - | tail -n 1 | tr -d '\\n'", db.location()));
}

DATABASE_TEST(a_mapping_that_has_gained_columns_needs_evolve) {
  db.write("m.yaml", unindented + "tree: {d/r: {$loop: r, '@a': a, '@gone': gone}}");
  db.load("<d><r a='1' gone='x'/></d>");
  db.write("m.yaml", unindented + "tree: {d/r: {$loop: r, '@a': a, '@at': at datetime, l: {$loop: l, $column: v}}}");
  const std::string row = R"(<r a="2" at="2027-01-04T09:30:00+01:00"><l>x</l></r>)";
  const std::string said = db.load("<d>" + row + "</d>", "--append", 1);
  BOOST_TEST((contains(said, "r has no column at") && contains(said, "ALTER TABLE") && contains(said, "CREATE TABLE")),
             said);
  BOOST_TEST(contains(db.load("<d>" + row + "</d>", "--append --evolve"), "r: added at"));
  BOOST_TEST(db.document() == "<d><r a=\"1\"/>" + row + "</d>\n");
  BOOST_TEST(db.rows("SELECT gone FROM r ORDER BY r_row") == "x\n~\n");
  db.write("m.yaml", "tree: {d/r: {$loop: r, $key: id, '@id': id}}");
  BOOST_TEST(contains(db.load("<d/>", "--append --evolve", 1), "no column id, which is in its key"));
}

DATABASE_TEST(a_widened_column_gives_its_old_values_back_as_they_were_written) {
  db.write("m.yaml", unindented +
                         "tree: {d/r: {$loop: r, '@i': i integer, '@j': j integer, '@n': n decimal, '@b': b boolean, "
                         "'@d': d date, '@t': t time, '@s': s datetime, '@u': u datetime, '@k': k integer}}");
  const std::string old =
      R"(<r i="-12" j="123456789012345678" n="1.50" b="true" d="2027-01-04" t="09:30:00" s="2027-01-04T09:30:00+01:00" )"
      R"(u="2027-01-04T09:30:10.5" k="1"/><r j="5" n="100" b="false" t="09:30:00.250" s="2027-01-04T09:30:00Z"/>)"
      R"(<r n="0.0000001"/><r n="12345678901234567890.1"/>)";
  db.load("<d>" + old + "</d>");
  db.write("m.yaml",
           unindented +
               "tree: {d/r: {$loop: r, '@i': i, '@j': j decimal, '@n': n, '@b': b, '@d': d, '@t': t, '@s': s, "
               "'@u': u, '@k': k}}");
  const std::string row = R"(<r i="007" j="2.50" n="007" b="007" d="007" t="007" s="007" u="007" k="2"/>)";
  BOOST_TEST(
      contains(db.load("<d>" + row + "</d>", "--append", 1), "--evolve widens the column, with these statements"));
  const std::string said = db.load("<d>" + row + "</d>", "--append --evolve");
  BOOST_TEST((contains(said, "widened i") && !contains(said, "widened k")), said);
  BOOST_TEST(db.document() == "<d>" + old + row + "</d>\n");
}

DATABASE_TEST(a_table_of_the_users_gets_room_for_longer_values) {
  db.execute({"CREATE TABLE r (r_row int PRIMARY KEY, s varchar(2), i smallint, n decimal(4, 2))",
              "INSERT INTO r VALUES (1, 'ab', 1, 1.25)"});
  db.write("m.yaml", unindented + "tree: {d/r: {$loop: r, '@s': s, '@i': i integer, '@n': n decimal}}");
  db.load(R"(<d><r s="abc" i="5000000000" n="123.456"/></d>)", "--append --evolve");
  BOOST_TEST(db.document() == "<d><r s=\"ab\" i=\"1\" n=\"1.25\"/><r s=\"abc\" i=\"5000000000\" n=\"123.456\"/></d>\n");
}

DATABASE_TEST(a_spelling_that_is_out_of_date_does_not_become_the_text) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v datetime}}");
  db.load("<d><r>2027-01-04T09:30:00+01:00</r></d>");
  db.execute({"UPDATE r SET v = '2000-01-01 00:00:00'"});
  db.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  const std::string said = db.load("<d><r>007</r></d>", "--append --evolve", db.product == Product::sqlite ? 0 : 1);
  BOOST_TEST((db.product == Product::sqlite || contains(said, "set v$written to null")), said);
}

DATABASE_TEST(the_values_of_an_element_that_starts_to_repeat_move_to_its_table) {
  const std::string first = R"(<r><p at="2027-01-04T09:30:00+01:00"><q>1.50</q></p></r><r/><r><p><q>2</q></p></r>)";
  const std::string second = R"(<r><p at="2027-01-05T09:30:00Z"><q>3</q><q>n/a</q></p><p><q>4</q></p></r>)";
  after_nights(db, {"<d>" + first + "</d>"});
  db.write("in.xml", "<d>" + second + "</d>");
  const std::string said = failure_of(db, fmt::format("xmlmap flatten in.xml -o '{}' --append", db.location()), 1);
  BOOST_TEST((contains(said, "repeats") && contains(said, "INSERT INTO")), said);
  BOOST_TEST(after_nights(db, {"<d>" + second + "</d>"}) == "<d>" + first + second + "</d>");
  BOOST_TEST(db.rows("SELECT count(*), count(p_at) FROM r") == "4|0\n");
}

DATABASE_TEST(an_element_that_holds_loops_starts_to_repeat) {
  const std::string first = R"(<r><s k="a"><e><f>1</f><f>2</f></e><e/></s></r><r><s><e><f>3</f></e></s></r><r/>)";
  const std::string second = R"(<r><s k="b"><e><f>4</f></e></s><s k="c"><e><f>5</f></e></s></r>)";
  BOOST_TEST(after_nights(db, {"<d>" + first + "</d>", "<d>" + second + "</d>", "<d>" + second + "</d>"}) ==
             "<d>" + first + second + second + "</d>");
}

DATABASE_TEST(values_that_each_row_carried_move_to_a_table_around_the_rows) {
  const std::string a = R"(<g k="a"><r>1</r><r>2</r></g>)";
  const std::string b = R"(<g k="b"><r>3</r></g>)";
  BOOST_TEST(after_nights(db, {"<d>" + a + "</d>", "<d>" + b + "</d>", "<d>" + a + b + "</d>"}) ==
             "<d>" + a + b + a + b + "</d>");
}

DATABASE_TEST(a_new_version_fills_the_same_tables) {
  for (const char* document :
       {"<d xmlns='urn:v1'><r><a>1</a></r><r><a>2</a></r></d>", "<d xmlns='urn:v2'><r><a>x</a><b>y</b></r></d>",
        "<d xmlns='urn:v1'><r><a>4</a></r></d>"}) {
    db.write("in.xml", document);
    output_of(db, fmt::format("xmlmap flatten in.xml -o '{}' --append --evolve", db.location()));
  }
  BOOST_TEST(db.rows("SELECT a, b FROM r ORDER BY r_row") == "1|~\n2|~\nx|y\n4|~\n");
}

DATABASE_TEST(an_element_that_had_only_text_gains_children) {
  const std::string first = R"(<r><s>a</s><t k="x">b</t></r><r><s>c</s></r>)";
  const std::string second = "<r><s><code>d</code></s><t><u>e</u></t><t>f</t></r>";
  BOOST_TEST(after_nights(db, {"<d>" + first + "</d>", "<d>" + second + "</d>"}) == "<d>" + first + second + "</d>");
}

DATABASE_TEST(an_element_that_comes_empty_gets_a_column_that_shows_it) {
  const std::string first = "<r><p><q>x</q></p></r><r><p><q>y</q></p></r>";
  const std::string second = "<r><p/></r><r/>";
  BOOST_TEST(after_nights(db, {"<d>" + first + "</d>", "<d>" + second + "</d>"}) == "<d>" + first + second + "</d>");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
