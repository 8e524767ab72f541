#include <fmt/core.h>
#include <signal.h>

#include "io/database/catalog.hpp"
#include "tests/faults/fault_loop.hpp"
#include "tests/io/database/database_support.hpp"

namespace xmlmap::test {
namespace {

/// Kills a night's load at each call that changes a file or speaks to the server. The database must then build the
/// documents of before or after that night, and the next run must leave it as an undisturbed one does.
class KilledNights {
 public:
  explicit KilledNights(Product product) : db_(product) {
    db_.write("first/1.xml", "<d><r><at>2027-01-04T09:30:00+01:00</at><tag>a</tag></r><r><tag>b</tag></r></d>");
    std::filesystem::create_directory(db_.path("tmp"));
    db_.write("in/1.xml", db_.read("first/1.xml"));
    // A column gets wider, an element starts to repeat, and there are a new column and a new table.
    db_.write("in/2.xml", "<d><r><at>soon</at><tag>c</tag><tag>d</tag><n>1</n><l>x</l><l>y</l></r></d>");
    db_.write("in/3.xml", "<d><r><tag>e</tag></r></d>");
  }

  void try_all(bool is_first_night) {
    is_first_night_ = is_first_night;
    restore();
    const std::string before = document();
    BOOST_TEST_REQUIRE(run(SIZE_MAX).status == 0);
    const std::size_t count = calls_;
    const std::string after = document();
    const std::string rows_after = all_rows_in(db_.location());
    BOOST_TEST_REQUIRE(contains(after, "<tag>e</tag>"));
    std::size_t runs = 0;
    constexpr std::size_t last_calls = 2;
    for (std::size_t call = 0; call < count; ++call) BOOST_TEST_CONTEXT("killed at call " << call << " of " << count) {
        if (count - call > last_calls && (count - call) % fault_stride(count / 7 + 1) != 0) continue;
        ++runs;
        restore();
        BOOST_TEST(run(call).status == 128 + SIGKILL);
        const std::string now = document();
        BOOST_TEST((now == before || now == after), now);
        BOOST_TEST(run(SIZE_MAX).status == 0);
        BOOST_TEST(all_rows_in(db_.location()) == rows_after);
      }
    BOOST_TEST_MESSAGE(fmt::format("faults\t{}\tkill\t{}", runs, arguments("in")));
  }

 private:
  [[nodiscard]] std::string arguments(const char* folder) const {
    return fmt::format("flatten {} -o {} --append --once --evolve --threads 1", folder, db_.location());
  }

  void restore() const {
    if (db_.product == Product::sqlite) {
      std::filesystem::remove(db_.location());
    } else {
      for (const char* table : {"l", "tag", "r", "d", "xmlmap_ledger", "xmlmap_mapping"}) {
        db_.execute({fmt::format("DROP TABLE IF EXISTS {}", table)});
      }
    }
    if (!is_first_night_)
      BOOST_TEST_REQUIRE(run_watched(db_, arguments("first"), [](const Call&, pid_t) { return 0; }).status == 0);
  }

  /// Empty if there are no tables.
  [[nodiscard]] std::string document() const {
    return db_
        .run(fmt::format("rm -rf out; xmlmap build '{}' -o 'out/{{n}}.xml' --split 100; cat out/*", db_.location()))
        .out;
  }

  Scratch::Outcome run(std::size_t killed_at) {
    calls_ = 0;
    return run_watched(db_, arguments("in"), [&](const Call& call, pid_t program) {
      const int kinds = Call::send | Call::write | Call::sync | Call::rename | Call::remove;
      if ((call.kind & kinds) == 0 || calls_++ != killed_at) return 0;
      ::kill(program, SIGKILL);
      return EIO;
    });
  }

  const TestDatabase db_;
  bool is_first_night_ = false;
  std::size_t calls_ = 0;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(a_load_with_a_ledger_is_all_or_nothing, *needs_watching())

BOOST_FIXTURE_TEST_CASE(any_fault_leaves_the_ledger_true_to_the_tables, FaultLoop) {
  stride = 3;
  write("first.xml", "<d/>");
  output_of(*this, "xmlmap flatten first.xml -m m.yaml -o out.db --append --once");
  try_faults("flatten first.xml in.xml -m m.yaml -o out.db --append --once --rejects bad.csv",
             {Fault::failed_call, Fault::full_disk, Fault::kill, Fault::interrupt});
}

BOOST_AUTO_TEST_CASE(a_killed_load_takes_each_file_once_in_sqlite) {
  for (const bool is_first_night : {true, false}) KilledNights(Product::sqlite).try_all(is_first_night);
}
BOOST_AUTO_TEST_CASE(a_killed_load_takes_each_file_once_in_postgresql, *needs_server(Product::postgresql)) {
  KilledNights(Product::postgresql).try_all(false);
}
BOOST_AUTO_TEST_CASE(a_killed_load_takes_each_file_once_in_mysql, *needs_server(Product::mysql)) {
  for (const bool is_first_night : {true, false}) KilledNights(Product::mysql).try_all(is_first_night);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
