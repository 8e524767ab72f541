#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(rejected_rows)

struct Again : Scratch {
  Again() { write("m.yaml", mapping); }
  void build(const std::string& inputs) const {
    failure_of(*this, "xmlmap build " + inputs + " -m m.yaml -o out.xml --rejects r.csv --rejected-rows again/", 3);
  }
  [[nodiscard]] std::string data() const {
    return output_of(*this, "python3 -c \"import csv; [print(r['data']) for r in csv.DictReader(open('r.csv'))]\"");
  }
  const std::string mapping =
      "xml: {indent: 0, declaration: false}\ntree: {d/o: {$loop: o, $key: id, $whole: true, "
      "'@id': id integer, l: {$loop: l, '@q': qty decimal, '@on': day date}}}\n";
};

BOOST_FIXTURE_TEST_CASE(a_text_file_keeps_its_header_spelling_encoding_and_other_columns, Again) {
  write("m.yaml", mapping + "text: {encoding: windows-1252}");
  write("o.csv", "id\n1\n2\nx\n");
  write("l.csv",
        "Export\r\nID;Qty;Note;Day\r\n1;1,5;;\r\n2;2,50;\"caf\xE9\nau lait\";4.1.2027\r\n2;many;;\r\n9;1;orphan;\r\n");
  build("o.csv l.csv");
  BOOST_TEST(read("again/o.csv") == "id\n2\nx\n");
  BOOST_TEST(read("again/l.csv") ==
             "Export\r\nID;Qty;Note;Day\r\n2;2,50;\"caf\xE9\nau lait\";4.1.2027\r\n2;many;;\r\n9;1;orphan;\r\n");
  BOOST_TEST(data() == "x\n2;many;;\n9;1;orphan;\n");
}

BOOST_FIXTURE_TEST_CASE(a_database_gives_its_values_as_it_had_them, Again) {
  output_of(*this,
            "sqlite3 t.db 'CREATE TABLE o (id); INSERT INTO o VALUES (1), (2); CREATE TABLE l (id, qty, day); "
            "INSERT INTO l VALUES (1, 1, NULL), (2, '\\''many'\\'', '\\''never'\\''), (2, 2.5, NULL)'");
  build("t.db");
  BOOST_TEST(data() == "2,many,never\n");
  BOOST_TEST(read("again/l.csv") == "id,qty,day\n2,many,never\n2,2.5,\n");
  write("m.yaml", mapping + "text: {decimal: ','}");
  output_of(*this, "rm -r again");
  build("t.db");
  output_of(
      *this,
      "sed -i 's/many/3/; s/never/2027-01-04/' again/l.jsonl && xmlmap build again/ -m m.yaml --append -o out.xml");
  BOOST_TEST(read("out.xml") ==
             "<d><o id=\"1\"><l q=\"1\"/></o><o id=\"2\"><l q=\"3\" on=\"2027-01-04\"/><l q=\"2.5\"/></o></d>\n");
}

BOOST_FIXTURE_TEST_CASE(a_multi_record_file_keeps_the_lines_that_a_row_belongs_under, Again) {
  write("m.yaml",
        "tree: {d/o: {$loop: o, $key: id, '@id': id integer, l: {$loop: l, '@q': qty integer}}}\n"
        "tables: {o: {record: O}, l: {record: L}}");
  write("in.txt", "O,1\nL,1\nO,2\nL,2\nL,many\nO,x\nL,3\n");
  build("in.txt");
  BOOST_TEST(read("again/records.txt") == "O,2\nL,many\nO,x\nL,3\n");
}

BOOST_FIXTURE_TEST_CASE(files_of_one_table_with_other_headers_stay_apart, Again) {
  write("o.csv", "id\n1\n");
  write("a.csv", "id,qty,day\n7,1,\n");
  write("b.csv", "id,qty,day\n8,1,\n");
  write("c.csv", "qty,id,day\n1,9,\n");
  build("o.csv l=a.csv l=b.csv l=c.csv");
  BOOST_TEST(read("again/l.csv") == "id,qty,day\n7,1,\n8,1,\n");
  BOOST_TEST(read("again/l.2.csv") == "qty,id,day\n1,9,\n");
  BOOST_TEST(contains(failure_of(*this, "xmlmap build again/ -m m.yaml --rejects r.csv --rejected-rows again/", 2),
                      "would overwrite"));
}

BOOST_FIXTURE_TEST_CASE(a_clean_run_leaves_none_of_an_earlier_runs_rows, Again) {
  write("o.csv", "id\nx\n");
  write("l.csv", "id,qty,day\n");
  build("o.csv l.csv");
  write("o.csv", "id\n1\n");
  output_of(*this, "xmlmap build o.csv l.csv -m m.yaml -o out.xml --rejects r.csv --rejected-rows again/");
  BOOST_TEST(read("again/o.csv") == "id\n");
}

BOOST_FIXTURE_TEST_CASE(every_row_is_written_or_given_back_on_any_threads_and_memory, Again) {
  std::mt19937 random(15);
  std::string orders = "id\n";
  std::string lines = "id,qty,day,note\n";
  for (int id = 0; id < 1'500; ++id) orders += fmt::format("{}\n", id);
  for (int line = 0; line < 4'000; ++line) {
    lines += fmt::format("{},{}{},,{:x<30}\n", random() % 1'500, line, random() % 50 == 0 ? "?" : "", "");
  }
  write("o.csv", orders);
  write("l.csv", lines);
  const auto sorted = [](const char* file) {
    return fmt::format("<(sed 's/<o /\\n&/g; s,</\\?d>,,g' {} | sort)", file);
  };
  output_of(*this, "tr -d '?' < l.csv | xmlmap build o.csv l=- -m m.yaml -o expected.xml");
  for (const char* options : {"--threads 1", "--threads 3 --memory 64K"}) {
    build(std::string("o.csv l.csv ") + options);
    output_of(*this, fmt::format(
                         "sed -i 's/?//' again/l.csv && xmlmap build again/ -m m.yaml --append -o out.xml && cmp {} {}",
                         sorted("out.xml"), sorted("expected.xml")));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
