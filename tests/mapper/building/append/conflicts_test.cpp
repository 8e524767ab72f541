#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(append_conflicts)

/// The document after an update, or why the row is bad.
std::string updated(const std::string& yaml, const std::string& document, const TableFiles& tables) {
  Building building(yaml);
  building.options.on_conflict = OnConflict::update;
  try {
    return building.appended(document, tables);
  } catch (const Error& error) {
    BOOST_TEST(building.scratch.read("out.xml") == document);
    return error.cause();
  }
}

/// Updates the row with the key 1 and these columns, in `<d><o k='1'>CONTENT</o></d>`, and returns the new content.
std::string updated_row(const std::string& keys, const std::string& content, const std::string& header,
                        const std::string& values) {
  const std::string start = "<d><o k='1'>";
  const std::string end = "</o></d>";
  const std::string result = updated("tree: {d/o: {$loop: o, $key: k, '@k': k, " + keys + "}}", start + content + end,
                                     {{"o.csv", "k," + header + "\n1," + values + '\n'}});
  return result.starts_with(start) ? result.substr(start.size(), result.size() - start.size() - end.size()) : result;
}

BOOST_AUTO_TEST_CASE(what_the_row_has_no_data_for_goes_with_its_empty_wrappers) {
  BOOST_TEST(updated_row("a/b/c: c, f: {$present: f}", "<a><b><c>1</c></b></a><f/>", "c,f", ",false") == "");
  BOOST_TEST(updated_row("a/b/c: c", "<a x='1'><b><c>1</c></b></a>", "c", "") == "<a x='1'></a>");
  BOOST_TEST(updated_row("a/c: c", "<a>note<c>1</c></a>", "c", "") == "<a>note</a>");
}

BOOST_AUTO_TEST_CASE(an_update_that_would_lose_data_or_not_read_back_is_a_bad_row) {
  BOOST_TEST(contains(updated_row("v: v", "<v unit='kg'>1</v>", "v", ""), "holds data that the row does not"));
  BOOST_TEST(contains(updated_row("v: {$column: v, '@u': {$value: g}}", "<v u='kg'>1</v>", "v", ""), "holds data"));
  BOOST_TEST(updated_row("v: {$column: v, '@u': {$value: g}}", "<v u='g'>1</v>", "v", "") == "");
  BOOST_TEST(contains(updated_row("f: {$present: f}", "<f>why</f>", "f", "false"), "holds data that the row does not"));
  BOOST_TEST(contains(updated_row("v: v", "<v>a <b>b</b></v>", "v", "c"), "among other markup"));
  BOOST_TEST(contains(updated_row("v: v", "<v>a<!--b--></v>", "v", "c"), "among other markup"));
  BOOST_TEST(contains(updated_row("v: v", "<v>a</v><v>b</v>", "v", "c"), "more than once"));
  BOOST_TEST(contains(updated_row("v: {$column: v, $many: first}", "<v>a</v><v>b</v>", "v", ""), "more than once"));
  BOOST_TEST(contains(updated_row("'v[1]': v", "<v>a</v><v>b</v>", "v", ""), "take its number"));
  BOOST_TEST(contains(updated_row("'v[1]': v, 'v[@t=\"h\"]': h", "<v t='h'>a</v>", "v,h", "b,a"), "another key"));
}

BOOST_AUTO_TEST_CASE(an_update_does_not_change_the_value_that_a_predicate_tests) {
  BOOST_TEST(
      contains(updated_row("'p[@t=\"h\"]': {$column: v, '@t': t}", "<p t='h'>1</p>", "v,t", "1,w"), "predicate"));
  const std::string keys = "'p[t=\"h\"]': {v: v, t: t}";
  BOOST_TEST(contains(updated_row(keys, "<p><t>h</t><v>1</v></p>", "v,t", "1,w"), "predicate"));
  BOOST_TEST(updated_row(keys, "<p><t>h</t><v>1</v></p>", "v,t", "2,h") == "<p><t>h</t><v>2</v></p>");
}

