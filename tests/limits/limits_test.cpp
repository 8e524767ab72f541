#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/schemas.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(limits)

/// `text` that many times, with a number for each {0}.
std::string each(std::size_t count, std::string_view text) {
  std::string all;
  for (std::size_t number = 0; number < count; ++number) all += fmt::format(fmt::runtime(text), number);
  return all;
}

/// An entity that holds a tag leaves the whole document to libxml2.
const std::string for_libxml2 = "<!DOCTYPE d [<!ENTITY markup '<b/>'>]>";

struct Readers : Scratch {
  Readers() {
    write("m.yaml", "tree: {d/r: {$loop: r, a: a}}");
    write("embedded.yaml", "tree: {d/r: {$loop: r, a: a}}\nembedded: {separator: '~~'}");
    write("r.csv", "a\n1\n");
    const std::string link = "<Relationships><Relationship Id='1' Type='x/{}' Target='{}'/></Relationships>";
    write("_rels/.rels", fmt::format(fmt::runtime(link), "officeDocument", "book.xml"));
    write("_rels/book.xml.rels", fmt::format(fmt::runtime(link), "worksheet", "sheet.xml"));
    write("book.xml", "<workbook><sheets><sheet name='r' id='1'/></sheets></workbook>");
  }

  /// Puts `inside` into the root of a file of each kind, and returns the commands that read those.
  std::vector<std::string> commands_reading(const std::string& inside, const std::string& doctype = "") const {
    write("in.xml", doctype + "<d>" + inside + "</d>");
    write("libxml2.xml", (doctype.empty() ? for_libxml2 : doctype) + "<d>" + inside + "</d>");
    write("job.item", doctype + "<ProcessType>" + inside + "</ProcessType>");
    write("sheet.xml",
          doctype + "<worksheet><sheetData><row><c t='str'><v>a</v></c></row></sheetData>" + inside + "</worksheet>");
    return {"xmlmap flatten in.xml -m m.yaml",
            "xmlmap flatten libxml2.xml -m m.yaml",
            "xmlmap flatten in.xml -m embedded.yaml",
            "xmlmap infer in.xml",
            "cp in.xml old.xml && xmlmap build r.csv -m m.yaml --append -o old.xml",
            "zip -qr0 in.xlsx _rels book.xml sheet.xml && xmlmap build in.xlsx -m m.yaml",
            "rm -rf job && xmlmap import job.item -o job"};
  }

  void expect_refusal(const std::string& command, const std::string& option) const {
    const Outcome outcome = run(command);
    BOOST_TEST((outcome.status == 1 && contains(outcome.err, "limit of") && contains(outcome.err, option)),
               command << " ended with " << outcome.status << ": " << outcome.err);
  }

  /// The input of `command` has exactly `count` of what `option` limits.
  void expect_edge(const std::string& command, const std::string& option, std::size_t count) const {
    const Outcome outcome = run(fmt::format("{} {} {}", command, option, count));
    BOOST_TEST(outcome.status == 0, command << ": " << outcome.err);
    expect_refusal(fmt::format("{} {} {}", command, option, count - 1), option);
  }
};

BOOST_FIXTURE_TEST_CASE(depth_is_limited_wherever_xml_is_read, Readers) {
  const std::string nested = each(9, "<e>") + each(9, "</e>");
  for (const std::string& command : commands_reading(nested)) expect_edge(command, "--max-depth", 10);
  write("s.xsd", xsd(text_element("d") + "<xs:annotation>" + nested + "</xs:annotation>"));
  expect_edge("xmlmap infer s.xsd", "--max-depth", 11);
}

