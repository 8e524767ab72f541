#include <boost/test/unit_test.hpp>
#include <fmt/core.h>
#include <re2/re2.h>
#include <unistd.h>

#include <cstdlib>

#include "io/files/input.hpp"
#include "io/files/output.hpp"
#include "tests/io/s3/mock_store.hpp"
#include "tests/support/locations.hpp"

namespace xmlmap::test {
namespace {

std::string set_by_with_servers(const char* name) {
  const char* const value = std::getenv(name);
  return value == nullptr ? "" : value;
}

boost::test_tools::assertion_result has_real_store(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result = !set_by_with_servers("XMLMAP_TEST_S3").empty();
  result.message() << "there is no object store: run the tests under scripts/with-servers --store";
  return result;
}

/// A bucket of its own in the store of scripts/with-servers. curl is the independent client.
struct WithRealStore : Scratch {
  WithRealStore() {
    static int buckets = 0;
    bucket = fmt::format("test-{}-{}", ::getpid(), ++buckets);
    succeed("s3curl '' -X PUT -d ''");
  }

  /// `s3curl KEY OPTION…` calls the bucket, and $B is its address.
  std::string succeed(const std::string& commands) const {
    const Outcome outcome = run(fmt::format(R"(set -e; B=s3://{0}
s3curl() {{ curl -q -sS --fail --aws-sigv4 aws:amz:us-east-1:s3 --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
  -H 'x-amz-content-sha256: UNSIGNED-PAYLOAD' "${{@:2}}" "$AWS_ENDPOINT_URL/{0}/$1"; }}
{1})",
                                            bucket, commands));
    BOOST_TEST_REQUIRE(outcome.status == 0, commands << '\n' << outcome.out << outcome.err);
    return outcome.out;
  }

