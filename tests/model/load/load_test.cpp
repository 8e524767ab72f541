#include "model/load/load.hpp"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(loading)

/// A mapping whose loop r, on line 3, has `inside` under it from line 4 on.
std::string in_loop(const std::string& inside) {
  std::string yaml = "tree:\n  d/r:\n    $loop: r\n    ";
  for (const char c : inside) yaml += c == '\n' ? "\n    " : std::string(1, c);
  return yaml + '\n';
}

Node loop_of(const std::string& yaml) { return parse_mapping(yaml).tree.children[0].children[0]; }

struct Mistake {
  std::string yaml;
  std::uint64_t line;
  std::string words;
};

void expect_mistakes(std::initializer_list<Mistake> mistakes) {
  for (const Mistake& mistake : mistakes) {
    BOOST_TEST_CONTEXT(mistake.yaml) {
      const Error error = test::error_of([&] { static_cast<void>(parse_mapping(mistake.yaml)); });
      BOOST_TEST((error.code() == ErrorCode::mapping));
      BOOST_TEST(error.place().line == mistake.line);
      BOOST_TEST(test::contains(error.what(), mistake.words), error.what());
    }
  }
}

BOOST_AUTO_TEST_CASE(paths_that_share_steps_are_one_branch) {
  const Node loop = loop_of(in_loop("a/@id: id\nb: b\na: {c: c}\na//e: e"));
  BOOST_REQUIRE(loop.children.size() == 2U);
  std::string steps;
  for (const Node& child : loop.children[0].children) steps += child.step.text() + ' ';
  BOOST_TEST(steps == "@id c //e ");
}

BOOST_AUTO_TEST_CASE(simple_predicates_are_told_from_other_xpath) {
  const Node loop = loop_of(in_loop(
      "tel[ @type = \"a/b]\" ][2]: a\nbal[tp/cd='CL' and tp/@k='1']: b\nx[@n > 1]: c\ny[2][@k='v']: d\nz[@k!='v']: e"));
  BOOST_TEST(loop.children[0].step.values.at(0).value == "a/b]");
  BOOST_TEST(loop.children[0].step.position.value_or(0) == 2U);
  BOOST_TEST(loop.children[1].step.text() == "bal[tp/cd='CL'][tp/@k='1']");
  BOOST_TEST(loop.children[2].step.xpath == "[@n > 1]");
  BOOST_TEST(loop.children[3].step.xpath == "[2][@k='v']");
  BOOST_TEST(loop.children[4].step.xpath == "[@k!='v']");
}

BOOST_AUTO_TEST_CASE(names_are_bound_by_uri) {
  const Node loop = loop_of(in_loop("p:a: a\nb: b\n\"@c\": c\n\"@xml:lang\": l\n\"*\": any") +
                            "namespaces: {default: 'urn:d', p: 'urn:p'}");
  std::string uris;
  for (const Node& child : loop.children) uris += child.step.names[0].uri.value_or("any") + ' ';
  BOOST_TEST(uris == "urn:p urn:d  http://www.w3.org/XML/1998/namespace any ");
}

BOOST_AUTO_TEST_CASE(a_scalar_is_the_text_as_written) {
  const Mapping mapping = parse_mapping(
      "\xEF\xBB\xBFparams:\r\n  a: NO\r\n  b: 01\r\n  c: NULL\r\n  d: ~\r\n  e:\r\n  null: 1.10\r\n" + in_loop("v: v"));
  std::string values;
  for (const char* name : {"a", "b", "c", "d", "e", "null"}) {
    values += mapping.parameters.at(name).value_or("unset") + ' ';
  }
  BOOST_TEST(values == "NO 01 NULL ~ unset 1.10 ");
}

BOOST_AUTO_TEST_CASE(an_alias_repeats_a_shape) {
  const Mapping mapping = parse_mapping(in_loop("from: {$loop: a, p: &party {name: name}}\nto: {$loop: b, p: *party}"));
  BOOST_TEST(mapping.fields.at(mapping.scopes.at(3).fields.at(0)).name == "name");
}

BOOST_AUTO_TEST_CASE(trim_is_inherited_and_defaults_are_in_plain_form) {
  const Mapping mapping =
      parse_mapping(in_loop("a: {$column: a decimal(2), $default: 5}\nb: {$column: b, $trim: false}\n$trim: true"));
  BOOST_TEST(mapping.fields[0].default_value.value_or("") == "5.00");
  BOOST_TEST(mapping.fields[0].trim);
  BOOST_TEST(!mapping.fields[1].trim);
}

BOOST_AUTO_TEST_CASE(files_are_relative_to_the_mapping_and_the_caller_overrides) {
  const std::string yaml =
      in_loop("v: v") + "params: {p: 1}\nlookups: {k: {file: k.csv}}\ntables: {r: {text: {delimiter: ';'}}}";
  const Mapping mapping = parse_mapping(yaml, "maps/m.yaml", {.parameters = {{"p", "2"}}, .delimiter = "|"});
  BOOST_TEST(mapping.lookups[0].file == "maps/k.csv");
  BOOST_TEST(mapping.parameter("p") == "2");
  BOOST_TEST(mapping.tables[0].text.delimiter.value_or("") == "|");
  const Error error = test::error_of([&] {
    static_cast<void>(parse_mapping(yaml, "m.yaml", {.parameters = {{"P", "2"}}}));
  });
  BOOST_TEST(error.hint() == "did you mean p?");
}

