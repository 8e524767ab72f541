#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/support/scratch.hpp"

using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(append_safety)

struct WithDocument : Scratch {
  WithDocument() {
    write("m.yaml", R"(tree: {d/g: {$group: true, "@k": k, r: {$loop: r, $column: v}}})");
    write("more.csv", "k,v\n1,new\n");
    run("(echo k,v; seq 150000 | sed 's/.*/&,old/') | xmlmap build - -m m.yaml -o before.xml && mkdir d && cp "
        "before.xml d/doc.xml");
  }
  const std::string append = "xmlmap build more.csv -m m.yaml --append -o d/doc.xml -q";
};

BOOST_FIXTURE_TEST_CASE(a_killed_append_leaves_the_old_or_the_new_document_and_the_next_clears_up, WithDocument) {
  run(append + " && mv d/doc.xml after.xml");
  // Each round kills a little later, from the moment that the append has the lock.
  const Outcome rounds = run(R"(
for delay in 0 0.004 0.008 0.016 0.032; do
  cp before.xml d/doc.xml; rm -f d/.doc.xml.lock
  )" + append + R"( & pid=$!
  until [ -e d/.doc.xml.lock ] || ! kill -0 $pid; do :; done
  [ $delay = 0 ] || sleep $delay
  kill -9 $pid; wait $pid; echo $?
  cmp -s d/doc.xml before.xml || cmp -s d/doc.xml after.xml || exit 1
done)");
  BOOST_TEST(rounds.status == 0);
  BOOST_TEST(contains(rounds.out, "137"));
  BOOST_TEST(run("touch d/.doc.xml.lock && " + append + " && ls -A d").out == "doc.xml\n");
}

BOOST_FIXTURE_TEST_CASE(running_out_of_room_leaves_the_old_document_and_nothing_else, WithDocument) {
  const Outcome outcome = run("ulimit -f 1000; " + append);
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST(contains(outcome.err, "doc.xml: cannot write"));
  BOOST_TEST(run("cmp d/doc.xml before.xml && ls -A d").out == "doc.xml\n");
}

BOOST_AUTO_TEST_CASE(appenders_take_turns_even_when_the_file_is_new_and_named_through_a_link) {
  const Scratch scratch;
  scratch.write("m.yaml", R"(tree: {d: {"@n": {$count: r}, r: {$loop: r, $column: v}}})");
  const Scratch::Outcome outcome = scratch.run(R"(
ln -s doc0.xml doc1.xml
for i in $(seq 12); do printf 'v\n%s\n' $i | xmlmap build - -m m.yaml --append -q -o doc$((i % 2)).xml & done; wait
xmlmap flatten doc0.xml -m m.yaml -q | tail -n +2 | sort -n | cmp - <(seq 12) && grep -c 'n="12"' doc0.xml && test -L doc1.xml)");
  BOOST_TEST(outcome.status == 0);
}

BOOST_AUTO_TEST_CASE(permissions_and_compression_stay) {
  const Scratch scratch;
  scratch.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  BOOST_TEST(scratch
                 .run("printf '<d><r>1</r></d>' | gzip > d.xml.gz && chmod 640 d.xml.gz &&"
                      "printf 'v\\n2\\n' | xmlmap build - -m m.yaml --append -o d.xml.gz && stat -c %a d.xml.gz && "
                      "gzip -dc d.xml.gz")
                 .out == "640\n<d><r>1</r><r>2</r></d>");
}

BOOST_AUTO_TEST_CASE(packing_goes_by_the_content_and_archives_are_refused) {
  const Scratch scratch;
  scratch.write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  scratch.write("d.xml", "<d><r>1</r></d>");
  scratch.write("r.csv", "v\n2\n");
  const std::string append = "xmlmap build r.csv -m m.yaml --append -o ";
  for (const std::string packer : {"gzip", "bzip2", "xz", "zstd"}) {
    BOOST_TEST(scratch.run(fmt::format("{0} -c d.xml > d.bin && {1}d.bin && {0} -dc < d.bin", packer, append)).out ==
               "<d><r>1</r><r>2</r></d>");
  }
  BOOST_TEST(scratch.run("cp d.xml plain.gz && " + append + "plain.gz && cat plain.gz").out ==
             "<d><r>1</r><r>2</r></d>");
  BOOST_TEST(contains(scratch.run("zip -q d.zip d.xml && " + append + "d.zip").err, "inside an archive"));
  BOOST_TEST(contains(scratch.run("tar czf d.pack d.xml && " + append + "d.pack").err, "inside an archive"));
}

BOOST_AUTO_TEST_SUITE_END()
