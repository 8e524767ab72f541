#include <boost/test/unit_test.hpp>

#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"

BOOST_AUTO_TEST_SUITE(left_behind)
using namespace xmlmap;
using test::contains;

std::string listed(const Summary& summary) {
  std::string text;
  for (const Summary::LeftBehind& left : summary.left_behind) {
    text += (text.empty() ? "" : "; ") + left.path + ' ' + std::to_string(left.count);
    if (!left.remark.empty()) text += " (" + left.remark + ')';
  }
  return text;
}

/// What `records` leave behind. Many copies of them, read in any way, must leave as many times that; and --strict
/// must refuse them exactly if there is anything.
std::string left_by(const std::string& yaml, const std::string& records, const std::string& start = "<d>") {
  const auto read = [&](int copies, const FlattenOptions& options, bool use_libxml2 = false) {
    std::string document = start;
    for (int copy = 0; copy < copies; ++copy) document += records;
    return test::flatten_documents(yaml, {document + "</d>"}, options, use_libxml2).summary;
  };
  std::string once = listed(read(1, {}));
  for (const std::size_t threads : {1, 3}) {
    FlattenOptions options;
    options.threads = threads;
    options.piece_bytes = threads == 1 ? 7 : 5 * records.size() / 2;
    Summary many = read(40, options);
    for (Summary::LeftBehind& left : many.left_behind) left.count = left.count % 40 == 0 ? left.count / 40 : 0;
    BOOST_TEST(listed(many) == once);
  }
  BOOST_TEST(listed(read(1, {}, /*use_libxml2=*/true)) == once);
  FlattenOptions strict = test::with_rejects();
  strict.strict = true;
  const Summary refused = read(1, strict);
  BOOST_TEST(listed(refused) == once);
  BOOST_TEST((refused.rejects == 0) == once.empty());
  return once;
}

BOOST_AUTO_TEST_CASE(outermost_elements_attributes_and_texts_are_named_the_most_frequent_first) {
  BOOST_TEST(left_by("tree: {d/r: {$loop: r, '@id': id, a: a, s/c: c}}",
                     "<r id='1' k='2'><a u='3'>x</a><x><y>1</y></x><x/><s>T &amp; U</s></r><r><s> <c>1</c> </s></r>") ==
             "d/r/x 2; d/r/@k 1; d/r/a/@u 1; d/r/s/text() 1");
  BOOST_TEST(left_by("tree: {d/r: {$loop: r, $line: n}}", "<r>a</r>stray<!-- -->text<r/>") ==
             "d/r/text() 1; d/text() 1");
}

BOOST_AUTO_TEST_CASE(what_a_column_takes_along_is_not_left_behind) {
  BOOST_TEST(
      left_by("tree: {d/r: {$loop: r, a: a, b: b xml, c: {$any: rest}, e: {}, n: {$ref: a}, $xpath: {f: count(f/g)}}}",
              "<r xmlns:i='http://www.w3.org/2001/XMLSchema-instance' i:nil='false'><a>x<i>y</i></a><b k='1'/>"
              "<c><z k='1'>2</z></c><e>1</e><n>2</n><f><g/></f></r>") == "");
}

BOOST_AUTO_TEST_CASE(the_first_place_is_that_of_the_first_document_that_has_it) {
  FlattenOptions options;
  options.threads = 2;
  const Summary summary =
      test::flatten_documents("tree: {d/r: {$loop: r, a: a}}",
                              {"<d><r/></d>", "<d>\n<r>\n<x/></r></d>", "<d><r><x/></r></d>"}, options)
          .summary;
  BOOST_TEST(listed(summary) == "d/r/x 2");
  BOOST_TEST(summary.left_behind.at(0).first.text() == "2.xml:3");
}

BOOST_AUTO_TEST_CASE(a_rejected_document_does_not_count) {
  const std::vector<std::string> documents = {"<d><x/></d>", "<d><x/><y/>", "no XML", "<d><x/></d>"};
  BOOST_TEST(
      listed(test::flatten_documents("tree: {d/r: {$loop: r, $line: n}}", documents, test::with_rejects()).summary) ==
      "d/x 2");
}

BOOST_AUTO_TEST_CASE(an_element_that_no_predicate_takes_is_left_behind) {
  BOOST_TEST(left_by("tree: {d/r: {$loop: r, \"t[@k='a']\": {n: a}, \"t[@k='b']\": {n: b, e: e}, 'q[1]': q}}",
                     "<r><t k='a'><n>1</n><e>2</e></t><t k='b'><e>3</e></t><t k='c'><n>4</n><z/></t><q/><q/></r>") ==
             "d/r/q 1 (no key's predicate holds); d/r/t 1 (no key's predicate holds); d/r/t/e 1");
}

