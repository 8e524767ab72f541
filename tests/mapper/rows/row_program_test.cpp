#include "mapper/rows/row_program.hpp"

#include <boost/test/unit_test.hpp>

#include <map>

#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

using namespace xmlmap;

BOOST_AUTO_TEST_SUITE(row_programs)

using Row = std::map<std::string, std::string>;

struct Shop : test::Scratch {
  Shop() { write("products.csv", "code,title,maker\na,Axe,1\nb,Bolt,\na,Adze,2\n"); }

  [[nodiscard]] Mapping mapping(const std::string& work, const std::string& direction = "flatten") const {
    return parse_mapping(R"(
params: {unset: }
tree: {d/o: {$loop: o, rate: rate integer, r: {$loop: r, sku: sku, qty: qty integer, p: {$loop: parts, $column: n integer}}}}
lookups: {product: {file: products.csv}, maker: {file: makers.csv}}
tables: {r: {)" + direction + ": {" +
                             work + "}}}",
                         path("m.yaml"));
  }

  /// Each resulting row as its origin and computed cells, and then each flaw.
  static std::string results(const Mapping& mapping, const std::vector<Row>& rows,
                             Direction direction = Direction::flatten, Needs known = Needs::everything) {
    const RowPrograms programs(mapping, direction, {});
    Arena arena;
    std::vector<Cell> cells;
    for (const Row& row : rows) {
      for (const FieldId field : programs.inputs(1)) {
        const auto cell = row.find(mapping.fields[field].name);
        cells.push_back(cell == row.end() ? Cell() : arena.copy(cell->second));
      }
    }
    RowPrograms::Result result;
    RowPrograms::Runner(programs).run(1, cells, rows.size(), arena, result, known);
    std::string text;
    const std::size_t width = mapping.tables[1].work(direction).compute.size();
    for (std::size_t i = 0; i < result.rows.size(); ++i) {
      text += std::to_string(result.rows[i]);
      for (const Cell cell : std::span(result.computed).subspan(i * width, width)) {
        text += ' ' + std::string(cell.is_null() ? "null" : cell.text());
      }
      text += "; ";
    }
    for (const auto& flaw : result.flaws) text += std::to_string(flaw.row) + " is bad: " + flaw.bad.reason + "; ";
    return text;
  }

  [[nodiscard]] std::string titles(const std::string& modes) const {
    return results(mapping("join: [{lookup: product, by: {code: sku}, " + modes + "}], compute: {t: product.title}"),
                   {{{"sku", "a"}}, {{"sku", "z"}}, {{"sku", "b"}}, {}});
  }
};

BOOST_FIXTURE_TEST_CASE(each_way_to_match, Shop) {
  BOOST_TEST(titles("match: first") == "0 Axe; 1 null; 2 Bolt; 3 null; ");
  BOOST_TEST(titles("match: last") == "0 Adze; 1 null; 2 Bolt; 3 null; ");
  BOOST_TEST(titles("match: all") == "0 Axe; 0 Adze; 1 null; 2 Bolt; 3 null; ");
  BOOST_TEST(titles("match: one") == "1 null; 2 Bolt; 3 null; 0 is bad: " + path("products.csv") +
                                         " has several rows with code \"a\", on lines 2 and 4; ");
}

BOOST_FIXTURE_TEST_CASE(each_way_to_miss, Shop) {
  BOOST_TEST(titles("match: first, missing: drop") == "0 Axe; 2 Bolt; ");
  const std::string none = " is bad: " + path("products.csv") + " has no row with code ";
  BOOST_TEST(titles("match: first, missing: reject") == "0 Axe; 2 Bolt; 1" + none + "\"z\"; 3" + none + "null; ");
}

BOOST_FIXTURE_TEST_CASE(the_least_key_that_found_no_match_is_noted, Shop) {
  const Mapping loaded = mapping("join: [{lookup: product, by: {code: sku}, missing: drop}]");
  const RowPrograms programs(loaded, Direction::flatten, {});
  Arena arena;
  RowPrograms::Result result;
  const auto run_alone = [&](const std::vector<Cell>& keys) {
    RowPrograms::Runner(programs).run(1, keys, keys.size(), arena, result);
  };
  run_alone({arena.copy("b"), Cell()});
  BOOST_TEST(programs.notes().empty());
  run_alone({arena.copy("z"), arena.copy("x")});
  run_alone({arena.copy("y")});
  BOOST_TEST(programs.notes().at(0) ==
             "r: dropped rows with no match in " + path("products.csv") + ", such as code \"x\"");
}

BOOST_FIXTURE_TEST_CASE(one_lookup_may_be_keyed_on_another, Shop) {
  write("makers.csv", "id,name\n1,Oak\n2,Elm\n2,Ash\n");
  BOOST_TEST(results(mapping("join: [{lookup: product, by: {code: sku}, match: all}, {lookup: maker, by: {id: "
                             "product.maker}, match: all}], "
                             "compute: {t: product.title || '/' || maker.name}"),
                     {{{"sku", "a"}}, {{"sku", "b"}}}) == "0 Axe/Oak; 0 Adze/Elm; 0 Adze/Ash; 1 null; ");
}

BOOST_FIXTURE_TEST_CASE(one_lookup_may_be_joined_twice, Shop) {
  BOOST_TEST(
      results(mapping("join: [{lookup: product, by: {code: sku}}, {lookup: product, as: other, by: {maker: qty}}], "
                      "compute: {t: product.title || other.title}"),
              {{{"sku", "b"}, {"qty", "2"}}}) == "0 BoltAdze; ");
}

BOOST_FIXTURE_TEST_CASE(a_null_key_matches_only_if_the_join_says_so, Shop) {
  const std::string compute = "}], compute: {t: product.title}";
  BOOST_TEST(results(mapping("join: [{lookup: product, by: {maker: qty}" + compute), {{}}) == "0 null; ");
  BOOST_TEST(results(mapping("join: [{lookup: product, by: {maker: qty}, nulls: match" + compute), {{}}) == "0 Bolt; ");
}

BOOST_FIXTURE_TEST_CASE(a_parameter_may_say_where_a_lookup_is, Shop) {
  const std::string yaml = R"(
params: {folder: }
tree: {d/o: {$loop: o, r: {$loop: r, $column: sku}}}
lookups: {p: {file: "{folder}/products.csv"}}
tables: {r: {flatten: {join: {lookup: p, by: {code: sku}}, compute: {t: p.title}}}})";
  BOOST_TEST(results(parse_mapping(yaml, "elsewhere/m.yaml", {.parameters = {{"folder", path()}}}), {{{"sku", "b"}}}) ==
             "0 Bolt; ");
  const Mapping unset = parse_mapping(yaml);
  BOOST_TEST(test::contains(test::error_of([&] { results(unset, {}); }).what(), "--set folder="));
}

BOOST_FIXTURE_TEST_CASE(keys_compare_by_value, Shop) {
  write("makers.csv", "id,kind,name\n007,a,Oak\n7.0,b,Elm\n");
  BOOST_TEST(results(mapping("join: [{lookup: maker, by: {id: qty, kind: sku}}], compute: {t: maker.name}"),
                     {{{"qty", "7"}, {"sku", "b"}}, {{"qty", "7"}, {"sku", "a"}}}) == "0 Elm; 1 Oak; ");
  BOOST_TEST(results(mapping("join: [{lookup: maker, by: {id: sku}}], compute: {t: maker.name}"),
                     {{{"sku", "7"}}, {{"sku", "007"}}}) == "0 null; 1 Oak; ");
}

BOOST_FIXTURE_TEST_CASE(a_lookup_is_read_in_its_own_dialect, Shop) {
  write("makers.csv", "\xEF\xBB\xBFID;Unit Price\r\na;1,50\r\nb;1.200\r\n");
  BOOST_TEST(results(mapping("join: [{lookup: maker, by: {id: sku}}], compute: {t: maker.unit_price * 2}"),
                     {{{"sku", "a"}}, {{"sku", "b"}}}) ==
             "0 3.00; 1 is bad: " + path("makers.csv") +
                 ":3: unit_price: the point in \"1.200\" may be a decimal mark, or stand between thousands; ");
}

BOOST_FIXTURE_TEST_CASE(a_faulty_lookup_ends_the_run_with_its_place, Shop) {
  const auto error_for = [&](const std::string& file) {
    write("makers.csv", file);
    return std::string(test::error_of([&] {
                         results(mapping("join: [{lookup: maker, by: {id: qty}}], compute: {t: maker.name}"), {});
                       }).what());
  };
  BOOST_TEST(test::contains(error_for("id,name\n1,a\nn/a,b\n"), "makers.csv:3: id: expected a decimal number"));
  BOOST_TEST(test::contains(error_for("id,name\n1,a\n2,b,c\n"), "makers.csv:3:"));
  BOOST_TEST(test::contains(error_for("id,nmae\n1,a\n"), "nmae"));
}

BOOST_FIXTURE_TEST_CASE(many_rows_find_their_matches_in_a_large_lookup, Shop) {
  std::string makers = "id,name\n";
  for (int i = 0; i < 20'000; ++i) makers += std::to_string(i % 10'000) + ",n" + std::to_string(i) + '\n';
  write("makers.csv", makers);
  std::vector<Row> rows;
  std::string expected;
  for (int i = 0; i < 300; ++i) {
    rows.push_back({{"qty", std::to_string(i * 41)}});
    for (int id = i * 41; id < 20'000 && i * 41 < 10'000 && i % 3 != 0; id += 10'000) {
      expected += std::to_string(i) + " n" + std::to_string(id) + "; ";
    }
  }
  BOOST_TEST(results(mapping("join: [{lookup: maker, by: {id: qty}, match: all, missing: drop}], compute: {t: "
                             "maker.name}, where: qty % 3 <> 0"),
                     rows) == expected);
}

BOOST_FIXTURE_TEST_CASE(later_columns_and_the_filter_see_earlier_columns, Shop) {
  BOOST_TEST(results(mapping("compute: {half decimal(0): qty / 2, qty: half * rate}, where: qty > 10"),
                     {{{"qty", "3"}, {"rate", "10"}}, {{"qty", "2"}, {"rate", "10"}}, {}}) == "0 2 20; ");
}

BOOST_FIXTURE_TEST_CASE(a_failed_computation_spoils_only_a_row_that_is_kept, Shop) {
  const std::vector<Row> rows = {{{"qty", "0"}}, {{"qty", "4"}}};
  BOOST_TEST(results(mapping("compute: {a: 1 / qty, b: 2 / qty}"), rows) == "1 0.25 0.5; 0 is bad: division by zero; ");
  BOOST_TEST(results(mapping("compute: {a: 1 / qty}, where: qty <> 0"), rows) == "1 0.25; ");
  BOOST_TEST(results(mapping("where: 1 / qty > 0"), rows) == "1; 0 is bad: division by zero; ");
}

BOOST_FIXTURE_TEST_CASE(a_parameter_with_no_value_stops_only_a_run, Shop) {
  const Mapping loaded = mapping("where: qty > unset");
  BOOST_TEST(test::contains(test::error_of([&] { results(loaded, {}); }).what(), "--set unset="));
}

BOOST_FIXTURE_TEST_CASE(build_passes_over_what_is_not_known_yet, Shop) {
  const Mapping loaded =
      mapping("compute: {a: qty + 1, b: a * rate, c: b + sum(parts.n)}, where: count(parts) > 0", "build");
  const std::vector<Row> rows = {{{"qty", "1"}, {"rate", "5"}, {"sum(parts.n)", "7"}, {"count(parts)", "2"}},
                                 {{"count(parts)", "0"}}};
  BOOST_TEST(results(loaded, rows, Direction::build, Needs::input) == "0 2 null null; 1 null null null; ");
  BOOST_TEST(results(loaded, rows, Direction::build, Needs::input | Needs::outer_rows) ==
             "0 2 10 null; 1 null null null; ");
  BOOST_TEST(results(loaded, rows, Direction::build, Needs::everything) == "0 2 10 17; ");
}

BOOST_AUTO_TEST_SUITE_END()
