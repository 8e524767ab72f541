#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "mapper/flatten.hpp"
#include "model/load/load.hpp"
#include "tests/io/database/database_support.hpp"
#include "tests/support/rounds.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(database_batches)

const char* const accounts_mapping = R"(
tree:
  d:
    a:
      $loop: a
      $key: id
      "@id": id
      "@v": v integer
      t: {$loop: t, "@x": x, u: {$loop: u, "@y": y}}
      e: {$loop: e, $key: n, "@n": n integer, "@w": w integer, m: {$loop: m, "@z": z}}
      e-gone: {$loop: e_gone, "@n": n integer}
    gone: {$loop: gone, "@id": id}
tables:
  gone: {deletes: a}
  e_gone: {deletes: e}
)";

/// Few keys and values, so that they often meet.
std::string random_accounts(std::mt19937& random) {
  const auto some = [&](unsigned most, const std::function<std::string()>& one) {
    std::string text;
    for (unsigned count = random() % (most + 1); count > 0; --count) text += one() + '\n';
    return text;
  };
  const auto leaf = [&](const char* start) { return fmt::format("{}='{}'/>", start, random() % 2); };
  const auto child = [&] {
    const unsigned kind = random() % 7;
    const unsigned number = random() % 3;
    const unsigned version = random() % 3;
    if (kind == 0) return fmt::format("<e-gone n='{}'/>", number);
    if (kind < 3) return fmt::format("<t x='{}'>{}</t>", number, some(2, [&] { return leaf("<u y"); }));
    return fmt::format("<e n='{}' w='{}'>{}</e>", number, version, some(2, [&] { return leaf("<m z"); }));
  };
  const auto account = [&] {
    const std::string id = random() % 20 == 0 ? "" : fmt::format("id='{}'", random() % 5);
    if (random() % 5 == 0) return fmt::format("<gone {}/>", id);
    const unsigned version = random() % 3;
    return fmt::format("<a {} v='{}'>{}</a>", id, version, some(3, child));
  };
  return "<d>" + some(4, account) + (random() % 15 == 0 ? "" : "</d>");
}

/// All that loads report, and leave in the tables but for the row numbers themselves.
class Outcome {
 public:
  Outcome(const TestDatabase& db, const char* rule) : db_(db) {
    destination_ = {.location = db.location(), .existing = Destination::Existing::append};
    BOOST_TEST_REQUIRE((rule == nullptr || destination_.set_conflict_rule(rule)));
  }

  void load(std::span<const std::string> files, std::size_t threads) {
    static const Mapping mapping = parse_mapping(accounts_mapping, "m.yaml");
    FlattenOptions options;
    options.threads = threads;
    options.piece_bytes = threads == 1 ? options.piece_bytes : 64;
    options.rejects = "-";
    options.take_bad_row = [&](const BadRow& bad) { lines_.push_back(bad.place.text() + ' ' + bad.table); };
    const Summary summary = flatten(mapping, files, destination_, options);
    for (const InputTally& input : summary.inputs) {
      lines_.push_back(fmt::format("{} {} {} {}", input.source, input.status_name(), input.rows, input.rejects));
    }
    for (const RowChanges& table : summary.changes) {
      counts_[table.table + " inserted"] += table.inserted;
      counts_[table.table + " updated"] += table.updated;
      counts_[table.table + " unchanged"] += table.unchanged;
      counts_[table.table + " deleted"] += table.deleted;
    }
  }

  /// Drops the tables.
  std::string text() && {
    std::ranges::sort(lines_);
    std::string text;
    for (const std::string& line : lines_) text += line + '\n';
    for (const auto& [what, count] : counts_) text += fmt::format("{} {}\n", what, count);
    for (const char* query :
         {"SELECT id, v FROM a ORDER BY a_row", "SELECT id, n, w FROM e ORDER BY id, e_row",
          "SELECT id, n, z FROM m ORDER BY id, n, m_row", "SELECT count(*) FROM u",
          "SELECT t.id, x, y FROM t LEFT JOIN u ON u.id = t.id AND u.t_row = t.t_row ORDER BY t.id, t.t_row, u_row"}) {
      text += fmt::format("{}\n{}", query, db_.rows(query));
    }
    db_.execute({"DROP TABLE m", "DROP TABLE e", "DROP TABLE u", "DROP TABLE t", "DROP TABLE a"});
    return text;
  }

 private:
  const TestDatabase& db_;
  Destination destination_;
  std::vector<std::string> lines_;
  std::map<std::string, std::uint64_t> counts_;
};

DATABASE_TEST(several_files_in_one_run_give_what_one_run_for_each_gives) {
  const unsigned seeds = rounds(db.product == Product::sqlite ? 20 : 5);
  const std::array<const char*, 5> rules = {"update", "keep", "newer:v", "newer:w", nullptr};
  for (unsigned seed = 0; seed < seeds; ++seed) BOOST_TEST_CONTEXT("seed " << seed) {
      std::mt19937 random(seed);
      std::vector<std::string> files(6);
      for (std::size_t file = 0; file < files.size(); ++file) {
        files[file] = db.write(fmt::format("{}.xml", file), random_accounts(random));
      }
      const char* const rule = rules.at(seed % rules.size());
      Outcome one_by_one(db, rule);
      for (const std::string& file : files) one_by_one.load({&file, 1}, 1);
      const std::string expected = std::move(one_by_one).text();
      // The first files may have made the tables.
      const std::size_t first = seed % 2 * 2;
      Outcome together(db, rule);
      if (first > 0) together.load(std::span(files).first(first), 1);
      together.load(std::span(files).subspan(first), 1 + seed % 3);
      const std::string found = std::move(together).text();
      BOOST_TEST(found == expected);
    }
}

BOOST_AUTO_TEST_CASE(a_row_that_deletes_goes_with_a_parent_that_has_no_key) {
  const TestDatabase db(Product::sqlite);
  db.write("m.yaml", accounts_mapping);
  BOOST_TEST(contains(db.load("<d><a><e-gone n='1'/></a></d>", "--append --rejects bad.csv", 3), "1 reject in"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