BOOST_AUTO_TEST_CASE(predicates_that_come_after_the_data_decide_whether_it_is_left_behind) {
  const std::string mapping =
      "tree: {d/r: {$loop: r, \"b[k='open']\": {v: o, day: day, i: {$value: O}}, \"b[k='close']\": {v: c, i: {$value: "
      "C}}}}";
  BOOST_TEST(left_by(mapping,
                     "<r><b><v>1</v><day>2</day><i>O</i><k>open</k></b><b><v>1</v><i>C</i><k>close</k></b></r>") == "");
  BOOST_TEST(left_by(mapping, "<r><b><day>2</day><i>O</i><k>close</k></b></r><r><b><v>1</v><k>other</k></b></r>") ==
             "d/r/b 1 (no key's predicate holds); d/r/b/day 1; d/r/b/i 1 (not the constant \"O\")");
}

BOOST_AUTO_TEST_CASE(a_predicate_around_all_records_decides_for_all_of_them) {
  const std::string mapping = "tree: {\"d[k='1']/r\": {$loop: r, a: a}, \"d[k='2']/r\": {$loop: s, b: b}}";
  BOOST_TEST(left_by(mapping, "<r><a>1</a><b>2</b></r>", "<d><k>2</k>") == "d/r/a 1");
}

BOOST_AUTO_TEST_CASE(a_constant_that_differs_is_left_behind) {
  const std::string mapping = "tree: {d/r: {$loop: r, $line: n, '@v': {$value: '1'}, c: {$value: A & B}}}";
  BOOST_TEST(left_by(mapping, "<r v='1'><c> A &amp; B </c></r>") == "");
  BOOST_TEST(left_by(mapping, "<r v='2'><c>A</c></r>") ==
             "d/r/@v 1 (not the constant \"1\"); d/r/c 1 (not the constant \"A & B\")");
}

BOOST_AUTO_TEST_CASE(a_mapped_name_in_another_namespace_is_named_even_in_an_ignored_branch) {
  const std::string records = "<r><a>1</a></r><r><a xmlns='urn:2'>2</a></r>";
  for (const std::string ignore : {"", "$ignore: true, "}) {
    BOOST_TEST(left_by("namespaces: {default: 'urn:1'}\ntree: {d/r: {" + ignore + "$loop: r, a: a}}", records,
                       "<d xmlns='urn:1'>") == "d/r/a 1 (in the namespace urn:2)");
  }
  BOOST_TEST(left_by("namespaces: {default: ['urn:1', 'urn:2']}\ntree: {d/r: {$loop: r, a: a}}", records,
                     "<d xmlns='urn:1'>") == "");
}

BOOST_AUTO_TEST_CASE(ignore_covers_a_branch_but_for_the_keys_in_it) {
  const std::string records = "<h k='1'><x>1</x></h><r k='1'><a u='1'>1</a><x>2</x>t</r>";
  BOOST_TEST(left_by("tree: {d: {h: {$ignore: true}, r: {$loop: r, $ignore: true, a: a}}}", records) == "");
  BOOST_TEST(left_by("tree: {$ignore: true, d/r: {$loop: r, a: a}}", records) == "");
  BOOST_TEST(left_by("tree: {d: {'*': {$ignore: true}, r: {$loop: r, a: a}}}", records) == "d/r/a/@u 1");
  BOOST_TEST(left_by("tree: {d: {\"h[@k='2']\": {$ignore: true}, r: {$loop: r, $line: n, $ignore: true}}}", records) ==
             "d/h 1 (no key's predicate holds)");
}

BOOST_AUTO_TEST_CASE(on_the_way_to_a_name_at_any_depth_only_texts_and_attributes_are_left_behind) {
  const std::string records = "<w k='1'><t>x</t><e/><r><a>1</a><b/></r></w><h><i><j>2</j></i></h>";
  BOOST_TEST(left_by("tree: {//r: {$loop: r, a: a}, d/h: {$ignore: true}}", records) ==
             "d/w/@k 1; d/w/r/b 1; d/w/t/text() 1");
}

