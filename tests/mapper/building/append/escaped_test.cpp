#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"
#include "tests/support/random_xml.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(escaped_documents)

/// As an element's content, in stretches of CDATA and of references, with comments between them.
std::string randomly_escaped(std::string_view text, std::mt19937& random) {
  std::string written;
  while (!text.empty()) {
    std::size_t size = std::min<std::size_t>(1 + random() % 60, text.size());
    while (size < text.size() && (text[size] & 0xC0) == 0x80) ++size;
    const std::string_view part = text.substr(0, size);
    text.remove_prefix(size);
    if (random() % 8 == 0) written += "<!-- <r> -->";
    if (random() % 2 == 0 && part.find_first_of("]\r") == part.npos) {
      written += fmt::format("<![CDATA[{}]]>", part);
      continue;
    }
    for (const char c : part) {
      written += c == '<'    ? "&lt;"
                 : c == '&'  ? "&amp;"
                 : c == '>'  ? "&#x3E;"
                 : c == '\r' ? "&#13;"
                 : c == '\n' ? "\r\n"
                             : std::string(1, c);
    }
  }
  return written;
}

std::string text_of_data(const std::string& document) {
  const std::string table = flatten_documents("tree: {'*/data': {$loop: t, $column: v}}", {document}).tables;
  // It is in quotes only if it has some, or a line break.
  std::string text = table.substr(2, table.size() - 3);
  if (text.starts_with('"')) text = text.substr(1, text.size() - 2);
  for (std::size_t at = 0; (at = text.find("\"\"", at)) != text.npos; ++at) text.erase(at, 1);
  return text;
}

const std::string reply =
    "tree: {Reply: {status: status, data: {$escaped: true, Result/Rec: {$loop: recs, '@n': n integer, town: town}}}}";

BOOST_AUTO_TEST_CASE(an_escaped_document_gives_the_rows_of_the_plain_one_with_any_pieces_and_threads) {
  std::mt19937 random(8);
  for (const std::string inner :
       {"d/r: {$loop: r, '@k': k, a: {$column: a, $many: last}, b: {$loop: b, $column: v, $position: at}}",
        "d: {$loop: d, a: late, g: {$loop: g, $sequence s: {a: a, $choice c: {r/@k: k, b: b}}}}",
        "\"d/g[r/a='1']\": {$loop: g, r: {$loop: r, $any: rest, b: {$column: b xml, $many: first}}}"}) {
    std::vector<std::string> documents;
    std::string log = "<log xmlns:p='urn:outer'>";
    while (documents.size() < 12) {
      const std::string document = random_document(random, static_cast<int>(random() % 8));
      if (flatten_documents("tree: {d: {$loop: d, $name: n}}", {document}, with_rejects()).summary.rejects > 0)
        continue;
      documents.push_back(document);
      log += "\n<data>" + randomly_escaped(document, random) + "</data>";
    }
    BOOST_TEST(tables_of("tree: {log/data: {$escaped: true, " + inner + "}}", log + "</log>", with_rejects()) ==
               flatten_documents("tree: {" + inner + "}", documents, with_rejects()).tables);
  }
}

BOOST_AUTO_TEST_CASE(a_bad_text_is_a_bad_row_at_its_line_in_the_file) {
  const std::string mapping =
      "tree: {log/e: {$loop: e, '@id': id, data: {$escaped: true, r: {$loop: r, $column: v integer, $line: line}}}}";
  const std::string log =
      "<log>\n<e id='1'><data\n><![CDATA[\n<r>1</r>\n<r>x</r>]]></data></e>\n"
      "<e id='2'><data>&lt;r>2&lt;/r>\n&lt;r>&lt;/q></data></e>\n"
      "<e id='3'><data>&#10;&#10;&lt;r>&amp;Tab;3&lt;/r></data></e>\n<e id='4'><data> </data></e></log>";
  FlattenOptions options = with_rejects();
  BOOST_TEST(tables_of(mapping, log, options) == "e_row,id\n1,1\n3,3\n4,4\n\ne_row,v,line\n1,1,4\n3,3,8\n");
  const Flattened result = flatten_documents(mapping, {log}, options);
  BOOST_TEST(
      (contains(result.rejects, "1.xml,5,r,v,") && contains(result.rejects, "1.xml,7,e,,\"in the text of <data>")));
  BOOST_TEST(result.summary.repairs.at(0).note() == "repair: read 1 named character as in HTML, at 1.xml:8");
}

BOOST_AUTO_TEST_CASE(columns_around_it_get_the_text_and_what_is_left_behind_has_its_full_path) {
  const Flattened result =
      flatten_documents("tree: {a: {$loop: a, $column: all, b: {$escaped: true, c: {$escaped: true, d: d}}}}",
                        {"<a><b>&lt;c xmlns='urn:c'>&amp;lt;d>1&amp;lt;/d>&lt;/c></b></a>"});
  BOOST_TEST(result.tables == "all,d\n<c xmlns='urn:c'>&lt;d>1&lt;/d></c>,1\n");
  BOOST_TEST(flatten_documents(reply, {"<Reply><data>&lt;Result>&lt;New>1&lt;/New>&lt;/Result></data></Reply>"})
                 .summary.left_behind.at(0)
                 .path == "Reply/data/Result/New");
}

BOOST_AUTO_TEST_CASE(xpath_sees_text_there_and_is_refused_inside) {
  const std::string document = "<a><b>&lt;c>1&lt;/c></b></a>";
  BOOST_TEST(tables_of("tree: {a: {$loop: a, $xpath: {n: 'count(.//*)'}, b: {$escaped: true, c: c}}}", document) ==
             "n,c\n1,1\n");
  const Error error = error_of([&] {
    return flatten_documents("tree: {a/b: {$escaped: true, c: {$loop: c, $xpath: {n: 'count(*)'}}}}", {document});
  });
  BOOST_TEST((error.code() == ErrorCode::mapping));
}

