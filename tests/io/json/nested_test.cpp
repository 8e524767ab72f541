#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(nested_json)

struct Nested : Scratch {
  Nested() {
    write("m.yaml",
          "xml: {indent: 0, declaration: false}\ntree: {d/o: {$loop: o, '@id': id integer, "
          "a: {$loop: a, '@v': v, p: {$loop: p, $column: w decimal}}, b: {$loop: b, $column: t}}}");
  }
};

BOOST_FIXTURE_TEST_CASE(child_tables_are_arrays_however_their_rows_take_turns, Nested) {
  write("in.xml", R"(<d><o id="1"><b>x</b><a v="1"><p>1.50</p></a><b>y</b><a/></o><o/></d>)");
  const std::string json = R"({"id":1,"a":[{"v":"1","p":[{"w":1.50}]},{"v":null,"p":[]}],"b":[{"t":"x"},{"t":"y"}]})"
                           "\n"
                           R"({"id":null,"a":[],"b":[]})"
                           "\n";
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml -m m.yaml --nested") == json);
  const std::string built = "<d><o id=\"1\"><a v=\"1\"><p>1.50</p></a><a/><b>x</b><b>y</b></o><o/></d>\n";
  write("any.jsonl", json);
  BOOST_TEST(output_of(*this, "xmlmap build any.jsonl -m m.yaml") == built);
  BOOST_TEST(output_of(*this, "xmlmap build - --nested -m m.yaml < any.jsonl") == built);
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml -m m.yaml --nested --table p") ==
             "{\"o_row\":1,\"a_row\":1,\"w\":1.50}\n");
  BOOST_TEST(contains(failure_of(*this, "xmlmap flatten in.xml -m m.yaml --nested -o t.csv", 2), "writes JSON Lines"));
}

BOOST_FIXTURE_TEST_CASE(json_as_other_programs_write_it_is_read, Nested) {
  write("in.jsonl",
        "{ \"B\" : [ \"x\" , \"}\" ] , \"a\" : { \"p\" : null , \"v\" : \"1\" } , \"id\" : 1 }\r\n\n{\"id\":2}");
  BOOST_TEST(output_of(*this, "xmlmap build in.jsonl -m m.yaml") ==
             "<d><o id=\"1\"><a v=\"1\"/><b>x</b><b>}</b></o><o id=\"2\"/></d>\n");
}

BOOST_FIXTURE_TEST_CASE(a_bad_row_is_named_by_its_line_and_takes_only_its_own_children, Nested) {
  write("in.jsonl", R"({"id":1,"a":[{"v":"1","p":[{"w":1},{"w":"much"}]}]}
{"id":"two","b":[{"t":"lost"}]}
{"id":3,"a":[[]]}
{"id":4,"a":[
{"id":5})");
  failure_of(*this, "xmlmap build in.jsonl -m m.yaml -o out.xml --rejects r.csv --rejected-rows again/", 3);
  BOOST_TEST(read("out.xml") == "<d><o id=\"1\"><a v=\"1\"><p>1</p></a></o><o id=\"5\"/></d>\n");
  BOOST_TEST(output_of(*this, "tail -n +2 r.csv | cut -d, -f2-4") == "1,p,w\n2,o,id\n3,o,\n4,o,\n");
  BOOST_TEST(read("again/o.jsonl") == R"({"id":"1","a":[{"v":"1","p":[{"w":"much"}]}],"b":[]}
{"id":"two","a":[],"b":[{"t":"lost"}]}
{"id":3,"a":[[]]}
{"id":4,"a":[
)");
}

BOOST_FIXTURE_TEST_CASE(a_folder_has_a_file_for_each_outermost_table, Scratch) {
  const std::string document = "<d><a n=\"1\"><c>x</c><c>y</c></a><a n=\"2\"/><b>1</b><b>2</b></d>\n";
  write("in.xml", document);
  BOOST_TEST(contains(failure_of(*this, "xmlmap flatten in.xml --nested -o t.jsonl", 2), "one outermost table"));
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml --nested -o t/ && ls t") == "a.jsonl\nb.jsonl\nmapping.yaml\n");
  BOOST_TEST(output_of(*this, "xmlmap build t/ | xmllint --noblanks - | tail -n 1") == document);
}

BOOST_FIXTURE_TEST_CASE(record_types_that_take_turns_keep_their_order, Scratch) {
  write(
      "m.yaml",
      "xml: {indent: 0, declaration: false}\n"
      "tree: {d/o: {$loop: o, '@n': n, a: {$loop: a, $position: at, '@v': v}, b: {$loop: b, $position: at, '@w': w}}}\n"
      "tables: {o: {record: O}, a: {record: A, columns: [v]}, b: {record: B, columns: [w]}}");
  write("in.xml", "<d><o n=\"1\"><b w=\"1\"/><a v=\"2\"/><b w=\"3\"/></o></d>\n");
  output_of(*this,
            "xmlmap flatten in.xml -m m.yaml --nested -o o.jsonl && xmlmap build o.jsonl -m m.yaml | cmp - in.xml");
}

std::string random_tree(std::mt19937& random, int depth) {
  std::string xml = fmt::format("<n id=\"{}\">", random() % 1'000);
  for (unsigned count = 1 + random() % 2; count > 0; --count) xml += fmt::format("<t>{:x<30}</t>", random() % 100);
  for (unsigned count = depth > 0 ? random() % 3 : 0; count > 0; --count) xml += random_tree(random, depth - 1);
  for (unsigned count = random() % 3; count > 0; --count) xml += fmt::format("<u>{:y<30}</u>", random() % 100);
  return xml + "</n>";
}

BOOST_FIXTURE_TEST_CASE(recursive_rows_come_back_on_any_threads_and_memory, Scratch) {
  write("m.yaml",
        "xml: {indent: 0, declaration: false}\ntree: {d/n: {$loop: n, '@id': id integer, "
        "t: {$loop: t, $column: v}, n: {$like: n}, u: {$loop: u, $column: w}}}");
  std::mt19937 random(15);
  std::string document = "<d><n id=\"0\">";
  for (int tree = 0; tree < 1'000; ++tree) document += random_tree(random, 4);
  write("in.xml", document + "</n>" + random_tree(random, 4) + "</d>\n");
  for (const char* options : {"--threads 1", "--threads 3 --memory 64K"}) {
    output_of(*this, fmt::format("xmlmap flatten in.xml -m m.yaml --nested -o n.jsonl {0} && "
                                 "xmlmap build n.jsonl -m m.yaml {0} | cmp - in.xml",
                                 options));
  }
  const std::string deep = "<d><n id=\"1\"><n id=\"2\"/></n></d>\n";
  write("in.xml", deep);
  output_of(*this, "xmlmap flatten in.xml -m m.yaml --nested -o n.jsonl");
  BOOST_TEST(read("n.jsonl") == R"({"id":1,"t":[],"u":[],"n":[{"id":2,"t":[],"u":[],"n":[]}]})"
                                "\n");
  BOOST_TEST(output_of(*this, "xmlmap build n.jsonl n.jsonl -m m.yaml") ==
             "<d><n id=\"1\"><n id=\"2\"/></n><n id=\"1\"><n id=\"2\"/></n></d>\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
