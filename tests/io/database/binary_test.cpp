#include <fmt/core.h>

#include <random>

#include "model/value/base64.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(attachments)

const std::string parts_mapping =
    "tree: {d/r: {$loop: r, $key: id, '@id': id, v: v binary}}\nxml: {indent: 0, declaration: false}";
const std::string parts =
    "<d><r id=\"1\"><v>AP9cCicA</v></r><r id=\"2\"><v/></r><r id=\"3\"/><r id=\"4\"><v>YWJjZA==</v></r></d>\n";

std::string plain_base64(const std::string& text) {
  Arena arena;
  const std::optional<Cell> plain = read_base64(arena.copy(text), arena);
  return plain ? std::string(plain->text()) : "refused";
}

Scratch::Outcome run_with_parts(const Scratch& scratch, const std::string& command) {
  scratch.write("m.yaml", parts_mapping);
  scratch.write("in.xml", parts);
  return scratch.run(command);
}

BOOST_AUTO_TEST_CASE(base64_may_have_line_breaks_and_lack_its_padding) {
  for (const char* text : {"YWJjZA==", " YWJj\r\nZA==\n", "YWJjZA", "YWJjZA= ="})
    BOOST_TEST(plain_base64(text) == "YWJjZA==");
  for (const char* text : {"YWJjZ", "YWJjZA=", "YWJj====", "YW==YWJj", "YWJjZB==", "a.pdf", "===="})
    BOOST_TEST(plain_base64(text) == "refused", text);
  BOOST_TEST(plain_base64(" \n") == "");
}

BOOST_AUTO_TEST_CASE(base64_agrees_with_the_program_of_that_name) {
  std::mt19937 random(1);
  const Scratch scratch;
  for (const std::size_t size : {0, 1, 2, 3, 1000, 1001}) {
    std::string bytes(size, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    scratch.write("bytes", bytes);
    const std::string plain = plain_base64(scratch.run("base64 bytes").out);
    Arena arena;
    BOOST_TEST(encode_base64(bytes, arena).text() == plain);
    BOOST_TEST((decode_base64(plain) == bytes));
  }
}

DATABASE_TEST(a_database_holds_the_bytes_and_gives_them_back) {
  db.write("m.yaml", parts_mapping);
  db.load(parts);
  const std::string hex = db.product == Product::postgresql ? "upper(encode(v, 'hex'))" : "hex(v)";
  BOOST_TEST(db.rows("SELECT " + hex + " FROM r WHERE v IS NOT NULL ORDER BY id") == "00FF5C0A2700\n\n61626364\n");
  BOOST_TEST(db.document() == parts);
  db.load(parts, "--append");
  BOOST_TEST(db.document() == parts);
  const std::string changed = "<d><r id=\"1\"><v>AP9cCicB</v></r></d>";
  BOOST_TEST(contains(db.load(changed, "--append", 1), "AP9cCicA"));
  db.load(changed, "--append --on-conflict update");
  BOOST_TEST(contains(db.document(), "<v>AP9cCicB</v>"));
}

DATABASE_TEST(a_feed_may_gain_a_binary_column_or_have_its_attachments_in_a_folder) {
  db.write("m.yaml", "tree: {d/r: {$loop: r, $key: id, '@id': id}}");
  db.load("<d><r id='0'/></d>");
  db.write("m.yaml", parts_mapping);
  db.load(parts, "--append --evolve");
  BOOST_TEST(db.document() == "<d><r id=\"0\"/>" + parts.substr(3));
  db.execute({"DROP TABLE r"});
  BOOST_TEST(contains(db.load(parts, "--append --once --attachments files"), "3 attachments"));
  BOOST_TEST(db.read("files/" + db.rows("SELECT v FROM r WHERE id = '4'").substr(0, 68)) == "abcd");
}

BOOST_AUTO_TEST_CASE(sqlite_may_have_bytes_or_base64_in_a_column_for_text) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", parts_mapping);
  db.execute({"CREATE TABLE r (id TEXT, v TEXT)", "INSERT INTO r VALUES ('1', x'61626364'), ('2', 'abcd')"});
  BOOST_TEST(db.document() == "<d><r id=\"1\"><v>YWJjZA==</v></r><r id=\"2\"><v>abcd</v></r></d>\n");
}

