#include <boost/test/unit_test.hpp>

#include "mapper/flatten.hpp"
#include "tests/mapper/building/random_job.hpp"
#include "tests/support/rounds.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(build_properties)

/// Too little for keys or rows, so that both go to disk; and pieces of a record or two.
void starve(BuildOptions& options) {
  options.memory = 1;
  options.piece_bytes = 1;
}

int rows_for(unsigned seed) { return seed % 20 == 0 ? 1500 : 6; }

BOOST_AUTO_TEST_CASE(build_then_flatten_gives_the_same_rows) {
  for (unsigned seed = 1; seed <= test::rounds(60); ++seed) {
    RandomJob job(seed, 6);
    BOOST_TEST_CONTEXT("seed " << seed << '\n' << job.yaml) {
      Building building(job.yaml);
      building.run(job.tables(job.rows), "out.xml");
      flatten(building.mapping(), std::vector{building.scratch.path("out.xml")},
              Destination{building.scratch.path("back/")});
      for (const auto& [name, content] : job.tables(job.rows))
        BOOST_TEST(building.scratch.read("back/" + name) == content);
    }
  }
}

BOOST_AUTO_TEST_CASE(bytes_depend_on_neither_the_order_of_parents_nor_memory_nor_threads) {
  for (unsigned seed = 1; seed <= test::rounds(60); ++seed) {
    RandomJob job(seed, rows_for(seed));
    BOOST_TEST_CONTEXT("seed " << seed << '\n' << job.yaml) {
      Building building(job.yaml);
      const std::string in_order = building.xml(job.tables(job.rows));
      building.options.threads = 1 + seed % 3;
      BOOST_TEST((building.xml(job.tables(job.shuffled())) == in_order));
      starve(building.options);
      BOOST_TEST((building.xml(job.tables(job.shuffled())) == in_order));
    }
  }
}

BOOST_AUTO_TEST_CASE(any_split_into_appends_gives_the_document_of_one_build) {
  for (unsigned seed = 1; seed <= test::rounds(40); ++seed) {
    RandomJob job(seed, rows_for(seed));
    BOOST_TEST_CONTEXT("seed " << seed << '\n' << job.yaml) {
      Building building(job.yaml);
      building.options.append = true;
      if (seed % 2 == 0) starve(building.options);
      for (std::span<const RandomJob::Row> rest = job.rows; !rest.empty();) {
        const std::size_t count = std::min<std::size_t>(rest.size(), job.pick(job.rows.size() / 2 + 2));
        building.run(job.tables(rest.first(count)), "steps.xml");
        rest = rest.subspan(count);
      }
      BOOST_TEST((building.scratch.read("steps.xml") == built(job.yaml, job.tables(job.rows)) + '\n'));
    }
  }
}

BOOST_AUTO_TEST_CASE(updating_every_row_gives_the_rows_of_one_build) {
  const std::string yaml =
      R"(tree: {d/r: {$loop: r, $key: k, "@k": k, "@a": a, b: b, w/c: c, n: {$column: n, $null: nil}}})";
  std::mt19937 random(1);
  const auto table = [&] {
    std::string csv = "k,a,b,c,n\n";
    for (int key = 0; key < 200; ++key) {
      csv += std::to_string(key);
      for (int column = 0; column < 4; ++column) csv += std::vector{",", ",\"\"", ",x", ",<y>"}[random() % 4];
      csv += '\n';
    }
    return csv;
  };
  Building building(yaml + "\nxml: {indent: 2}");
  building.options.on_conflict = OnConflict::update;
  const std::string before = building.xml({{"r.csv", table()}});
  const std::string wanted = table();
  building.appended(before, {{"r.csv", wanted}});
  flatten(building.mapping(), std::vector{building.scratch.path("out.xml")},
          Destination{building.scratch.path("back.csv")});
  BOOST_TEST(building.scratch.read("back.csv") == wanted);
}

/// The document and the rejects, which must be the same with and without memory.
void check_same_when_starved(const std::string& yaml, const TableFiles& tables) {
  std::vector<std::string> results;
  for (const bool is_starved : {false, true}) {
    Building building(yaml);
    if (is_starved) starve(building.options);
    results.push_back(building.with_rejects().xml(tables));
    results.back() += building.rejects();
    BOOST_TEST(building.summary.rejects > 0);
    BOOST_TEST(building.summary.tables.back().rows > 1000);
  }
  BOOST_TEST((results.front() == results.back()));
}

BOOST_AUTO_TEST_CASE(a_multi_record_file_with_groups_and_bad_lines_links_alike_on_disk) {
  std::mt19937 random(2);
  std::string lines;
  for (int line = 0; line < 15000; ++line) {
    const std::string number = std::to_string(random() % 9000);
    lines += std::vector{"A,g" + std::to_string(random() % 3000) + ',' + number,
                         "B," + std::to_string(random() % 2) + ',' + number, "C," + number,
                         "C," + number + (random() % 50 == 0 ? "x" : "")}[random() % 4] +
             '\n';
  }
  check_same_when_starved(R"(
tree:
  d/g:
    $group: true
    "@g": g
    a: {$loop: a, $key: k, "@k": k, run: {$group: consecutive, "@r": r, b: {$loop: b, "@v": v, c: {$loop: c, $column: n integer}}}}
tables: {a: {record: A}, b: {record: B}, c: {record: C}})",
                          {{"in.txt", lines}});
}

