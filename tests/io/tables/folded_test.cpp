#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "mapper/flatten.hpp"
#include "tests/io/tables/table_support.hpp"
#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(folded_tables)

const char* const products = R"(
tree:
  d/p:
    $loop: products
    "@sku": sku
    "@name": name
    i: {$loop: images, $column: url, "@alt": alt}
    s: {$loop: sizes, $column: size decimal}
text: {decimal: ","}
tables:
  images: {repeat: {headings: {url: "Image {n}"}, times: 2, after: sku}}
  sizes: {repeat: {in: sizes, separator: ;}})";
const std::string product_headings = "sku,Image 1,alt1,Image 2,alt2,name,sizes\n";

BOOST_AUTO_TEST_CASE(numbered_headings_and_a_list_are_rows_in_both_directions) {
  const std::string table = product_headings + "A,a,front,b,,Tin,\"1,5;2\"\nB,,,,,Lid,\n";
  const std::string document =
      R"(<d><p sku="A" name="Tin"><i alt="front">a</i><i>b</i><s>1.5</s><s>2</s></p><p sku="B" name="Lid"/></d>)";
  BOOST_TEST(built(products, {{"products.csv", table}}) == document);
  BOOST_TEST(tables_of(products, document) == table);
}

BOOST_AUTO_TEST_CASE(gaps_spaces_and_missing_later_headings_do_no_harm) {
  BOOST_TEST(built(products, {{"products.csv", "SKU,name,image_1,alt1,image 2,sizes\nA,,,,b, 1 ;; 2;\n"}}) ==
             R"(<d><p sku="A"><i>b</i><s>1</s><s>2</s></p></d>)");
}

BOOST_AUTO_TEST_CASE(a_line_with_a_value_past_times_or_a_bad_item_is_bad) {
  Building building(products);
  BOOST_TEST(building.with_rejects().xml(
                 {{"products.csv", "sku,name,image 1,alt1,alt5,sizes\nA,,a,,e,\nB,,,,,x\nC,,c,,,\n"}}) ==
             R"(<d><p sku="C"><i>c</i></p></d>)");
  BOOST_TEST(building.rejects() == "2,products,alt5;3,products,sizes;");
}

BOOST_AUTO_TEST_CASE(a_row_that_has_no_room_or_would_not_read_back_is_bad) {
  const Flattened result = flatten_documents(
      R"(tree: {d/p: {$loop: p, "@k": k, t: {$loop: t, "@v": v}}}
tables: {t: {repeat: {in: tags, times: 2}}})",
      {"<d><p k='1'>\n<t v='a|b'/>\n<t/>\n<t v=' c'/><t v='d'/><t v='e'/>\n<t v='f'/></p></d>"}, with_rejects());
  BOOST_TEST(result.tables == "k,tags\n1,d|e\n");
  for (const char* reason : {"holds the separator", "has no value", "outer white space", "has room for 2"}) {
    BOOST_TEST(contains(result.rejects, reason));
  }
}

BOOST_AUTO_TEST_CASE(a_mistake_in_repeat_or_rename_is_a_mapping_error) {
  const auto cause_of = [](const std::string& tables) {
    return error_of([&] {
             return parse_mapping("tree: {d/p: {$loop: p, k: v1, t: {$loop: t, v: v, w: w}}}\ntables: " + tables);
           })
        .cause();
  };
  BOOST_TEST(contains(cause_of("{t: {repeat: {times: 2}}}"), "two columns named v1"));
  BOOST_TEST(contains(cause_of("{t: {repeat: {in: list}}}"), "t has 2 columns"));
  BOOST_TEST(contains(cause_of("{t: {repeat: {times: 2, headings: {x: 'x{n}'}}}}"), "no column \"x\""));
  BOOST_TEST(contains(cause_of("{t: {repeat: {times: 2, headings: {v: x}}}}"), "no {n}"));
  BOOST_TEST(contains(cause_of("{p: {repeat: {times: 2}}}"), "inside another"));
  BOOST_TEST(contains(cause_of("{t: {rename: {x: y}}}"), "no column \"x\""));
  BOOST_TEST(contains(cause_of("{t: {rename: {v1: y}}}"), "not among the columns"));
  BOOST_TEST(contains(cause_of("{t: {rename: {v: W}}}"), "two columns named"));
}

BOOST_AUTO_TEST_CASE(rename_changes_some_headings_in_both_directions) {
  const std::string yaml = R"(tree: {d/p: {$loop: p, "@a": a, "@b": b, "@c": c}}
tables: {p: {rename: {a: Article No., "Größe in cm" : c
}
}
})";
  const std::string table = "Article No.,b,Größe in cm\n1,2,3\n";
  BOOST_TEST(tables_of(yaml, built(yaml, {{"p.csv", table}})) == table);
}

/// Shops, whose products have folded images and tags, and plain offers beside them.
std::string random_shops(std::mt19937& random, int count) {
  std::string xml = "<d>";
  for (int shop = 0; shop < count; ++shop) {
    xml += fmt::format(R"(<shop id="{}">)", shop);
    for (int product = 1 + static_cast<int>(random() % 3); product > 0; --product) {
      xml += fmt::format(R"(<p sku="{}">)", random() % 100);
      for (auto image = random() % 4; image > 0; --image) xml += fmt::format(R"(<i n="{}">a,"b</i>)", random() % 9);
      for (auto tag = random() % 5; tag > 0; --tag) xml += fmt::format("<t>t {}</t>", random() % 9);
      xml += fmt::format("<o>{}</o></p>", random() % 9);
    }
    xml += "</shop>";
  }
  return xml + "</d>\n";
}

BOOST_AUTO_TEST_CASE(any_document_comes_back_through_any_format_threads_and_memory) {
  Building building(R"(
tree:
  d/shop:
    $loop: shops
    "@id": id
    p: {$loop: products, "@sku": sku, i: {$loop: images, "@n": n integer, $column: url}, t: {$loop: tags, $column: tag},
        o: {$loop: offers, $column: offer}}
tables: {images: {repeat: {times: 3}}, tags: {repeat: {in: tags}}})");
  std::mt19937 random(1);
  for (const Destination& place : {Destination{"csv/"}, {"json/", "jsonl"}, {"t.xlsx"}, {"t.db"}})
    BOOST_TEST_CONTEXT(place.location) {
      const std::string document = random_shops(random, 300);
      const std::vector<std::string> tables = {building.scratch.path(place.location)};
      FlattenOptions options{.piece_bytes = 1 + random() % 500};
      options.threads = building.options.threads = 1 + random() % 3;
      building.options.memory = random() % 2 == 0 ? 1 : 1 << 24;
      flatten(building.mapping(), std::vector{building.scratch.write("in.xml", document)},
              Destination{tables.front(), place.format}, options);
      build(building.mapping(), tables, {building.scratch.path("out.xml")}, building.options);
      BOOST_TEST((building.scratch.read("out.xml") == document));
    }
  BOOST_TEST(building.scratch.run("ls csv").out == "offers.csv\nproducts.csv\nshops.csv\n");
}

BOOST_AUTO_TEST_CASE(append_adds_a_parent_with_its_folded_rows) {
  BOOST_TEST(
      Building(products).appended(R"(<d><p sku="A"/></d>)", {{"products.csv", product_headings + "B,b,,,,,1\n"}}) ==
      R"(<d><p sku="A"/><p sku="B"><i>b</i><s>1</s></p></d>)");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
