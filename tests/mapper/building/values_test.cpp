#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(build_values)

/// What one loop `r` with these keys writes inside the root.
std::string rows_of(const std::string& keys, const std::string& csv, const std::string& more = "") {
  const std::string xml = built("tree:\n  d/r: {$loop: r, " + keys + "}\n" + more, {{"r.csv", csv}});
  return xml.substr(xml.find('>') + 1, xml.size() - xml.find('>') - 5);
}

Error error_for(const std::string& keys, const std::string& csv) {
  return Building("tree:\n  d/r: {$loop: r, " + keys + "}").error({{"r.csv", csv}});
}

BOOST_AUTO_TEST_CASE(a_null_is_left_out_unless_the_node_says_otherwise) {
  BOOST_TEST(
      rows_of(
          R"("@k": k, w/a: a, e: {$column: e, $null: empty}, n: {$column: n, $null: nil}, f: {$column: f, $default: x})",
          "k,a,e,n\n1,,,\n") == R"(<r k="1"><e/><n xsi:nil="true"/><f>x</f></r>)");
}

BOOST_AUTO_TEST_CASE(a_constant_is_no_reason_to_write_an_element_whose_columns_are_null) {
  BOOST_TEST(
      rows_of(R"(k: k, a/b: {$value: "1&"}, size: {"@unit": {$value: cm}, w: w})", "k,w\n1,\n2,5\n") ==
      R"(<r><k>1</k><a><b>1&amp;</b></a></r><r><k>2</k><a><b>1&amp;</b></a><size unit="cm"><w>5</w></size></r>)");
}

BOOST_AUTO_TEST_CASE(numbered_siblings_are_in_order_with_empty_ones_before_a_value) {
  BOOST_TEST(rows_of(R"("q[3]": c, "q[1]": a)", "a,c\n,3\n1,\n") == "<r><q/><q/><q>3</q></r><r><q>1</q></r>");
}

BOOST_AUTO_TEST_CASE(a_predicate_is_written_with_the_data_and_yields_to_a_plain_sibling) {
  BOOST_TEST(rows_of(R"(k: k, "bal[tp/cd='CL']/amt": closing)", "k,closing\n1,5\n2,\n") ==
             "<r><k>1</k><bal><tp><cd>CL</cd></tp><amt>5</amt></bal></r><r><k>2</k></r>");
  BOOST_TEST(rows_of(R"("t[@k='x']": x, t: t)", "x,t\n1,2\n") == "<r><t>2</t></r>");
}

BOOST_AUTO_TEST_CASE(a_joined_list_repeats_its_element) {
  BOOST_TEST(rows_of(R"(t: {$column: t, $many: join}, u/@v: {$column: v, $many: join, $separator: ;})",
                     "t,v\na||<,1;2\n") == R"(<r><t>a</t><t/><t>&lt;</t><u v="1"/><u v="2"/></r>)");
}

BOOST_AUTO_TEST_CASE(values_are_trimmed_formatted_and_required) {
  BOOST_TEST(rows_of("a: {$column: a, $trim: true}, d: {$column: d date, $format: dd/MM/yyyy}",
                     "a,d\n x ,2027-01-04\n") == "<r><a>x</a><d>04/01/2027</d></r>");
  BOOST_TEST(contains(error_for("k: k, a: {$column: a, $required: true}", "k,a\n1,x\n2,\n").what(),
                      "r.csv:3: r.a: a value is required"));
}

BOOST_AUTO_TEST_CASE(present_writes_an_empty_element_and_name_picks_one) {
  BOOST_TEST(rows_of(R"(f: {$present: f}, a|b: {$name: kind, $column: v}, w/*: {$name: any})",
                     "f,kind,v,any\ntrue,b,1,né\nfalse,,,\n") == "<r><f/><b>1</b><w><né/></w></r><r/>");
  for (const std::string name : {"", "1st", "a b", "x:y", "a><b"}) {
    BOOST_TEST(
        (error_for(R"("*": {$name: name, $column: v})", "name,v\n" + name + ",1\n").code() == ErrorCode::bad_row));
  }
}