BOOST_AUTO_TEST_CASE(values_come_back_from_every_format_with_and_without_attachments) {
  for (const std::string output : {"t.csv", "t.jsonl", "t.jsonl --nested", "t.xlsx", "t.db"}) {
    for (const std::string option : {"", " --attachments files"}) {
      const Scratch scratch;
      const std::string command =
          fmt::format("xmlmap flatten in.xml -m m.yaml -o {0}{1} && xmlmap build -m m.yaml {0}{1}", output, option);
      BOOST_TEST(run_with_parts(scratch, command).out == parts, command);
    }
  }
}

BOOST_AUTO_TEST_CASE(expressions_read_a_binary_value_as_its_base64) {
  const Scratch scratch;
  scratch.write("c.yaml", parts_mapping +
                              "\ntables: {r: {flatten: {where: v = 'YWJjZA==', compute: {n: length(v), w binary: "
                              "\"coalesce(v, 'AA==')\"}}}}");
  BOOST_TEST(run_with_parts(scratch, "xmlmap flatten in.xml -m c.yaml").out == "id,v,n,w\n4,YWJjZA==,8,YWJjZA==\n");
}

BOOST_AUTO_TEST_CASE(files_are_named_for_their_content_and_appear_only_with_the_tables) {
  const Scratch scratch;
  scratch.write("bad.xml", "<d><r id='5'><v>JVBERi0x</v></r><r id='6'><v>?</v></r></d>");
  BOOST_TEST(run_with_parts(scratch, "xmlmap flatten in.xml bad.xml -m m.yaml -o t.csv --attachments files").status ==
             1);
  BOOST_TEST(scratch.run("ls -A").out == "bad.xml\nin.xml\nm.yaml\n");
  scratch.run("xmlmap flatten in.xml bad.xml in.xml -m m.yaml -o t.csv --attachments files --rejects r.csv");
  BOOST_TEST(scratch.run("cd files && for f in *; do sha256sum < $f | grep -c ${f%.*}; done; cat *.pdf").out ==
             "1\n1\n1\n1\n%PDF-1");
  scratch.write("kept", "mine");
  BOOST_TEST(scratch
                 .run("ln -sf ../kept files/*.pdf && xmlmap flatten bad.xml -m m.yaml -o t.csv --attachments files "
                      "--rejects r.csv")
                 .status == 1);
  BOOST_TEST(scratch.read("kept") == "mine");
}

BOOST_AUTO_TEST_CASE(no_name_reaches_outside_the_folder) {
  const Scratch scratch;
  scratch.write("files/sub/a", "abcd");
  scratch.write("t.csv", "id,v\n1,../m.yaml\n2," + scratch.path("m.yaml") +
                             "\n3,link\n4,up/m.yaml\n5,sub/../../m.yaml\n6,sub/a\n7,sub\n8,pipe\n9,none\n");
  const auto outcome =
      run_with_parts(scratch,
                     "ln -s ../m.yaml files/link && ln -s .. files/up && mkfifo files/pipe && "
                     "xmlmap build t.csv -m m.yaml --attachments files --rejects r.csv --rejected-rows again");
  BOOST_TEST(outcome.out == "<d><r id=\"6\"><v>YWJjZA==</v></r></d>\n");
  BOOST_TEST(contains(outcome.err, "8 rejects"));
  BOOST_TEST(scratch.read("again/r.csv") == scratch.run("grep -v ^6, t.csv").out);
}

BOOST_AUTO_TEST_CASE(large_files_are_read_a_few_at_a_time_and_bad_rows_keep_their_lines) {
  const Scratch scratch;
  scratch.write("files/a", std::string(600'000, 'a'));
  scratch.write("t.csv", "id,v\n1,a\n2,a\n3,none\n4,a,extra\n5,a\n6,a\n7,none\n8,a\n");
  const auto outcome = run_with_parts(
      scratch,
      "xmlmap build t.csv -m m.yaml --attachments files --rejects r.csv --rejected-rows again | grep -o 'id=...'");
  BOOST_TEST(outcome.out == "id=\"1\"\nid=\"2\"\nid=\"5\"\nid=\"6\"\nid=\"8\"\n");
  BOOST_TEST(scratch.read("again/r.csv") == "id,v\n3,none\n4,a,extra\n7,none\n");
  BOOST_TEST(
      contains(scratch.run("xmlmap build t.csv -m m.yaml --attachments files --max-value 100K").err, "--max-value"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
