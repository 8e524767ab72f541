#include <fmt/core.h>

#include <array>
#include <csignal>

#include "tests/faults/fault_loop.hpp"
#include "tests/io/s3/mock_store.hpp"

namespace xmlmap::test {
namespace {

/// Runs a job again for each of its requests and each thing that can go wrong there.
class StoreFaults : public WithMockStore {
 public:
  StoreFaults() {
    settings.set("AWS_MAX_ATTEMPTS", "2");
    write("pid", "");
    std::filesystem::create_directory(path("tmp"));
    for (const char* key : {"bad.csv", "out/orders.csv"}) store.put(key, "old");
  }

  void try_all(const std::string& arguments, std::size_t stride) {
    arguments_ = arguments;
    before_ = store.objects();
    undisturbed_ = run_job();
    BOOST_TEST_REQUIRE((undisturbed_.status == 0 || undisturbed_.status == 3), undisturbed_.err);
    after_ = store.objects();
    BOOST_TEST_REQUIRE(differences(before_, after_) != "");
    const std::size_t requests = store.requests().size();
    std::size_t runs = 0;
    for (std::size_t mishap = 0; mishap < names.size(); ++mishap) {
      for (std::size_t target = 0; target < requests; ++target) {
        if ((target + mishap) % fault_stride(stride) != 0) continue;
        ++runs;
        const Outcome outcome = run_with(static_cast<Mishap>(mishap), target);
        BOOST_TEST_INFO(names.at(mishap) << " at request " << target << ", status " << outcome.status << ": "
                                         << outcome.err);
        BOOST_TEST(what_is_wrong(static_cast<Mishap>(mishap), outcome) == "");
      }
    }
    BOOST_TEST_MESSAGE(fmt::format("faults\t{}\tstore\t{}", runs, arguments));
  }

 private:
  enum Mishap { busy, lost_request, lost_answer, half_answer, denied, outage, kill, interrupt };
  static constexpr std::array names = {"busy",   "lost request", "lost answer", "half an answer",
                                       "denied", "outage",       "kill",        "interrupt"};

  [[nodiscard]] Outcome run_job() const {
    return run("echo $$ >pid; TMPDIR=tmp exec env --default-signal xmlmap " + arguments_);
  }

  Outcome run_with(Mishap mishap, std::size_t target) {
    store.reset(before_);
    store.treat([this, mishap, target, next = std::size_t{0}](MockStore::Request&) mutable -> MockStore::Treatment {
      using enum MockStore::Delivery;
      const std::size_t number = next++;
      if (mishap == outage && number >= target) return {number == target ? cut_after : cut_before};
      if (number != target) return {};
      if (mishap == busy) return MockStore::refusal(503, "SlowDown");
      if (mishap == denied) return MockStore::refusal(403, "AccessDenied");
      if (mishap == kill || mishap == interrupt) ::kill(std::stoi(read("pid")), mishap == kill ? SIGKILL : SIGTERM);
      return {mishap == lost_request  ? cut_before
              : mishap == lost_answer ? cut_after
              : mishap == half_answer ? cut_midway
                                      : whole};
    });
    return run_job();
  }

  [[nodiscard]] std::string what_is_wrong(Mishap mishap, const Outcome& outcome) const {
    const State now = store.objects();
    // An upload whose start went unanswered is left, with no parts.
    const bool may_leave_upload = mishap != busy && mishap != denied && mishap != interrupt;
    if (store.open_uploads() > 0 && !may_leave_upload) return "left an upload";
    if (outcome.status == undisturbed_.status) return differences(now, after_);
    if (mishap < denied) return "gave up";
    const int expected = mishap == kill ? 128 + SIGKILL : mishap == interrupt ? 130 : 1;
    if (outcome.status != expected || (expected == 1 && !outcome.err.starts_with("s3://feeds/")))
      return "no clear error";
    for (const auto& entry : now) {
      const auto& key = entry.first;
      if (std::ranges::count(before_, entry) > 0) continue;
      if (std::ranges::count(after_, entry) == 0) return "damaged " + key;
      // The rejects stay with the data that could not be taken back.
      const bool is_told = contains(outcome.err, "could not be taken back") &&
                           (key == "bad.csv" || contains(outcome.err.substr(outcome.err.find("taken back")), key));
      if (mishap != kill && !is_told) return "does not say that it changed " + key;
    }
    return std::ranges::all_of(before_, [&](const auto& entry) { return now.contains(entry.first); })
               ? ""
               : "lost an object";
  }

  std::string arguments_;
  State before_;
  State after_;
  Outcome undisturbed_;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(a_failing_store_leaves_each_object_all_or_nothing, StoreFaults)

BOOST_AUTO_TEST_CASE(tables_and_rejects) {
  try_all("flatten s3://feeds/in/ -m m.yaml -o s3://feeds/out/ --rejects s3://feeds/bad.csv", 2);
}

BOOST_AUTO_TEST_CASE(an_append_which_must_happen_once) {
  write("plain.yaml", "tree: {d/o: {$loop: orders, '@id': id}}");
  write("orders.csv", "id\n9\n");
  try_all("build orders.csv -m plain.yaml --append -o s3://feeds/in/a.xml", 2);
}

BOOST_AUTO_TEST_CASE(an_upload_in_parts) {
  settings.write("config", "[default]\ns3 =\n  multipart_chunksize = 5MB");
  write("wide.yaml", "tree: {d/o: {$loop: orders, $column: text}}");
  write("orders.csv", "text\n" + numbered_bytes(5 << 20) + '\n');
  try_all("build orders.csv -m wide.yaml -o s3://feeds/big.xml", 3);
}

BOOST_AUTO_TEST_CASE(a_full_disk_for_the_waiting_objects, *needs_watching()) {
  const State before = store.objects();
  const std::string arguments =
      "flatten s3://feeds/in/ -m m.yaml -o s3://feeds/out/ --rejects s3://feeds/bad.csv --threads 1";
  std::size_t failures = 0;
  for (;; ++failures) {
    std::size_t writes = 0;
    const Outcome outcome = run_watched(*this, arguments, [&](const Call& call, pid_t) {
      return (call.kind & (Call::create | Call::write)) != 0 && writes++ >= failures ? ENOSPC : 0;
    });
    if (outcome.status == 3) break;
    BOOST_TEST_REQUIRE(contains(outcome.err, "No space left"), outcome.err);
    BOOST_TEST(differences(store.objects(), before) == "");
  }
  BOOST_TEST(failures > 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
