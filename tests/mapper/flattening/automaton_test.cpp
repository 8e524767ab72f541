#include <boost/test/unit_test.hpp>

#include "tests/support/flattened.hpp"
#include "tests/support/scratch.hpp"

BOOST_AUTO_TEST_SUITE(flatten_matching)
using namespace xmlmap;
using test::contains;
using test::tables_of;

Error failure_of(const std::string& yaml, const std::string& document, const FlattenOptions& options = {}) {
  return test::error_of([&] { test::flatten_documents(yaml, {document}, options); });
}

BOOST_AUTO_TEST_CASE(children_carry_keys_that_come_after_them) {
  BOOST_TEST(tables_of("tree: {d: {o: {$loop: o, $key: id, r: {$loop: r, $column: v}, id: id}, end: end}}",
                       "<d><o><r>a</r><r>b</r><id>7</id></o><o><r>c</r></o><end>z</end></d>") ==
             "end,id\nz,7\nz,\n\nid,v\n7,a\n7,b\n,c\n");
}

BOOST_AUTO_TEST_CASE(generated_keys_run_on_across_documents) {
  const auto result =
      test::flatten_documents("tree: {d/o: {$loop: o, $file: file, $line: line, r: {$loop: r, $column: v}}}",
                              {"<d><o/>\n<o><r>a</r></o></d>", "<d><o><r>b</r></o></d>"});
  BOOST_TEST(result.tables == "o_row,file,line\n1,1.xml,1\n2,1.xml,2\n3,2.xml,1\n\no_row,v\n2,a\n3,b\n");
  BOOST_TEST(result.summary.documents == 2);
}

BOOST_AUTO_TEST_CASE(absent_empty_nil_and_default_stay_apart) {
  BOOST_TEST(tables_of("tree: {d/r: {$loop: r, v: {$column: v, $present: has}, w: {$column: w integer, $default: 0}}}",
                       "<d xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><r/><r><v/><w/></r><r><v "
                       "i:nil='true'/><w>+1</w></r></d>") == "v,has,w\n,false,0\n\"\",true,0\n,true,1\n");
}

BOOST_AUTO_TEST_CASE(a_column_takes_all_text_and_a_text_step_only_its_own) {
  BOOST_TEST(tables_of("tree: {d: {a: {$loop: a, $column: v}, b: {$loop: b, text(): v, '@k': k}}}",
                       "<d><a>H<s>2</s><![CDATA[O]]></a><b k='1'>H<s>2</s>O</b><b k='2'> <s>2</s> </b></d>") ==
             "v\nH2O\n\nv,k\nHO,1\n,2\n");
}

BOOST_AUTO_TEST_CASE(a_second_match_needs_a_rule) {
  const std::string document = "<d><r><t>1</t>\n<t>2</t><t>3</t></r></d>";
  const auto mapping = [](const std::string& rule) { return "tree: {d/r: {$loop: r, t: {$column: t" + rule + "}}}"; };
  BOOST_TEST(tables_of(mapping(", $many: first"), document) == "t\n1\n");
  BOOST_TEST(tables_of(mapping(", $many: last"), document) == "t\n3\n");
  BOOST_TEST(tables_of(mapping(", $many: join, $separator: +"), document) == "t\n1+2+3\n");
  const Error error = failure_of(mapping(""), document);
  BOOST_TEST(error.place().text() == "1.xml:2");
  BOOST_TEST(contains(error.hint(), "$many"));
}

BOOST_AUTO_TEST_CASE(a_predicate_may_be_decided_after_the_values_that_it_picks) {
  BOOST_TEST(tables_of("tree:\n  d/r:\n    $loop: r\n    b[t/c='CL']/n: closing integer\n    b[2]/n: second\n    "
                       "b[@x='1']/n: marked",
                       "<d><r><b x='1'><n>none</n><t><c>OP</c></t></b><b><n>20</n><t><c>CL</c></t></b></r></d>") ==
             "closing,second,marked\n20,20,none\n");
}

BOOST_AUTO_TEST_CASE(a_loop_that_fails_its_predicate_uses_no_number) {
  BOOST_TEST(tables_of("tree:\n  d/o[t='y']: {$loop: o, r: {$loop: r, $column: v}}",
                       "<d><o><r>a</r><t>n</t></o><o><r>b</r><t>y</t></o></d>") == "o_row\n1\n\no_row,v\n1,b\n");
}

BOOST_AUTO_TEST_CASE(descendants_come_in_start_order_and_once_each) {
  BOOST_TEST(tables_of("tree: {//a//r: {$loop: r, '@k': k}}",
                       "<d><a><a><r k='1'><r k='2'/></r></a></a><r k='3'/></d>") == "k\n1\n2\n");
}

BOOST_AUTO_TEST_CASE(recursion_links_each_row_to_the_one_around_it) {
  BOOST_TEST(tables_of("tree: {d/p: {$loop: p, '@n': n, kids/p: {$like: p}}}",
                       "<d><p n='a'><kids><p n='b'><kids><p n='c'/></kids></p><p n='d'/></kids></p></d>") ==
             "p_row,parent_p_row,n\n1,,a\n2,1,b\n3,2,c\n4,1,d\n");
}