BOOST_AUTO_TEST_CASE(characters_that_xml_cannot_hold_are_bad_rows) {
  BOOST_TEST(contains(error_for("a: a", "a\n" + std::string(40, 'x') + "\x0B\n").what(),
                      "r.csv:2: r.a: XML cannot hold the character U+000B"));
  BOOST_TEST(contains(error_for(R"("@a": a)", "a\n\uFFFE\n").what(), "U+FFFE"));
}

BOOST_AUTO_TEST_CASE(markup_is_written_as_it_stands_with_no_indentation_beside_text) {
  Building building(
      "tree:\n  d/r: {$loop: r, a: a xml, p: p inner-xml, m: {text(): t, b: b}, $any: rest}\nxml: {declaration: "
      "false}");
  BOOST_TEST(building.xml({{"r.csv", "a,p,t,b,rest\n<a x='1'/>,H<s>2</s>O,hi,1,<q:z xmlns:q='u'/><y/>\n"}}) ==
             "<d>\n  <r>\n    <a x='1'/>\n    <p>H<s>2</s>O</p>\n    <m>hi<b>1</b></m>\n    <q:z xmlns:q='u'/><y/>\n  "
             "</r>\n</d>");
}

BOOST_AUTO_TEST_CASE(markup_that_would_break_the_document_is_a_bad_row) {
  for (const std::string markup :
       {"<b>", "</p><p>", "</value><value>", "a & b", "&nbsp;", "<x:b/>", "]]>", "<!--", "<?xml version='1.0'?>"}) {
    BOOST_TEST((error_for("p: p inner-xml", "p\n" + markup + '\n').code() == ErrorCode::bad_row), markup);
  }
  for (const std::string markup : {"<b/>", "<a/><a/>", "text"}) {
    BOOST_TEST((error_for("a: a xml", "a\n" + markup + '\n').code() == ErrorCode::bad_row), markup);
  }
}

BOOST_AUTO_TEST_CASE(cdata_marks_in_a_value_are_text_unless_the_mapping_says_otherwise) {
  const std::string csv = "v\n<![CDATA[a&b]]>\n";
  BOOST_TEST(rows_of("$column: v", csv) == "<r>&lt;![CDATA[a&amp;b]]&gt;</r>");
  BOOST_TEST(rows_of("$column: v", csv, "xml: {indent: 0, declaration: false, cdata-marks: true}") ==
             "<r><![CDATA[a&b]]></r>");
}

BOOST_AUTO_TEST_CASE(namespaces_are_declared_once_on_the_root) {
  BOOST_TEST(
      built("namespaces: {default: 'urn:d', p: 'urn:p'}\ntree: {d/p:r: {$loop: r, '@p:a': a, '@xml:lang': l, v: v}}",
            {{"r.csv", "a,l,v\n1,en,2\n"}}) ==
      R"(<d xmlns="urn:d" xmlns:p="urn:p"><p:r p:a="1" xml:lang="en"><v>2</v></p:r></d>)");
}

BOOST_AUTO_TEST_CASE(the_prolog_and_the_encoding_follow_the_mapping) {
  const std::string tree = "tree: {d/r: {$loop: r, $column: v}}\n";
  BOOST_TEST(
      built(tree + "xml: {indent: 0, encoding: ISO-8859-1, doctype: d SYSTEM 'd.dtd', stylesheet: a&b.css}",
            {{"r.csv", "v\né€\n"}}) ==
      "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<?xml-stylesheet type=\"text/css\" href=\"a&amp;b.css\"?>\n"
      "<!DOCTYPE d SYSTEM 'd.dtd'>\n<d><r>\xE9&#8364;</r></d>");
  BOOST_TEST((Building(tree + "xml: {doctype: 'd ['}").error({{"r.csv", "v\n1\n"}}).code() == ErrorCode::mapping));
}

