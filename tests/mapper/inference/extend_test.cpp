#include <boost/test/unit_test.hpp>

#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/schemas.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(extending_a_mapping, Scratch)

ExtendedMapping extended(const Scratch& scratch, const std::string& yaml, const std::string& sample) {
  const std::vector<std::string> samples = write_samples(scratch, {sample});
  ExtendedMapping result = extend_mapping(parse_mapping(yaml), *open_documents(samples));
  // Whatever the first run added, the second finds.
  BOOST_TEST(extend_mapping(parse_mapping(result.yaml), *open_documents(samples)).yaml == result.yaml);
  return result;
}

BOOST_AUTO_TEST_CASE(new_columns_come_last_in_their_table_and_all_else_stays) {
  const ExtendedMapping result = extended(*this, R"(# ours
tree:
  d/r:
    $loop: things
    box:
      w: width   # in mm
    a: b

# the dialect
text: {delimiter: ";"}
)",
                                          "<d><r k='1'><box><w>1</w><h>2</h></box><a u='m'>1</a><b>x</b></r></d>");
  BOOST_TEST(result.yaml == R"(# ours
tree:
  d/r:
    $loop: things
    box:
      w: width   # in mm
    a: b
    box/h: box_h integer  # 2
    a/@u: a_u  # m
    "@k": k integer  # 1
    b: b_2           # x

# the dialect
text: {delimiter: ";"}
)");
  BOOST_TEST(result.new_columns == 4U);
}

BOOST_AUTO_TEST_CASE(a_loop_in_braces_is_extended_by_whole_paths_with_the_files_line_ends) {
  BOOST_TEST(extended(*this, "tree:\r\n  d/r: {$loop: t, a: a}", "<d><r><t>x</t><t>y</t></r></d>").yaml ==
             "tree:\r\n  d/r: {$loop: t, a: a}\r\n  d/r/t:\r\n    $loop: r_t\r\n    $column: t  # x\r\n");
}

BOOST_AUTO_TEST_CASE(names_are_told_apart_as_the_mapping_tells_them_apart) {
  const std::string tree = "tree:\n  d:\n    $loop: d\n    v: v\n";
  const std::string sample = "<d xmlns:p='urn:p' xmlns:q='urn:p'><v/><p:w/><q:w/></d>";
  BOOST_TEST(tree_of(extended(*this, "namespaces: as-written\n" + tree, sample).yaml) ==
             "d{$loop: d, v: v, p:w: p_w, q:w: q_w}");
  BOOST_TEST(tree_of(extended(*this, "namespaces: ignore\n" + tree, "<d xmlns:p='urn:p'><w/><p:w/></d>").yaml) ==
             "d{$loop: d, v: v, w{$loop: w, $column: w}}");

  const auto versions = write_samples(*this, {"<d xmlns='urn:1'><w/></d>", "<x:d xmlns:x='urn:2'><x:w/></x:d>"});
  BOOST_TEST(extend_mapping(parse_mapping(tree), *open_documents(versions)).yaml == tree + "    w: w\n");
}

BOOST_AUTO_TEST_CASE(a_new_namespace_gets_a_prefix) {
  const std::string tree = "tree:\n  d:\n    $loop: d\n";
  const std::string sample = "<d xmlns:p='urn:p'><p:a/></d>";
  BOOST_TEST(extended(*this, tree, sample).yaml == tree + "    p:a: a\nnamespaces:\n  p: urn:p\n");
  BOOST_TEST(extended(*this, "namespaces: {q: u}\n" + tree, sample).yaml ==
             "namespaces: {p: urn:p, q: u}\n" + tree + "    p:a: a\n");
  BOOST_TEST(extended(*this, "namespaces:\n p: u\n" + tree, sample).yaml ==
             "namespaces:\n p: u\n p2: urn:p\n" + tree + "    p2:a: a\n");
}

BOOST_AUTO_TEST_CASE(what_other_keys_cover_is_not_added) {
  const std::string covering =
      "tree:\n  d:\n    $loop: d\n    x: x xml\n    t[@k='a']: t\n    b: {$any: rest}\n    //deep: deep\n";
  BOOST_TEST(extended(*this, covering, "<d><x p=''><y/></x><t k='a'/><b><z/></b><way><deep/></way></d>").yaml ==
             covering);
}

BOOST_AUTO_TEST_CASE(what_inner_rounds_of_a_recursion_bring_goes_to_its_loop) {
  const std::string yaml = "tree:\n  d/p:\n    $loop: p\n    p: {$like: p}\n";
  BOOST_TEST(extended(*this, yaml, "<d><p><p><p n='x'/></p></p></d>").yaml == yaml + "    \"@n\": n  # x\n");
}

BOOST_AUTO_TEST_CASE(with_a_schema_its_prefixes_stay_out_of_the_text) {
  const std::string schema = write(
      "s.xsd", xsd(element("d", sequence(text_element("a") + text_element("b", repeated))), "targetNamespace='u'"));
  const std::string yaml = "schema: " + schema + "\ntree:\n  d: {$loop: d, a: a}\n";
  BOOST_TEST(extended(*this, yaml, "<p:d xmlns:p='u'><a/><b/></p:d>").yaml ==
             yaml + "  d/b:\n    $loop: b\n    $column: b\n");
}

BOOST_AUTO_TEST_CASE(an_element_that_now_repeats_gets_a_loop_however_it_is_written) {
  const std::string yaml =
      "tree:\n  d:\n    $loop: d\n    a: a integer  # ours\n    b: {x: x, y: y}\n    c:\n      z: z\n    e/f: f\n";
  const ExtendedMapping result = extended(*this, yaml, "<d><a>1</a><a>2</a><b><y/><y/></b><b/><c/><c/><e/><e/></d>");
  BOOST_TEST(result.yaml == R"(tree:
  d:
    $loop: d
    a: {$loop: a, $column: a integer}  # ours
    b: {$loop: b, x: x, y: {$loop: y, $column: y}}
    c:
      $loop: c
      z: z
    e/f: f
    e: {$loop: e}
)");
  BOOST_TEST(result.notes.at(0) == "a repeats in the samples, so its columns have moved to the new table a");
}

BOOST_AUTO_TEST_CASE(a_repeating_element_that_only_leads_to_rows_or_joined_values_needs_no_loop) {
  const std::string yaml = "tree:\n  d/o/r:\n    $loop: r\n    t/v: {$column: v, $many: join}\n";
  BOOST_TEST(extended(*this, yaml, "<d><o><r><t><v/></t><t><v/></t></r></o><o/></d>").yaml == yaml);
}

BOOST_AUTO_TEST_CASE(what_would_break_the_mapping_is_left_and_noted) {
  const std::string yaml = "tree:\n  d:\n    $loop: d\n    $key: a\n    a: a\n    n: n integer\n";
  const ExtendedMapping result = extended(*this, yaml, "<d><a/><a/><n>many</n></d>");
  BOOST_TEST(result.yaml == yaml);
  BOOST_TEST_REQUIRE(result.notes.size() == 2U);
  BOOST_TEST(contains(result.notes[0], "a repeats in the samples and needs $loop or $many"));
  BOOST_TEST(contains(result.notes[1], "no integer"));
}

BOOST_AUTO_TEST_CASE(a_tree_in_braces_is_refused) {
  BOOST_TEST(contains(error_of([&] { extended(*this, "tree: {d: {$loop: d}}", "<d><a/></d>"); }).hint(), "braces"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