BOOST_AUTO_TEST_CASE(a_sequence_starts_a_row_when_its_order_starts_again) {
  BOOST_TEST(tables_of("tree: {d: {$sequence s: {a: a, b: b, $choice c: {x: x, y: y}}}}",
                       "<d><a>1</a><y>2</y><x>3</x><b>4</b><b>5</b><x>6</x></d>") ==
             "s_row,a,b\n1,1,\n2,,4\n3,,5\n\ns_row,x,y\n1,,2\n1,3,\n3,6,\n");
}

BOOST_AUTO_TEST_CASE(an_element_that_its_predicate_refuses_starts_no_row_of_a_sequence) {
  BOOST_TEST(tables_of(R"(tree: {d: {$sequence s: {"a[b='1']/@k": k}}})",
                       "<d><a k='x'><b>1</b></a><a k='y'><b>2</b></a><a k='z'><b>1</b></a></d>") == "k\nx\nz\n");
}

BOOST_AUTO_TEST_CASE(a_predicate_that_refuses_all_is_no_mistake_about_namespaces) {
  BOOST_TEST(tables_of(R"(tree: {"d/r[@k='9']": {$loop: r, '@k': k}})", "<d><r k='1'/><r xmlns='u'/></d>") == "k\n");
}

BOOST_AUTO_TEST_CASE(an_entity_may_hold_references_and_other_entities) {
  const std::string doctype = "<!DOCTYPE d [<!ENTITY a 'x &amp;\ty'><!ENTITY b '&a;&#38;#60;'>]>";
  BOOST_TEST(tables_of("tree: {d: {$loop: d, '@k': k, $column: v}}", doctype + "<d k='&b;'>&b;</d>") ==
             "k,v\nx & y<,x &\ty<\n");
}

BOOST_AUTO_TEST_CASE(keep_parent_keeps_childless_groups_and_parents_without_groups) {
  BOOST_TEST(
      tables_of("tree: {d/o: {$loop: o, g: {$group: true, '@k': k, r: {$loop: r, $keep-parent: true, $column: v}}}}",
                "<d><o><g k='a'><r>1</r></g><g k='b'/></o><o/></d>") == "o_row\n1\n2\n\no_row,k,v\n1,a,1\n1,b,\n2,,\n");
}

BOOST_AUTO_TEST_CASE(captured_markup_declares_what_it_needs) {
  BOOST_TEST(
      tables_of(
          "tree:\n  d/r: {$loop: r, a: a xml, p: p inner-xml, \"c[x='1']/x\": x, $any: rest}",
          "<d xmlns:q='u'><r><a q:x='&lt;'/><p>H<!--c--><s>2</s></p><q:z/><c><x>1</x></c><c><x>2</x></c></r></d>") ==
      "a,p,x,rest\n\"<a xmlns:q=\"\"u\"\" q:x=\"\"&lt;\"\"/>\",H<!--c--><s>2</s>,1,\"<q:z "
      "xmlns:q=\"\"u\"\"/><c><x>2</x></c>\"\n");
}

BOOST_AUTO_TEST_CASE(a_plain_name_matches_the_roots_namespace_and_no_other) {
  const std::string document = "<d xmlns='u' xmlns:o='v'><r><o:n>other</o:n><n>mine</n></r><o:s/></d>";
  BOOST_TEST(tables_of("tree: {d/r: {$loop: r, n: n}}", document) == "n\nmine\n");
  BOOST_TEST(tables_of("namespaces: {x: v}\ntree: {d/r: {$loop: r, 'x:n': n}}", document) == "n\nother\n");
  BOOST_TEST(contains(failure_of("tree: {d/s: {$loop: s, $column: v}}", document).hint(), "namespaces: {x: \"v\"}"));
  BOOST_TEST(contains(failure_of("namespaces: {default: w}\ntree: {d/r: {$loop: r, n: n}}", document).hint(),
                      "default: \"u\""));
}

BOOST_AUTO_TEST_CASE(what_never_matched_is_noted_with_the_nearest_name) {
  const auto result =
      test::flatten_documents("tree:\n  d/r:\n    $loop: r\n    quantty: q", {"<d><r><quantity/></r></d>"});
  BOOST_TEST(result.summary.notes ==
             std::vector<std::string>{"mapping.yaml:4:5: quantty never matched; the document has quantity"});
}

BOOST_AUTO_TEST_CASE(strict_finds_unmapped_elements_and_attributes) {
  FlattenOptions strict;
  strict.strict = true;
  const std::string mapping = "tree:\n  //r: {$loop: r, a: a, \"t[@k='1']\": t}";
  BOOST_TEST(tables_of(mapping, "<d><w><r><a>x<i>y</i></a><t k='1'>z</t></r></w></d>", strict) == "a,t\nxy,z\n");
  BOOST_TEST(contains(failure_of(mapping, "<d><r><b/></r></d>", strict).cause(), "<b> is not in the mapping"));
  BOOST_TEST(contains(failure_of(mapping, "<d><r><a u='1'/></r></d>", strict).cause(), "the attribute u of <a>"));
}