BOOST_AUTO_TEST_CASE(yaml_traps_are_named) {
  expect_mistakes({{in_loop("a: a\na: b"), 5, "on line 4 already"},
                   {in_loop("@id: id"), 4, "starts with @ in quotes"},
                   {in_loop("*/b: b"), 4, "starts with * in quotes"},
                   {in_loop("a: {b[1]: b}"), 4, "in quotes"},
                   {in_loop("a: \"a\nb: b"), 4, "quote is not closed"},
                   {in_loop("<<: {a: a}"), 4, "merge keys"},
                   {in_loop("a: &a {b: *a}"), 4, "use $like"},
                   {in_loop("a: !x"), 4, "a tag"},
                   {in_loop("a: a") + "---\ntree: {}\n", 6, "second YAML document"},
                   {in_loop("a: M\xFCller"), 4, "save it as UTF-8"},
                   {"tree:\n\td: d\n", 2, "not tabs"},
                   {in_loop("a: a\u00A0integer"), 4, "no-break space"},
                   {"tree:\r  d/r:\r    $lop: r\r", 3, "did you mean $loop?"},
                   {"<d/>", 1, "a mapping is YAML"},
                   {"", 1, "tree is missing"}});
}

BOOST_AUTO_TEST_CASE(an_unknown_word_gets_the_nearest_right_one) {
  expect_mistakes(
      {{in_loop("$ky: a"), 4, "did you mean $key?"},
       {in_loop("a: a") + "tabels: {}", 5, "did you mean tables?"},
       {in_loop("a: a") + "tables: {r: {where: a}}", 5, "under flatten: or build:"},
       {in_loop("a: a int"), 4, "did you mean integer?"},
       {in_loop("a: {$column: a, $many: frist}"), 4, "did you mean first?"},
       {in_loop("$key: nmae\nname: name"), 4, "did you mean name?"},
       {in_loop("a: {$ref: nwo}"), 4, "did you mean now?"},
       {in_loop("$xpath: {a: cuont(b)}"), 4, "did you mean count"},
       {in_loop("name: name") + "tables: {r: {columns: [nam]}}", 5, "did you mean name?"},
       {in_loop("name: name") + "tables: {r: {columns: [nam], build: {where: 'true'}}}", 5, "did you mean name?"},
       {in_loop("a: {$loop: lines}") + "tables: {line: {}}", 5, "did you mean lines?"}});
}

BOOST_AUTO_TEST_CASE(directives_must_make_sense_together) {
  expect_mistakes({{"tree:\n  d/r: r\n", 2, "no $loop"},
                   {in_loop("a:"), 4, "needs a column name"},
                   {in_loop("a: x\nb: X"), 5, "differ in more than case"},
                   {in_loop("a: {$loop: R}"), 4, "a table r on line 3"},
                   {in_loop("a/b: x\na: {b: y}"), 5, "a $column on line 4"},
                   {in_loop("a: {$column: a, $value: 1}"), 4, "write $default"},
                   {in_loop("a: {$key: x, x: x}"), 4, "needs $loop"},
                   {in_loop("a: {$group: true, x: x}"), 4, "a loop under it"},
                   {in_loop("\"@a\": {$loop: a}"), 4, "cannot stand on @a"},
                   {in_loop("\"@a/b\": b"), 4, "cannot have b inside"},
                   {in_loop("a: {$column: a integer, $many: join}"), 4, "joined values are text"},
                   {in_loop("a: {$column: a date, $default: soon}"), 4, "expected a date"},
                   {in_loop("a: {$column: a, $format: yyyy}"), 4, "this column is text"},
                   {in_loop("a: {$like: q}"), 4, "no loop q around"},
                   {in_loop("a: {$count: r}"), 4, "no loop \"r\" inside r"},
                   {in_loop("a: {$sum: s.v}\ns: {$loop: s, $column: v}"), 4, "write \"v decimal\""},
                   {in_loop("$key: id\nid: id\ns: {$loop: s, id: id}"), 6, "two columns named id"},
                   {in_loop("s: {$loop: s}") + "tables: {c: {loop: [r, s]}}", 5, "side by side"}});
}

BOOST_AUTO_TEST_CASE(paths_and_xpath_are_checked) {
  expect_mistakes({{in_loop("p:a: a"), 4, "namespaces: {p: URI}"},
                   {in_loop("../a: a"), 4, "$xpath to look up"},
                   {in_loop("/d/a: a"), 4, "from the root"},
                   {in_loop("a[0]: a"), 4, "count from 1"},
                   {in_loop("a[@k='v': a"), 4, "not closed"},
                   {in_loop("a b: a"), 4, "no element name"},
                   {in_loop("a[@k >]: a"), 4, "expected a value or a path"},
                   {in_loop("$xpath: {a: 'false() and p:b'}"), 4, "prefix p is not bound"},
                   {in_loop("$xpath: {a: $who}"), 4, "no parameter who"}});
}

BOOST_AUTO_TEST_CASE(rows_cannot_use_what_is_made_from_their_totals) {
  expect_mistakes({{in_loop("n: n integer\ns: {$loop: s, $column: v}") +
                        "tables:\n  r: {build: {compute: {n: count(s)}}}\n  s: {build: {compute: {v: n}}}",
                    8, "comes from totals"}});
}

BOOST_AUTO_TEST_CASE(a_mapping_that_cannot_be_read_says_why) {
  const test::Scratch scratch;
  BOOST_TEST(test::contains(test::error_of([&] { static_cast<void>(load_mapping(scratch.path("none.yaml"))); }).what(),
                            "No such file"));
  BOOST_TEST(test::contains(test::error_of([&] { static_cast<void>(load_mapping(scratch.path())); }).what(),
                            "Is a directory"));
}

BOOST_AUTO_TEST_SUITE_END()