BOOST_FIXTURE_TEST_CASE(attributes_are_limited_wherever_xml_is_read, Readers) {
  const std::string wide = "<e" + each(10, " a{0}='>'") + "/>";
  for (const std::string& command : commands_reading(wide)) expect_edge(command, "--max-attributes", 10);
  write("s.xsd", xsd(text_element("d") + "<xs:annotation>" + wide + "</xs:annotation>"));
  expect_edge("xmlmap infer s.xsd", "--max-attributes", 10);

  const std::string declared = "<!ATTLIST d" + each(10, " a{0} CDATA #IMPLIED") + ">";
  write("s.dtd", "<!ELEMENT d EMPTY>" + declared);
  expect_edge("xmlmap infer s.dtd", "--max-attributes", 10);
  for (const std::string& subset : {declared, "<!ENTITY unused \"" + wide + "\">"}) {
    expect_edge(commands_reading("", "<!DOCTYPE d [" + subset + "]>")[0], "--max-attributes", 10);
  }
}

BOOST_FIXTURE_TEST_CASE(a_value_is_limited_wherever_one_is_read, Readers) {
  const std::string value(1000, 'x');
  for (const std::string& inside :
       {"<e k='>'>" + value + "</e>", "<e><![CDATA[" + value + "]]></e>", "<e k='" + value.substr(9) + "'/>"}) {
    for (const std::string& command : commands_reading(inside)) {
      if (!contains(command, "embedded")) expect_edge(command, "--max-value", 1000);
    }
  }
  // An embedded document is itself a value.
  expect_edge(commands_reading(value.substr(7))[2], "--max-value", 1000);
  write("long.csv", "a\n" + value + '\n');
  expect_edge("xmlmap build long.csv -m m.yaml", "--max-value", 1000);
  write("long.jsonl", R"({"a":")" + value.substr(8) + "\"}\n");
  expect_edge("xmlmap build long.jsonl -m m.yaml", "--max-value", 1000);
}

BOOST_FIXTURE_TEST_CASE(entities_are_limited_wherever_xml_is_read, Readers) {
  // They add 20.5 times the size of the file.
  const std::string doctype =
      "<!DOCTYPE d [<!ENTITY e '" + std::string(300'000, 'x') + "'><!--" + std::string(300'000, ' ') + "-->]>";
  const std::string uses = each(41, "<e>&e;</e>");
  for (const std::string& command : commands_reading(uses, doctype)) expect_edge(command, "--max-entity-expansion", 21);
  write("s.xsd", doctype + xsd(text_element("d") + "<xs:annotation>" + uses + "</xs:annotation>"));
  expect_refusal("xmlmap infer s.xsd", "--max-entity-expansion");
  BOOST_TEST(run("xmlmap infer s.xsd --max-entity-expansion 50").status == 0);
}

BOOST_FIXTURE_TEST_CASE(nested_entities_in_a_schema_count_in_full, Readers) {
  std::string subset = "<!ENTITY e0 '" + std::string(1000, 'x') + "'>";
  for (int level = 1; level < 9; ++level) {
    subset += fmt::format("<!ENTITY e{} '{}'>", level, each(10, fmt::format("&e{};", level - 1)));
  }
  for (const char* use : {"<xs:annotation>&e8;</xs:annotation>", "<xs:annotation id='&e8;'/>"}) {
    write("s.xsd", "<!DOCTYPE s [" + subset + "]>" + xsd(use));
    expect_refusal("xmlmap infer s.xsd", "--max-entity-expansion");
  }
}