BOOST_AUTO_TEST_CASE(validation_rejects_the_row_with_the_invalid_value) {
  const test::Scratch scratch;
  const std::string schema =
      scratch.write("s.xsd", R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d"><complexType>
      <sequence><element name="r" type="byte" maxOccurs="9"/></sequence></complexType></element></schema>)");
  FlattenOptions options = test::with_rejects();
  options.validate = true;
  const auto result =
      test::flatten_documents("schema: " + schema + "\ntree: {d/r: {$loop: r, $column: v}}",
                              {"<d><r>1</r>\n<r>300</r></d>", "<d><x/></d>", "<d><r>2</r></d>"}, options);
  BOOST_TEST(result.tables == "v\n1\n2\n");
  BOOST_TEST(result.rejects.starts_with("1.xml,2,r,"));
  BOOST_TEST(result.summary.rejects == 2);
}

BOOST_AUTO_TEST_CASE(a_text_or_cdata_section_of_20_megabytes_arrives_whole) {
  std::string text;
  while (text.size() < 20'000'000) text += std::to_string(text.size()) + std::string(2000, 'x');
  for (const std::string& content : {text, "<![CDATA[" + text + "]]>"}) {
    BOOST_TEST(
        (test::flatten_documents("tree: {d/r: {$loop: r, $column: v}}", {"<d><r>" + content + "</r></d>"}).tables ==
         "v\n" + text + '\n'));
  }
}

BOOST_AUTO_TEST_CASE(limits_count_across_pieces_and_threads) {
  FlattenOptions options;
  options.threads = 2;
  options.piece_bytes = 400;
  std::string records;
  for (int record = 0; record < 1200; ++record) records += "<r>&e;</r>";
  const std::string document = "<!DOCTYPE d [<!ENTITY e '" + std::string(10'000, 'x') + "'>]><d>" + records + "</d>";
  BOOST_TEST(
      contains(failure_of("tree: {d/r: {$loop: r, '@k': k}}", document, options).hint(), "--max-entity-expansion"));
  options.limits.value_bytes = 50'000;
  BOOST_TEST(contains(failure_of("tree: {d: {$loop: d, $column: all}}", document, options).hint(), "--max-value"));
  const std::string held = "<d><![CDATA[" + records + records + records + records + records + "]]></d>";
  BOOST_TEST(contains(failure_of("tree: {d: {$loop: d, $xpath: {n: count(*)}}}", held, options).hint(), "--max-value"));
}

BOOST_AUTO_TEST_CASE(a_joined_value_that_holds_the_separator_is_a_bad_row) {
  const std::string document = "<d><r><t>a|b, c</t></r></d>";
  const auto mapping = [](const std::string& more) {
    return "tree: {d/r: {$loop: r, t: {$column: t, $many: join" + more + "}}}";
  };
  BOOST_TEST(
      contains(test::flatten_documents(mapping(""), {document}, test::with_rejects()).rejects, "holds the separator"));
  BOOST_TEST(tables_of(mapping(", $separator: ', '"), document) == "t\n\"a|b, c\"\n");
}

BOOST_AUTO_TEST_CASE(an_attribute_that_is_mapped_as_an_element_is_pointed_out) {
  const Summary summary = test::flatten_documents("tree: {d/r: {$loop: r, id: id}}", {"<d><r id='1'/></d>"}).summary;
  BOOST_TEST(summary.notes.at(0) == "mapping.yaml:1:24: id never matched; the document has @id");
}

BOOST_AUTO_TEST_CASE(a_node_that_two_descendant_steps_find_twice_is_one_match) {
  const std::string document = "<d><s><t/><p>A</p><s><p>B</p><t/><s><p>C</p></s></s></s><s><p>D</p></s></d>";
  BOOST_TEST(tables_of("tree: {'d//s[t]//p': {$loop: p, $column: v}}", document) == "v\nA\nB\nC\n");
  BOOST_TEST(tables_of("tree: {d: {$loop: d, '//s[t]//p': {$column: v, $many: join}}}", document) == "v\nA|B|C\n");
}

BOOST_AUTO_TEST_CASE(nested_matches_count_in_the_order_of_their_start_tags) {
  const std::string document = "<d><n>A<k/><n>B<n>C<k/></n></n></n><n>D<k/></n></d>";
  BOOST_TEST(tables_of("tree: {d: {$loop: d, //n: {$column: v, $many: join}}}", document) == "v\nABC|BC|C|D\n");
  BOOST_TEST(tables_of("tree: {d: {$loop: d, '//n[k]': {$column: v, $many: join}}}", document) == "v\nABC|C|D\n");
  BOOST_TEST(tables_of("tree: {d: {$loop: d, //n: {$column: v, $many: first}}}", document) == "v\nABC\n");
}

BOOST_AUTO_TEST_SUITE_END()