BOOST_AUTO_TEST_CASE(recursive_rows_in_any_order_link_alike_on_disk) {
  std::mt19937 random(3);
  std::vector<std::string> rows = {"9000,9001,lost\n", "9002,9002,circular\n"};
  for (unsigned row = 1; row < 4000; ++row) {
    rows.push_back(std::to_string(row) + ',' + (row < 20 ? "" : std::to_string(1 + random() % (row / 4))) + ",x\n");
  }
  std::ranges::shuffle(rows, random);
  check_same_when_starved(
      R"(tree: {d/p: {$loop: p, "@n": name, kids/p: {$like: p}}})",
      {{"p.csv", std::accumulate(rows.begin(), rows.end(), std::string("p_row,parent_p_row,name\n"))}});
}

BOOST_AUTO_TEST_CASE(deep_chains_in_any_order_keep_their_nesting) {
  constexpr int depth = 300;
  std::vector<std::string> rows;
  std::string expected;
  for (int chain = 0; chain < 3; ++chain) {
    for (int row = chain * depth; row < (chain + 1) * depth; ++row) {
      const std::string parent = row % depth == 0 ? "" : std::to_string(row);
      rows.push_back(std::to_string(row + 1) + ',' + parent + ',' + std::to_string(row) + '\n');
      expected += "<p n=\"" + std::to_string(row) + (row % depth == depth - 1 ? "\"/>" : "\">");
    }
    for (int level = 1; level < depth; ++level) expected += "</p>";
  }
  std::stable_partition(rows.begin(), rows.end(),
                        [](const std::string& row) { return row.find(",,") != std::string::npos; });
  std::shuffle(rows.begin() + 3, rows.end(), std::mt19937(4));
  const std::string table = std::accumulate(rows.begin(), rows.end(), std::string("p_row,parent_p_row,name\n"));
  for (const std::size_t memory : {std::size_t{64} << 20, std::size_t{64} << 10}) {
    Building building(R"(tree: {d/p: {$loop: p, "@n": name, p: {$like: p}}})");
    building.options.memory = memory;
    BOOST_TEST(building.xml({{"p.csv", table}}) == "<d>" + expected + "</d>");
  }
}

BOOST_AUTO_TEST_CASE(rows_in_order_need_no_temporary_file_and_others_do) {
  std::string parents = "k\n";
  std::string children;
  for (int key = 0; key < 20000; ++key) {
    parents += std::to_string(key) + '\n';
    children += std::to_string(key) + ",v\n";
  }
  Building building(R"(tree: {d/o: {$loop: o, $key: k, "@k": k, r: {$loop: r, $column: v}}})");
  building.options.memory = 1;
  building.options.temp_dir = building.scratch.path("absent");
  BOOST_TEST(
      building.xml({{"o.csv", parents}, {"r.csv", "k,v\n" + children}}).ends_with("<o k=\"19999\"><r>v</r></o></d>"));
  BOOST_TEST(
      (building.error({{"o.csv", parents}, {"r.csv", "k,v\n" + children + "0,late\n"}}).code() == ErrorCode::io));
}

std::string random_part(std::mt19937& random, int depth) {
  std::string xml = "<p n=\"" + std::to_string(random() % 100) + "\">";
  for (unsigned count = 1 + random() % 4; count > 0; --count) xml += random() % 2 == 0 ? "<a>1</a>" : "<b>2</b>";
  for (unsigned count = depth < 4 ? random() % 3 : 0; count > 0; --count) xml += random_part(random, depth + 1);
  for (unsigned count = random() % 3; count > 0; --count) xml += "<z k=\"" + std::to_string(3 - count) + "\"/>";
  return xml + "</p>";
}

BOOST_AUTO_TEST_CASE(rows_with_positions_and_recursion_need_no_temporary_file_either) {
  std::mt19937 random(6);
  std::string xml = "<d>";
  for (int count = 0; count < 1000; ++count) xml += random_part(random, 0);
  xml += "</d>";
  Building building(R"(tree: {d/p: {$loop: p, "@n": n, a: {$loop: a, $column: v, $position: at},
    b: {$loop: b, $column: v, $position: at}, p: {$like: p}, z: {$loop: z, $key: k, "@k": k}}})");
  flatten(building.mapping(), std::vector{building.scratch.write("in.xml", xml)},
          Destination{building.scratch.path("back/")});
  TableFiles tables;
  for (const std::string name : {"p.csv", "a.csv", "b.csv", "z.csv"})
    tables[name] = building.scratch.read("back/" + name);
  building.options.memory = 1;
  building.options.temp_dir = building.scratch.path("absent");
  BOOST_TEST((building.xml(tables) == xml));
}

BOOST_AUTO_TEST_CASE(positions_that_fall_or_tie_are_sorted_all_the_same) {
  Building building(
      R"(tree: {d: {a: {$loop: a, $column: v, $position: at}, b: {$loop: b, $column: v, $position: at}}})");
  BOOST_TEST(building.xml({{"a.csv", "v,at\nw,2\nx,2\n"}, {"b.csv", "v,at\ny,1\nz,2\n"}}) ==
             "<d><b>y</b><a>w</a><a>x</a><b>z</b></d>");
  BOOST_TEST(building.xml({{"a.csv", "v,at\nw,3\nx,1\n"}, {"b.csv", "v,at\ny,\nz,2\n"}}) ==
             "<d><a>x</a><b>z</b><a>w</a><b>y</b></d>");
}

BOOST_AUTO_TEST_SUITE_END()
