#include <boost/test/unit_test.hpp>

#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(inferred_versions, Scratch)

BOOST_AUTO_TEST_CASE(versions_share_their_tables_and_list_each_namespace_that_changes) {
  BOOST_TEST(inferred(*this,
                      {"<d xmlns='urn:d1' xmlns:p='urn:p1'><p:a>x</p:a></d>",
                       "<d xmlns='urn:d2' xmlns:p='urn:p1'><p:a>x</p:a><b>x</b></d>",
                       "<d xmlns='urn:d3' xmlns:p='urn:p3'><p:a>x</p:a></d>"},
                      {.quotes_samples = false}) == R"(namespaces:
  default: [urn:d1, urn:d2, urn:d3]
  p: [urn:p1, urn:p1, urn:p3]
tree:
  d:
    $loop: d
    $file: file
    $namespace: namespace
    p:a: a
    b: b
)");
}

BOOST_AUTO_TEST_CASE(a_version_may_have_no_namespace) {
  write("a.xml", "<d><a n='1'>x</a></d>");
  write("b.xml", "<d xmlns='urn:d'><a n='2'>y</a></d>");
  const Outcome outcome = run("xmlmap flatten a.xml b.xml -o t/ && xmlmap build t/ -o back/");
  BOOST_TEST(read("t/d.csv") == "file,namespace,a,a_n\na.xml,\"\",x,1\nb.xml,urn:d,y,2\n",
             outcome.err << read("t/d.csv"));
  BOOST_TEST(contains(read("back/a.xml"), "<d>"));
  BOOST_TEST(contains(read("back/b.xml"), "<d xmlns=\"urn:d\">"));
}

BOOST_AUTO_TEST_CASE(namesakes_stay_apart_if_they_are_other_formats_or_hold_each_other) {
  const auto roots = [&](const std::vector<std::string>& documents) {
    return parse_mapping(inferred(*this, documents)).tree.children.size();
  };
  const std::string first = "<Document xmlns='urn:a'><Stmt>x</Stmt></Document>";
  BOOST_TEST(roots({first, "<Document xmlns='urn:b'><Stmt>x</Stmt></Document>"}) == 1U);
  BOOST_TEST(roots({first, "<Document xmlns='urn:b'><Payment>x</Payment></Document>"}) == 2U);
  BOOST_TEST(roots({first, "<Document xmlns='urn:b'><Stmt><Old xmlns='urn:a'/></Stmt></Document>"}) == 2U);
  BOOST_TEST(roots({first, "<Document xmlns='urn:b'><Stmt>x</Stmt></Document>", "<Other xmlns='urn:b'/>"}) == 3U);
}

BOOST_AUTO_TEST_CASE(extending_lists_a_new_version_however_the_namespaces_are_written) {
  const std::vector<std::string> samples = write_samples(*this, {"<d xmlns='urn:new'><r><a>x</a><b>y</b></r></d>"});
  for (const std::string namespaces :
       {"{default: 'urn:old'}", "\n  default: urn:old  # ours", "\n  default: [urn:old, \"urn:mid\"]",
        "\n  default:\n    - urn:old\n    - urn:mid"}) {
    const Mapping old = parse_mapping("namespaces: " + namespaces + "\ntree:\n  d/r:\n    $loop: r\n    a: a\n");
    const Mapping extended = parse_mapping(extend_mapping(old, *open_documents(samples)).yaml);
    BOOST_TEST(tree_of(extended.yaml) == "d/r{$loop: r, a: a, b: b}, d{$namespace: namespace}");
    BOOST_TEST(extended.namespaces.first_listed("urn:new") == "urn:old", extended.yaml);
    BOOST_TEST(extend_mapping(extended, *open_documents(samples)).yaml == extended.yaml);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