BOOST_AUTO_TEST_CASE(new_attributes_of_one_element_share_a_declaration) {
  BOOST_TEST(updated("namespaces: {a: 'urn:a'}\ntree: {d/o: {$loop: o, $key: k, '@k': k, '@a:y': y, '@a:z': z}}",
                     "<d><o k='1'/></d>",
                     {{"o.csv", "k,y,z\n1,2,3\n"}}) == R"(<d><o k='1' xmlns:a="urn:a" a:y="2" a:z="3"/></d>)");
  BOOST_TEST(updated_row("v: {$column: v, $null: nil, '@xsi:type': t}", "<v>1</v>", "v,t", ",T") ==
             R"(<v xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="T" xsi:nil="true"></v>)");
}

BOOST_AUTO_TEST_CASE(a_column_on_nil_is_updated_along_with_the_value) {
  const std::string keys = "v: {$column: v, '@xsi:nil': n}";
  const std::string start = "<v xmlns:i='http://www.w3.org/2001/XMLSchema-instance'";
  BOOST_TEST(updated_row(keys, start + " i:nil='true'/>", "v,n", "a,false") == start + " i:nil=\"false\">a</v>");
  BOOST_TEST(updated_row(keys, start + " i:nil='true'/>", "v,n", "a,") == start + ">a</v>");
  BOOST_TEST(updated_row(keys, start + " i:nil='false'>a</v>", "v,n", "b,false") == start + " i:nil='false'>b</v>");
}

BOOST_AUTO_TEST_CASE(a_value_that_is_a_name_keeps_its_namespace_under_other_prefixes) {
  const std::string yaml =
      "namespaces: {a: 'urn:a'}\ntree: {d/o: {$loop: o, $key: k, '@k': k, q: {$column: q, $format: qname}}}";
  const TableFiles rows = {{"o.csv", "k,q\n1,a:T\n2,a:U\n"}};
  BOOST_TEST(updated(yaml, "<d xmlns:a='urn:b'><o k='1'><q/></o></d>", rows) ==
             R"(<d xmlns:a='urn:b'><o k='1'><q xmlns:ns1="urn:a">ns1:T</q></o>)"
             R"(<o k="2"><q xmlns:a="urn:a">a:U</q></o></d>)");
  BOOST_TEST(contains(updated(yaml, "<d xmlns:b='urn:a'><o k='1'><q>b:S</q></o></d>", rows), "<q>b:T</q>"));
}

BOOST_AUTO_TEST_CASE(the_match_that_flatten_reads_is_the_one_updated) {
  const std::string two = "<v a='1'>a</v><v a='2'>b</v>";
  BOOST_TEST(updated_row("v: {$column: v, $many: first}", two, "v", "c") == "<v a='1'>c</v><v a='2'>b</v>");
  BOOST_TEST(updated_row("v: {$column: v, $many: last}", two, "v", "c") == "<v a='1'>a</v><v a='2'>c</v>");
  BOOST_TEST(updated_row("v/@a: {$column: a, $many: first}", two, "a", "3") == "<v a=\"3\">a</v><v a='2'>b</v>");
}

BOOST_AUTO_TEST_CASE(a_numbered_element_goes_after_the_one_before_it) {
  BOOST_TEST(updated_row("'q[1]': a, 'q[2]': b, 'q[3]': c, z: z", "<z>0</z><q>1</q>", "a,b,c,z", "1,2,3,0") ==
             "<z>0</z><q>1</q><q>2</q><q>3</q>");
}

BOOST_AUTO_TEST_CASE(a_value_that_does_not_fit_its_type_can_be_corrected) {
  BOOST_TEST(updated_row("day: day date", "<day>soon</day>", "day", "2027-01-04") == "<day>2027-01-04</day>");
}

BOOST_AUTO_TEST_CASE(copies_are_renewed_at_any_depth) {
  BOOST_TEST(updated_row("c: c, again: {$ref: c}, p: {$loop: p, '@c': {$ref: c}, kids/p: {$like: p}}",
                         "<c>A</c><again>A</again><p c='A'><kids><p c='A'/></kids></p>", "c",
                         "B") == "<c>B</c><again>B</again><p c=\"B\"><kids><p c=\"B\"/></kids></p>");
}

BOOST_AUTO_TEST_CASE(a_column_with_a_default_stays_unless_the_row_mentions_it) {
  const std::string yaml = "tree: {d/o: {$loop: o, $key: k, '@k': k, s: {$column: s, $default: new}}}";
  BOOST_TEST(updated(yaml, "<d><o k='1'><s>paid</s></o><o k='2'><s>paid</s></o></d>",
                     {{"o.jsonl", "{\"k\":\"1\"}\n{\"k\":\"2\",\"s\":null}\n"}}) ==
             "<d><o k='1'><s>paid</s></o><o k='2'><s>new</s></o></d>");
}

