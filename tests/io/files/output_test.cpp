#include "io/files/output.hpp"

#include <boost/test/unit_test.hpp>

#include "io/files/spill_file.hpp"
#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(output_files, Scratch)

void put(OutputFiles& files, const std::string& path, std::string_view content) {
  const std::unique_ptr<ByteSink> sink = files.create(path);
  sink->write(content);
  sink->finish();
}

BOOST_AUTO_TEST_CASE(nothing_appears_before_it_is_published) {
  OutputFiles files;
  put(files, path("new/deep/a.csv"), "1");
  BOOST_TEST(output_of(*this, "ls -A") == "");
  files.publish(OutputFiles::Sync::to_disk);
  BOOST_TEST(read("new/deep/a.csv") == "1");
}

BOOST_AUTO_TEST_CASE(many_files_appear_together_or_leave_no_trace) {
  write("f0", "old");
  const auto put_many = [&](OutputFiles& files) {
    for (int i = 0; i < 150; ++i) put(files, path("f" + std::to_string(i)), "new");
  };
  {
    OutputFiles dropped;
    put_many(dropped);
  }
  BOOST_TEST(output_of(*this, "ls -A; cat f0") == "f0\nold");
  OutputFiles files;
  put_many(files);
  files.publish();
  BOOST_TEST(output_of(*this, "ls -A | wc -l; cat f0 f149") == "150\nnewnew");
}

BOOST_AUTO_TEST_CASE(if_one_file_cannot_be_put_in_place_the_others_are_put_back) {
  write("a", "old");
  OutputFiles files;
  for (const char* name : {"a", "made/b", "c"}) put(files, path(name), "new");
  write("c/in_the_way", "");
  BOOST_TEST((error_of([&] { files.publish(); }).code() == ErrorCode::io));
  BOOST_TEST(output_of(*this, "ls; cat a") == "a\nc\nold");
}

BOOST_AUTO_TEST_CASE(a_replaced_file_keeps_its_permissions_and_its_link) {
  output_of(*this, "echo old > real && chmod 640 real && ln -s real link && ln -s later dangling");
  OutputFiles files;
  put(files, path("link"), "new");
  put(files, path("dangling"), "!");
  files.publish();
  BOOST_TEST(output_of(*this, "stat -c %a real; readlink link; cat real later") == "640\nreal\nnew!");
}

BOOST_AUTO_TEST_CASE(one_destination_twice_is_an_error) {
  OutputFiles files;
  put(files, path("a"), "1");
  BOOST_TEST(contains(error_of([&] { put(files, path("a"), "2"); }).cause(), "twice"));
}

BOOST_AUTO_TEST_CASE(a_run_clears_what_a_killed_one_left_but_not_what_a_live_one_uses) {
  OutputFiles live;
  const std::string staged = live.stage(path("live.db"));
  write(staged, "in use");
  write(".xmlmap-partial-3/0", "left");
  OutputFiles files;
  put(files, path("a"), "1");
  live.publish();
  BOOST_TEST(output_of(*this, "ls -A; cat live.db") == "live.db\nin use");
}

BOOST_AUTO_TEST_CASE(a_killed_run_leaves_its_destination_as_it_was) {
  write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  write("t.csv", "old");
  // The writer gets past a full pipe only once xmlmap has read, and written, most of it.
  output_of(*this, R"(mkfifo pipe; xmlmap flatten pipe -m m.yaml -o t.csv & exec 3> pipe
                      (echo '<d>'; yes '<r>1</r>' | head -n 600000) >&3; kill -9 $!; wait; true)");
  BOOST_TEST(output_of(*this, "ls -A; cat t.csv") == "m.yaml\npipe\nt.csv\nold");
}

BOOST_AUTO_TEST_CASE(a_full_disk_is_an_error_with_a_cure) {
  OutputFiles files;
  const Error error = error_of([&] { put(files, "/dev/full", "1"); });
  BOOST_TEST(error.cause() == "cannot write: No space left on device");
  BOOST_TEST(contains(error.hint(), "free some space"));
}

BOOST_AUTO_TEST_CASE(a_write_that_fails_leaves_nothing_in_any_format) {
  write("m.yaml", "tree: {d/r: {$loop: r, $column: v}}");
  output_of(*this, "(echo '<d>'; seq 1 7 140000 | sed 's|.*|<r>&</r>|'; echo '</d>') > in.xml");
  for (const std::string name : {"out/", "t.jsonl", "t.csv.gz", "t.csv.zst", "t.xlsx", "t.db"}) {
    failure_of(*this, "ulimit -f 8; xmlmap flatten in.xml -m m.yaml -o " + name);
  }
  BOOST_TEST(output_of(*this, "ls -A") == "in.xml\nm.yaml\n");
}

BOOST_AUTO_TEST_CASE(the_ending_of_a_name_compresses) {
  std::string content;
  for (int i = 0; i < 40'000; ++i) content += std::to_string(i) + '\n';
  write("plain", content);
  OutputFiles files;
  for (const char* name : {"a.gz", "a.zst", "a.bz2", "a.xz", "é.csv.zip"}) put(files, path(name), content);
  put(files, path("empty.gz"), "");
  files.publish();
  output_of(*this, R"(set -e; gzip -dc a.gz | cmp - plain; zstd -dc a.zst | cmp - plain; bzip2 -dc a.bz2 | cmp - plain
                      xz -dc a.xz | cmp - plain; unzip -p é.csv.zip | cmp - plain; gzip -dc empty.gz | cmp - /dev/null)");
}

BOOST_AUTO_TEST_CASE(a_spill_file_has_no_name_and_gives_back_what_it_took) {
  SpillFile file(path());
  file.append("junk");
  file.clear();
  BOOST_TEST(file.append("abc").offset == 0);
  BOOST_TEST(file.append("def").offset == 3);
  std::string room(3, ' ');
  file.read(2, room);
  BOOST_TEST(room == "cde");
  BOOST_TEST(output_of(*this, "ls -A") == "");
  BOOST_TEST(contains(error_of([&] { SpillFile(path("missing")).append("a"); }).hint(), "--temp-dir"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