BOOST_AUTO_TEST_CASE(build_writes_a_document_of_its_own_as_text_or_cdata) {
  const std::string tree =
      "namespaces: {s: 'urn:s', i: 'urn:i'}\n"
      "tree: {'s:Reply/s:data': {$escaped: true, $cdata: CDATA, 'i:Result/r': {$loop: r, $column: v, $cdata: true}}}";
  const auto with_cdata = [&](const char* flag) { return std::string(tree).replace(tree.find("CDATA"), 5, flag); };
  const std::string start = R"(<s:Reply xmlns:s="urn:s" xmlns:i="urn:i"><s:data>)";
  BOOST_TEST(built(with_cdata("false"), {{"r.csv", "v\n&\n"}}) ==
             start + R"(&lt;i:Result xmlns:i="urn:i"&gt;&lt;r&gt;&lt;![CDATA[&amp;]]&gt;&lt;/r&gt;&lt;/i:Result&gt;)" +
                 "</s:data></s:Reply>");
  BOOST_TEST(built(with_cdata("true"), {{"r.csv", "v\n&\n"}}) ==
             start + R"(<![CDATA[<i:Result xmlns:i="urn:i"><r><![CDATA[&]]]]><![CDATA[></r></i:Result>]]>)" +
                 "</s:data></s:Reply>");
}

BOOST_AUTO_TEST_CASE(a_text_of_many_chunks_is_built_validated_and_read_back) {
  std::string rows = "n,town\n";
  for (int row = 0; row < 30'000; ++row) rows += fmt::format("{},A & B ]]> {}\n", row, row);
  for (const std::string cdata : {"false", "true"}) {
    Building building("schema: s.dtd\ntree: {Reply/data: {$escaped: true, $cdata: " + cdata +
                      ", Rec: {$loop: recs, '@n': n, town: town}}}");
    building.scratch.write("s.dtd", "<!ELEMENT Reply (data)><!ELEMENT data (#PCDATA)>");
    building.options.validate = true;
    building.options.threads = 2;
    building.options.memory = 8 << 20;
    const std::vector<std::string> output = {building.scratch.path("out.xml")};
    building.run({{"recs.csv", rows}}, "out.xml");
    FlattenOptions options;
    options.validate = true;
    CsvTables tables;
    flatten(building.mapping(), output, tables.target(), options);
    BOOST_TEST((tables.text() == rows));
  }
}

BOOST_AUTO_TEST_CASE(append_edits_the_text_as_it_would_the_plain_document_however_that_is_spelt) {
  std::mt19937 random(9);
  const std::string inner = "d/o: {$loop: o, $key: k, '@k': k, '@a': a, b: b, r: {$loop: r, $column: v}}";
  const std::string document =
      "<d xmlns='urn:d'>\n  <o k='1' a='é€'>\n    <b>old &amp; gone</b>\n    <r>1</r>\n  </o>\n  <o k='2'/>\n"
      "  <o k='3'><b>stays</b></o>\n</d>";
  const TableFiles tables = {{"o.csv", "k,a,b\n1,,new <]]>\n2,x,\n4,y,z\n"}, {"r.csv", "k,v\n1,2\n2,&\n4,5\n"}};
  Building plain("tree: {" + inner + "}");
  plain.options.on_conflict = OnConflict::update;
  const std::string expected = plain.appended(document, tables);
  for (int round = 0; round < 25; ++round) {
    Building building("tree: {Reply/data: {$escaped: true, " + inner + "}}");
    building.options.on_conflict = OnConflict::update;
    // A comment moves the end of the first piece through the text.
    const std::string before = "<Reply><!--" + std::string(round < 5 ? 0 : (260 << 10) - 30 * round, ' ') + "--><data>";
    const std::string found =
        building.appended(before + randomly_escaped(document, random) + "</data></Reply>", tables);
    BOOST_TEST(text_of_data(found) == expected);
  }
}

BOOST_AUTO_TEST_CASE(append_starts_a_text_that_is_empty_or_missing_and_keeps_what_it_does_not_touch) {
  const std::string row = "&lt;Rec n=\"2\"/&gt;";
  const std::string whole = "&lt;Result&gt;" + row + "&lt;/Result&gt;";
  for (const auto& [before, after] : std::initializer_list<std::pair<std::string, std::string>>{
           {"", "<data>" + whole + "</data>"},
           {"<data/>", "<data>" + whole + "</data>"},
           {"<data><![CDATA[]]></data>", "<data><![CDATA[]]>" + whole + "</data>"},
           {"<data>&#60;Result>&lt;Rec n='1'/>&lt;/Result></data>",
            "<data>&#60;Result>&lt;Rec n='1'/>" + row + "&lt;/Result></data>"}}) {
    BOOST_TEST(Building(reply).appended("<Reply><status>OK</status>" + before + "</Reply>",
                                        {{"recs.csv", "status,n,town\nOK,2,\n"}}) ==
               "<Reply><status>OK</status>" + after + "</Reply>");
  }
  for (const char* content : {"<data><Result/></data>", "<data>&lt;Result></data>"}) {
    Building building(reply);
    BOOST_CHECK_THROW(
        building.appended(fmt::format("<Reply>{}</Reply>", content), {{"recs.csv", "status,n,town\n,2,\n"}}), Error);
  }
}

BOOST_AUTO_TEST_SUITE_END()