BOOST_AUTO_TEST_CASE(a_row_is_found_in_any_element_that_has_its_groups_values) {
  for (const std::string kind : {"true", "consecutive"}) {
    const std::string yaml = "tree: {d/g: {$group: " + kind + ", '@g': g, o: {$loop: o, $key: k, '@k': k, '@v': v}}}";
    const std::string document = "<d><g g='a'/><g g='a'><o k='1'/></g><g g='b'><o k='2'/></g></d>";
    BOOST_TEST(updated(yaml, document, {{"o.csv", "g,k,v\na,1,x\nb,2,\nb,3,\n"}}) ==
               "<d><g g='a'/><g g='a'><o k='1' v=\"x\"/></g><g g='b'><o k='2'/><o k=\"3\"/></g></d>");
    BOOST_TEST(contains(updated(yaml, document, {{"o.csv", "g,k,v\nb,1,x\n"}}), "in another group"));
  }
}

BOOST_AUTO_TEST_CASE(a_group_inside_an_element_that_fails_its_predicate_takes_no_rows) {
  BOOST_TEST(updated("tree: {\"d/s[t='X']/g\": {$group: true, '@g': g, r: {$loop: r, $column: v}}}",
                     "<d><s><g g='a'/><t>Y</t></s><s><g g='a'/><t>X</t></s></d>", {{"r.csv", "g,v\na,1\n"}}) ==
             "<d><s><g g='a'/><t>Y</t></s><s><g g='a'><r>1</r></g><t>X</t></s></d>");
}

BOOST_AUTO_TEST_CASE(a_key_that_the_document_has_twice_takes_neither_updates_nor_children) {
  const std::string yaml = "tree: {d/o: {$loop: o, $key: k, '@k': k, '@v': v, r: {$loop: r, $column: n}}}";
  const std::string document = "<d><o k='1'/><o k='1'/></d>";
  BOOST_TEST(contains(updated(yaml, document, {{"o.csv", "k,v\n1,x\n"}}), "more than once"));
  BOOST_TEST(contains(updated(yaml, document, {{"r.csv", "k,n\n1,x\n"}}), "several rows of o"));
}

BOOST_AUTO_TEST_CASE(an_update_never_joins_two_rows_of_a_sequence) {
  const std::string yaml = "tree: {d: {$sequence s: {$key: k, a: a, k: k, z: z}}}";
  const std::string document = "<d><a>A</a><k>1</k><z>Z</z><a>B</a><k>2</k></d>";
  BOOST_TEST(updated(yaml, document, {{"s.csv", "a,k,z\nA,1,\n"}}) == "<d><a>A</a><k>1</k><a>B</a><k>2</k></d>");
  BOOST_TEST(contains(updated(yaml, document, {{"s.csv", "a,k,z\n,2,\n"}}), "read as one"));
}

BOOST_AUTO_TEST_CASE(no_white_space_is_added_or_removed_where_the_document_preserves_it) {
  const std::string yaml = "tree: {d/o: {$loop: o, $key: k, '@k': k, a: a, b: b}}\nxml: {indent: 2}";
  BOOST_TEST(updated(yaml, "<d>\n  <o k='1' xml:space='preserve'>\n    <a>1</a>\n  </o>\n</d>",
                     {{"o.csv", "k,a,b\n1,,2\n"}}) ==
             "<d>\n  <o k='1' xml:space='preserve'>\n    <b>2</b>\n  </o>\n</d>");
}

BOOST_AUTO_TEST_CASE(the_summary_counts_rows_added_changed_and_unchanged) {
  Building building("tree: {d/o: {$loop: o, $key: k, '@k': k, '@v': v}}");
  building.options.on_conflict = OnConflict::update;
  building.appended("<d><o k='1'/><o k='2'/><o k='3'/></d>", {{"o.csv", "k,v\n1,x\n2,\n3,\n4,\n"}});
  BOOST_TEST(building.summary.notes == std::vector<std::string>{"1 row added, 1 changed, 2 unchanged"});
}

BOOST_AUTO_TEST_SUITE_END()