BOOST_AUTO_TEST_CASE(rows_are_joined_computed_and_filtered_before_they_are_grouped) {
  Building building(R"(
tree: {d/g: {$group: true, "@n": name, r: {$loop: r, $column: v integer}}}
lookups: {land: {file: lands.csv}}
tables: {r: {columns: [code, v], build: {join: [{lookup: land, by: {id: code}}], compute: {name: land.title}, where: v > 0}}})");
  building.scratch.write("lands.csv", "id,title\nNO,Norway\nSJ,Norway\nDE,Germany\n");
  BOOST_TEST(building.xml({{"r.csv", "code,v\nDE,0\nNO,1\nSJ,2\n"}}) == R"(<d><g n="Norway"><r>1</r><r>2</r></g></d>)");
}

BOOST_AUTO_TEST_CASE(expressions_see_outer_rows_and_the_totals_of_inner_ones) {
  const std::string yaml = R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, "@rate": rate decimal, "@due": due decimal(2), l: {$loop: l, $column: v decimal(2)}}}
tables:
  o: {build: {compute: {due: sum(l.v) + 1}, where: count(l) > 0}}
  l: {build: {compute: {v: v * rate}}})";
  BOOST_TEST(built(yaml, {{"o.csv", "k,rate\na,2\nb,3\n"}, {"l.csv", "k,v\na,1.10\na,2\n"}}) ==
             R"(<d><o k="a" rate="2" due="7.20"><l>2.20</l><l>4.00</l></o></d>)");
}

BOOST_AUTO_TEST_CASE(what_only_flatten_can_do_is_named_with_its_line) {
  const auto why = [](const std::string& key) {
    return why_not_buildable(parse_mapping("tree:\n  d/r:\n    $loop: r\n    " + key)).value_or("builds");
  };
  BOOST_TEST(why("a/b: v") == "builds");
  for (const std::string key : {"//a: v", "a[last()]: v", "a|b: v", "a: {$column: v, b: w}"}) {
    BOOST_TEST(why(key).starts_with("mapping.yaml:4"), key);
  }
}

BOOST_AUTO_TEST_CASE(trimming_reaches_the_items_of_a_list_also_when_append_compares_it) {
  Building building("tree: {r/p: {$loop: p, $key: id, '@id': id, t: {$column: t, $many: join, $trim: true}}}");
  const std::string document = R"(<r><p id="1"><t>a</t><t>b c</t></p></r>)";
  BOOST_TEST(building.xml({{"p.csv", "id,t\n1,a | b c\n"}}) == document);
  BOOST_TEST(building.appended(document, {{"p.csv", "id,t\n1,a | b c\n"}}) == document);
}

BOOST_AUTO_TEST_CASE(a_format_that_would_change_a_value_makes_a_bad_row) {
  Building building("tree: {r/p: {$loop: p, $column: d date, $format: yyMMdd}}");
  BOOST_TEST(building.with_rejects().xml({{"p.csv", "d\n1955-03-04\n1969-01-01\n"}}) == "<r><p>690101</p></r>");
  BOOST_TEST(building.rejects() == "2,p,d;");
}

BOOST_AUTO_TEST_CASE(a_json_key_with_a_default_counts_however_late_it_first_comes) {
  std::string lines;
  for (int line = 0; line < 500; ++line) lines += "{\"k\":1}\n";
  const std::string yaml = "tree: {d/o: {$loop: o, '@k': k, '@s': {$column: s, $default: new}}}";
  BOOST_TEST(built(yaml, {{"o.jsonl", lines + R"({"k":2,"s":"paid"})"}}).ends_with(R"(<o k="2" s="paid"/></d>)"));
}

BOOST_AUTO_TEST_SUITE_END()