  StoreSettings settings{set_by_with_servers("XMLMAP_TEST_S3"), set_by_with_servers("XMLMAP_TEST_S3_SECRET")};
  std::string bucket;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(real_store, *boost::unit_test::precondition(has_real_store))

BOOST_FIXTURE_TEST_CASE(each_command_gives_in_a_bucket_what_it_gives_in_a_folder, WithRealStore) {
  write("here/m.yaml",
        "lookups: {names: {file: ./in/../names.csv}}\n"
        "tree: {d: {'@day': day, o: {$loop: orders, $key: id, '@id': id integer, r: {$loop: lines, $column: item}}}}\n"
        "tables: {lines: {flatten: {join: [{lookup: names, by: {item: item}}], compute: {name: names.name}}}}");
  write("here/names.csv", "item,name\nsalt,Salz\nrye,Roggen\ntea,Tee\n");
  write("here/in/a.xml", "<d day='mon'><o id='1'><r>salt</r><r>rye</r></o><o id='2'/></d>");
  write("here/in/b.xml", "<d day='tue'><o id='3'><r>tea</r></o></d>");
  write("here/bad.csv", "day,id\nmon,7\nmon,seven\n");
  write("d.xsd", "<schema xmlns='http://www.w3.org/2001/XMLSchema'><element name='d'/></schema>");
  succeed(R"(cd here; gzip in/b.xml; zip -qr in.zip in; tar czf in.tgz in
for file in $(find * -type f); do s3curl $file -T $file; done)");
  const std::string jobs = R"(
xmlmap flatten $P/in -m $P/m.yaml -o $P/csv/
xmlmap flatten $P/in.zip -o $P/inferred/ --format jsonl.gz
xmlmap flatten $P/in.tgz -m $P/m.yaml -o $P/nested.jsonl --nested
xmlmap flatten $P/in/ -m $P/m.yaml -o $P/book.xlsx
for tables in csv nested.jsonl book.xlsx; do xmlmap build $P/$tables -m $P/m.yaml -o "$P/from-$tables/{day}.xml"; done
xmlmap build $P/inferred/ -o $P/again/
for rows in 1 9; do xmlmap build $P/csv/ -m $P/m.yaml --split $rows -o "$P/parts/{day}-{n}.xml"; done
xmlmap convert $P/in/a.xml --from $P/m.yaml --to $P/m.yaml -o $P/all.xml
xmlmap build orders=$P/bad.csv -m $P/m.yaml --append -o $P/all.xml --rejects $P/rejects --rejected-rows $P/redo/ || test $? = 3
xmlmap infer $P/in/b.xml.gz -o $P/new.yaml
xmlmap infer $P/in/ --extend $P/new.yaml
xmlmap validate $P/from-csv/ --schema d.xsd
)";
  succeed("P=here" + jobs + "P=$B" + jobs);
  const std::string keys = succeed("s3curl '?list-type=2' | grep -oP '(?<=<Key>)[^<]*' | sort | tee keys");
  BOOST_TEST(keys == succeed("cd here; find * -type f | sort"));
  BOOST_TEST(succeed("for key in $(grep -v 'xlsx$\\|gz$' keys); do s3curl $key | sed s,$B,here, | diff -a - here/$key "
                     "|| test $key = in.zip; done") == "");
  BOOST_TEST(succeed("s3curl csv/lines.csv") == "id,item,name\n1,salt,Salz\n1,rye,Roggen\n3,tea,Tee\n");
}

BOOST_FIXTURE_TEST_CASE(the_store_accepts_the_signature_for_any_key_and_for_parts, WithRealStore) {
  const std::string prefix = "s3://" + bucket + "/day=1/a b+c&d?é#%41/";
  const std::map<std::string, std::string> objects = {
      {"big", numbered_bytes(17 << 20)}, {"empty", ""}, {"~!*'();:@$,[]=.xml", "<a/>"}};
  OutputFiles files;
  for (const auto& [name, content] : objects) {
    const std::unique_ptr<ByteSink> sink = files.create(prefix + name);
    sink->write(content);
    sink->finish();
  }
  files.publish();
  std::map<std::string, std::string> found;
  for (const FolderEntry& entry : folder_entries(prefix)) {
    found[entry.name] = read_whole(entry.path);
    BOOST_TEST((entry.status() == status_of(entry.path)));
  }
  BOOST_TEST((found == objects));
  settings.set("AWS_SECRET_ACCESS_KEY", "another-secret");
  BOOST_TEST(
      contains(error_of([&] { static_cast<void>(status_of(prefix + "big")); }).what(), "(SignatureDoesNotMatch)"));
}

BOOST_FIXTURE_TEST_CASE(temporary_credentials_work, WithRealStore) {
  succeed(R"(echo '<a><b>1</b></a>' >a.xml; s3curl a.xml -T a.xml
curl -q -sS --fail --aws-sigv4 aws:amz:us-east-1:sts --user "$AWS_ACCESS_KEY_ID:$AWS_SECRET_ACCESS_KEY" \
  -d 'Action=AssumeRole&Version=2011-06-15' "$AWS_ENDPOINT_URL/" >role
part() { grep -oP "(?<=<$1>)[^<]*" role; }
AWS_ACCESS_KEY_ID=$(part AccessKeyId) AWS_SECRET_ACCESS_KEY=$(part SecretAccessKey) AWS_SESSION_TOKEN=$(part SessionToken) \
  xmlmap flatten $B/ -o $B/a.csv)");
  BOOST_TEST(succeed("s3curl a.csv") == "b\n1\n");
}

BOOST_FIXTURE_TEST_CASE(the_manuals_commands_run, WithRealStore) {
  write("orders.yaml", "tree: {d: {'@day': day, o: {$loop: orders, '@id': id integer}}}");
  succeed(R"(echo '<d day="mon"><o id="1"/></d>' >a.xml; s3curl inbox/a.xml -T a.xml)");
  std::string commands;
  BOOST_TEST_REQUIRE(RE2::PartialMatch(read_file(project_folder() / "docs/object-storage.md"),
                                       "(?s)```sh\n(xmlmap .*?)```", &commands));
  RE2::GlobalReplace(&commands, "s3://feeds", "s3://" + bucket);
  succeed(commands);
  BOOST_TEST(contains(succeed("s3curl outbox/mon.xml"), R"(<o id="1"/>)"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
