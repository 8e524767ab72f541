#include <fmt/core.h>

#include "io/database/connection.hpp"
#include "tests/faults/fault_loop.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {
namespace {

/// Cuts a run's connection before each thing that it sends, and before each answer.
class ConnectionCuts {
 public:
  explicit ConnectionCuts(Product product) : db_(product) {
    db_.write("m.yaml", "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, r: {$loop: lines, $column: item}}}");
    db_.write("new.xml", "<d><o id='1'><r>salt</r></o><o id='two'/><o id='3'><r>tea</r></o></d>");
  }

  /// `first_load` has the options of the load that each run starts from, and `arguments` has {} for the address.
  void try_all(const std::string& first_load, std::string_view arguments) {
    first_load_ = first_load;
    arguments_ = fmt::format(fmt::runtime(arguments), db_.location());
    restore();
    before_ = state();
    const Scratch::Outcome undisturbed = run(SIZE_MAX);
    BOOST_TEST_REQUIRE((undisturbed.status == 0 || undisturbed.status == 3), undisturbed.err);
    after_ = state();
    BOOST_TEST_REQUIRE(differences(before_, after_) != "");
    restore();
    std::size_t runs = 0;
    for (std::size_t cut = 0, count = turns_; cut < count; ++cut) {
      const bool is_near_commit = count - cut <= turns_from_commit() && before_.at("tables") != after_.at("tables");
      if ((count - cut) % fault_stride(is_near_commit ? 1 : 13) != 0) continue;
      ++runs;
      const Scratch::Outcome outcome = run(cut);
      const State now = state();
      BOOST_TEST_INFO("cut " << cut << ", status " << outcome.status << ": " << outcome.err);
      BOOST_TEST(what_is_wrong(outcome, undisturbed.status, now) == "");
      if (now != before_) restore();
    }
    BOOST_TEST_MESSAGE(fmt::format("faults\t{}\tlost connection\t{}", runs, arguments));
  }

 private:
  /// MySQL has its working tables to rename and drop.
  [[nodiscard]] std::size_t turns_from_commit() const { return db_.product == Product::mysql ? 7 : 3; }

  void restore() const {
    db_.execute({"DROP TABLE IF EXISTS " + connect(db_.location())->dialect().quote("lines")});
    db_.load("<d><o id='1'><r>pepper</r></o></d>", "--replace " + first_load_);
    db_.write("out", "old");
  }

  /// How many receives an answer takes depends on timing, so only the first counts.
  Scratch::Outcome run(std::size_t cut) {
    turns_ = 0;
    Call::Kind last = Call::send;
    return run_watched(db_, arguments_, [&](const Call& call, pid_t) {
      if (call.kind != Call::send && call.kind != Call::receive) return 0;
      if (std::exchange(last, call.kind) == Call::send || call.kind == Call::send) ++turns_;
      return turns_ > cut ? cut_connection : 0;
    });
  }

  [[nodiscard]] State state() const {
    // As the next load would, this waits for the server to end the lost one, and removes its working tables.
    connect(db_.location(), {Connection::Access::write})->lock(std::vector<std::string>{"lines", "orders"});
    State all = state_of(db_);
    all["tables"] = all_rows_in(db_.location());
    return all;
  }

  [[nodiscard]] std::string what_is_wrong(const Scratch::Outcome& outcome, int usual_status, State now) const {
    if (outcome.status == usual_status) return differences(now, after_);
    if (outcome.status != 1 || !contains(outcome.err, ":***@127.0.0.1")) return "no clear error";
    if (!contains(outcome.err, "look at the tables")) return differences(now, before_);
    // The load may count, so its rejects must be there.
    if (now["tables"] == before_.at("tables") || contains(outcome.err, "new tables may be missing"))
      now["tables"] = after_.at("tables");
    return differences(now, after_);
  }

  const TestDatabase db_;
  std::string first_load_;
  std::string arguments_;
  State before_;
  State after_;
  std::size_t turns_ = 0;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(a_lost_connection_leaves_all_or_nothing, *needs_watching())

#define ON_BOTH_SERVERS(name, first_load, arguments)                               \
  BOOST_AUTO_TEST_CASE(name##_in_postgresql, *needs_server(Product::postgresql)) { \
    ConnectionCuts(Product::postgresql).try_all(first_load, arguments);            \
  }                                                                                \
  BOOST_AUTO_TEST_CASE(name##_in_mysql, *needs_server(Product::mysql)) {           \
    ConnectionCuts(Product::mysql).try_all(first_load, arguments);                 \
  }

ON_BOTH_SERVERS(replace, "", "flatten new.xml -m m.yaml -o {} --rejects out --replace")
ON_BOTH_SERVERS(append_to_one_table_and_make_another, "--table orders",
                "flatten new.xml -m m.yaml -o {} --rejects out --append --on-conflict update")
ON_BOTH_SERVERS(build, "", "build {} -m m.yaml -o out")

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