BOOST_FIXTURE_TEST_CASE(a_default_counts_as_expansion_even_if_it_is_empty, Readers) {
  const std::string doctype = "<!DOCTYPE d [<!ATTLIST e " + std::string(10'000, 'a') + " CDATA ''>]>";
  expect_refusal(commands_reading(each(1001, "<e/>"), doctype)[0], "--max-entity-expansion");
}

BOOST_FIXTURE_TEST_CASE(unpacking_is_limited_for_documents_tables_and_workbooks, Readers) {
  const std::string blank = each(11, std::string(1'000'000, ' '));
  static_cast<void>(commands_reading(blank));
  write("r.csv", "a\n\"" + blank + "\"\n");
  BOOST_TEST_REQUIRE(run("gzip in.xml r.csv && zip -qr in.xlsx _rels book.xml sheet.xml").status == 0);
  for (const std::string command : {"xmlmap flatten in.xml.gz -m m.yaml", "xmlmap infer in.xml.gz",
                                    "xmlmap build r.csv.gz -m m.yaml -o d.xml", "xmlmap build in.xlsx -m m.yaml"}) {
    expect_refusal(command + " --max-archive-expansion 10", "--max-archive-expansion");
    BOOST_TEST(run(command).status == 0, command);
  }
  const std::size_t times = (blank.size() + 7) / read("in.xml.gz").size() + 1;
  expect_edge("xmlmap flatten in.xml.gz -m m.yaml", "--max-archive-expansion", times);
}

BOOST_FIXTURE_TEST_CASE(names_are_limited_where_all_are_remembered, Readers) {
  const std::vector<std::string> commands = commands_reading(each(20, "<n{0}/>"));
  BOOST_TEST(run(commands[0] + " --max-names 1").status == 0);
  expect_edge("xmlmap infer in.xml", "--max-names", 21);
  expect_edge("xmlmap flatten in.xml", "--max-names", 21);
  // With the root, and the entity.
  expect_edge(commands[1], "--max-names", 22);
  write("s.dtd", "<!ELEMENT d EMPTY>" + each(20, "<!ELEMENT n{0} EMPTY>"));
  write("s.xsd", xsd(text_element("d") + "<xs:annotation>" + each(20, "<n{0}/>") + "</xs:annotation>"));
  for (const std::string command : {"xmlmap infer s.dtd --root d", "xmlmap infer s.xsd"}) {
    expect_refusal(command + " --max-names 20", "--max-names");
    BOOST_TEST(run(command + " --max-names 40").status == 0, command);
  }
}

BOOST_FIXTURE_TEST_CASE(inferred_tables_and_columns_are_limited, Readers) {
  write("in.xml", "<d>" + each(3, "<t{0} a='1'/><t{0}/>") + "</d>");
  write("base.yaml", "tree:\n  d:\n    t0: {$loop: t0, $present: present, '@a': a}\n");
  for (const char* command : {"xmlmap infer in.xml", "rm -rf out; xmlmap flatten in.xml -o out/",
                              "cp base.yaml e.yaml; xmlmap infer in.xml --extend e.yaml"}) {
    expect_edge(command, "--max-tables", 3);
    expect_edge(command, "--max-columns", 6);
  }
}

BOOST_FIXTURE_TEST_CASE(a_mapping_is_limited_wherever_one_is_read, Readers) {
  write("in.xml", "<d><r><a>1</a></r></d>");
  write("m.yaml", "params: {p: &p x, q: *p, r: *p}\ntree: {d/r: {$loop: r, a: a}}");
  write("kept/mapping.yaml", read("m.yaml"));
  write("kept/r.csv", read("r.csv"));
  for (const char* command :
       {"xmlmap check m.yaml", "xmlmap flatten in.xml -m m.yaml", "xmlmap preview in.xml -m m.yaml",
        "xmlmap build r.csv -m m.yaml", "xmlmap build kept/"}) {
    expect_edge(command, "--max-aliases", 3);
    expect_edge(command, "--max-mapping-depth", 3);
  }
  expect_refusal("xmlmap infer in.xml --extend m.yaml --max-aliases 2", "--max-aliases");
}

BOOST_FIXTURE_TEST_CASE(a_raised_depth_overflows_no_stack, Readers) {
  const std::string nested = each(50'000, "<e>") + each(50'000, "</e>");
  write("s.xsd", xsd(nested));
  std::vector<std::string> commands = commands_reading(nested);
  commands.emplace_back("xmlmap infer s.xsd");
  for (const std::string& command : commands) {
    const Outcome outcome = run(command + " --max-depth 200000");
    BOOST_TEST((outcome.status == 0 || contains(outcome.err, "nests")), command << ": " << outcome.err);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