BOOST_AUTO_TEST_CASE(build_passes_over_what_is_ignored) {
  BOOST_TEST(
      test::built(
          "tree: {d/r: {$loop: r, t: {$ignore: true}, \"t[@k='a']\": a, '*': {$ignore: true}, x//y: {$ignore: true}}}",
          {{"r.csv", "a\n1\n"}}) == "<d><r><t k=\"a\">1</t></r></d>");
}

BOOST_AUTO_TEST_CASE(of_endless_names_the_same_thousand_are_listed_on_any_threads) {
  std::string document = "<d>";
  for (int name = 0; name < 25'000; ++name) document += "<r><n" + std::to_string(name * 7919 % 25'000) + "/><x/></r>";
  const auto read = [&](std::size_t threads) {
    FlattenOptions options;
    options.threads = threads;
    options.piece_bytes = 20'000 * threads;
    return test::flatten_documents("tree: {d/r: {$loop: r, $line: n}}", {document + "</d>"}, options).summary;
  };
  const Summary summary = read(1);
  BOOST_TEST(summary.left_behind.size() == 1'001);
  BOOST_TEST(listed(summary).starts_with("d/r/x 25000; d/r/n0 1;"));
  BOOST_TEST(summary.left_behind.back().count == 25'000 - 999);
  BOOST_TEST((listed(read(3)) == listed(summary)));
}

BOOST_AUTO_TEST_CASE(a_very_long_path_is_cut_at_its_start) {
  std::string deep;
  for (int depth = 0; depth < 500; ++depth) deep = "<nested>" + (deep.empty() ? "x" : deep) + "</nested>";
  const Summary summary = test::flatten_documents("tree: {//r: {$loop: r, $line: n}}", {deep}).summary;
  BOOST_TEST(summary.left_behind.at(0).path.starts_with("…/nested/nested/"));
  BOOST_TEST(summary.left_behind.at(0).path.ends_with("/nested/text()"));
}

BOOST_AUTO_TEST_CASE(paths_joined_by_a_bar_are_explained) {
  const auto notes = [](const std::string& key) {
    return test::flatten_documents("tree: {d/r: {$loop: r, " + key + "}}", {"<d><r><a><b>1</b></a></r></d>"})
        .summary.notes;
  };
  BOOST_TEST(contains(notes("a/b|a/c/b: v").at(0), "give each path a key of its own"));
  BOOST_TEST(contains(notes("a/c/b|a/b: v").at(0), "give each path a key of its own"));
  BOOST_TEST(contains(test::error_of([&] { notes("a/@b|a/c/@b: v"); }).hint(), "give each path a key of its own"));
  BOOST_TEST(notes("a/b: v, a/c/b: v").empty());
}

BOOST_AUTO_TEST_CASE(the_key_that_a_hint_gives_leaves_it_on_purpose) {
  std::string yaml = "tree:\n  d/r:\n    $loop: r\n    a/b: b\n    \"t[k='1']/v\": v\n";
  const std::string document = "<d><r k='1'>x<a u='1'><b/><c/>y</a><t><k>1</k><w/></t></r></d>";
  const Summary before = test::flatten_documents(yaml, {document}).summary;
  BOOST_TEST(before.left_behind.size() == 6);
  for (const Summary::LeftBehind& left : before.left_behind) {
    const std::size_t start = left.hint.find("add `") + 5;
    BOOST_TEST(left.hint.ends_with("beside `$loop: r`"));
    yaml += "    " + left.hint.substr(start, left.hint.find('`', start) - start) + '\n';
  }
  BOOST_TEST(listed(test::flatten_documents(yaml, {document}).summary) == "");
}

BOOST_AUTO_TEST_CASE(the_commands_name_it_and_the_hint_cures) {
  const test::Scratch scratch;
  scratch.write("in.xml", "<d>\n<r><a>1</a><b>2</b></r></d>");
  scratch.write("m.yaml", "tree:\n  d/r:\n    $loop: r\n    a: a\n");
  for (const std::string command : {"flatten in.xml -m m.yaml", "convert in.xml --from m.yaml --to m.yaml"}) {
    const std::string said = scratch.run("xmlmap " + command + " --report r.json").err;
    BOOST_TEST(contains(said, "d/r/b: 1 time, first at in.xml:2"));
    BOOST_TEST(contains(said, "--extend m.yaml"));
    BOOST_TEST(contains(scratch.read("r.json"), "\"path\": \"d/r/b\""));
  }
  BOOST_TEST(scratch.run("xmlmap infer in.xml --extend m.yaml && xmlmap flatten in.xml -m m.yaml --strict").out ==
             "a,b\n1,2\n");
}

BOOST_AUTO_TEST_SUITE_END()
