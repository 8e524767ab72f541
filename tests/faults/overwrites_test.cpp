#include <fmt/core.h>

#include "mapper/xmlmap.hpp"
#include "tests/faults/fault_loop.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

struct FilesToLose : FaultLoop {
  FilesToLose() {
    write("in.xml", "<d><o id='1'><r>salt</r></o></d>");
    write("lookup.yaml", read("m.yaml") + "\nlookups: {known: {file: tables/orders.csv}}");
    write("by_id.yaml", "tree: {o: {$loop: orders, '@id': id}}");
    write("schema.yaml", "schema: outer.xsd\ntree: {d: {$loop: d, $column: v}}");
    write("outer.xsd",
          R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><include schemaLocation="inner.xsd"/></schema>)");
    write("inner.xsd",
          R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d" type="string"/></schema>)");
    write("ids.csv", "id\nids\n");
    output_of(*this, R"(set -e; xmlmap flatten in.xml -m m.yaml -o tables/; xmlmap flatten in.xml -m m.yaml -o t.db
                        mkdir inbox links; cp in.xml inbox/a.xml; ln -s ../in.xml links/a.xml; ln -s inbox/a.xml link.csv)");
  }

  void check_refused(std::initializer_list<std::string> commands, std::string_view cause) const {
    const State before = state_of(*this);
    for (const std::string& command : commands) {
      const Outcome outcome = run("xmlmap " + command);
      BOOST_TEST((outcome.status == 2 && contains(outcome.err, cause)), command << ": " << outcome.err);
      BOOST_TEST(differences(before, state_of(*this)) == "", command);
    }
  }
};

BOOST_FIXTURE_TEST_SUITE(overwrites, FilesToLose)

BOOST_AUTO_TEST_CASE(a_run_does_not_write_over_what_it_reads) {
  check_refused(
      {"flatten in.xml -m m.yaml -o out/ --rejects ./in.xml", "flatten in.xml -m m.yaml -o out/ --report m.yaml",
       "flatten in.xml -m lookup.yaml -o tables/", "flatten in.xml -m schema.yaml -o out/ --rejects inner.xsd",
       "flatten inbox -m m.yaml -o out/ --rejects inbox/a.xml", "flatten inbox --table orders -m m.yaml -o link.csv",
       "flatten links -o out/ --rejects in.xml", "flatten - -o out/ --rejects in.xml < in.xml",
       "flatten in.xml -m m.yaml --table orders >> in.xml", "preview in.xml --rejects in.xml",
       "infer inbox --report inbox/a.xml", "build orders=ids.csv -m by_id.yaml -o ids.csv",
       "build orders=ids.csv -m by_id.yaml -o '{id}.csv'", "build - -m by_id.yaml -o ids.csv < ids.csv",
       "build tables -m m.yaml -o tables/lines.csv", "build tables -m m.yaml -o out.xml --rejects tables/orders.csv",
       "build tables -m m.yaml --append -o tables/orders.csv", "build t.db -m m.yaml -o out.xml --rejects t.db"},
      "the run reads this file");
}

BOOST_AUTO_TEST_CASE(two_outputs_do_not_go_to_one_file) {
  check_refused(
      {"flatten in.xml -m m.yaml -o out/ --rejects out/lines.csv", "flatten in.xml -o out/ --rejects out/mapping.yaml",
       "flatten in.xml -m m.yaml -o t.db --replace --rejects t.db",
       "flatten in.xml -m m.yaml --table orders --rejects ids.csv >> ids.csv",
       "build tables -m m.yaml --append -o in.xml --rejects in.xml",
       "build orders=ids.csv -m by_id.yaml -o '{id}.xml' --report ids.xml"},
      "two outputs would go to this file");
}

BOOST_AUTO_TEST_CASE(outputs_may_lie_beside_inputs_and_be_written_again) {
  for (const std::string command :
       {"flatten inbox -o inbox", "flatten in.xml -o .", "build tables -m m.yaml -o tables/out.xml",
        "flatten in.xml -m m.yaml --table orders --rejects - > log 2>&1"}) {
    output_of(*this, fmt::format("xmlmap {0} && xmlmap {0}", command));
  }
  BOOST_TEST(read("inbox/a.xml") == read("in.xml"));
}

BOOST_AUTO_TEST_CASE(the_library_refuses_the_same_for_a_target_and_for_documents_that_are_open) {
  const Mapping mapping = load_mapping(path("m.yaml"));
  const std::vector<std::string> inputs = {path("inbox")};
  FlattenOptions options;
  options.tables = {"orders"};
  const FlattenTarget target = target_at({path("link.csv")}, mapping, options);
  BOOST_TEST((error_of([&] { flatten(mapping, inputs, target, options); }).code() == ErrorCode::usage));
  BOOST_TEST(
      (error_of([&] { flatten(mapping, *open_documents(inputs), target, options); }).code() == ErrorCode::usage));
  BOOST_TEST(read("inbox/a.xml") == read("in.xml"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
