#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "mapper/check.hpp"
#include "mapper/split.hpp"
#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"

using namespace xmlmap;
using namespace xmlmap::test;

BOOST_AUTO_TEST_SUITE(groups)

std::string load_error(const std::string& yaml) {
  return error_of([&] { return parse_mapping(yaml); }).what();
}

BOOST_AUTO_TEST_CASE(mistakes_are_found_when_the_mapping_loads) {
  const std::string tree =
      "tree: {d/o: {$loop: o, '@k': k, a: {$loop: a, $column: x integer}, b: {$loop: b, $column: y}}}\n";
  for (const auto& [tables, message] : std::vector<std::pair<std::string, std::string>>{
           {"o: {flatten: {compute: {n: sum(a.x + b.y)}}}", "rows of one table"},
           {"o: {flatten: {compute: {n: count(*)}}}", "rows of one table"},
           {"o: {flatten: {compute: {n: count(aa)}}}", "no loop \"aa\" inside o"},
           {"o: {flatten: {compute: {n: a.x}}}", "a has many rows"},
           {"o: {flatten: {compute: {n: max(sum(a.x))}}}", "inside another"},
           {"o: {flatten: {compute: {n: 'max(1, 2)'}}}", "greatest"},
           {"a: {flatten: {where: row_number() < 3}}", "cannot decide"},
           {"o: {flatten: {compute: {n: sum(a.z)}}}, a: {flatten: {compute: {z: n}}}", "depends on itself"},
           {"o: {build: {compute: {n: count(a)}}}, a: {build: {compute: {x: n}}}", "cannot use it"},
           {"a: {flatten: {summarize: {of: b}}}", "a table of its own"},
           {"s: {flatten: {summarize: {of: [o, a]}}}", "counted twice"},
           {"a: {flatten: {join: {table: b, by: {z: x}}}}", "b has no column \"z\""}}) {
    const std::string error = load_error(fmt::format("{}tables: {{{}}}", tree, tables));
    BOOST_TEST(contains(error, message), tables << " gave " << error);
  }
}

BOOST_AUTO_TEST_CASE(a_null_leaves_its_element_out_with_constants_and_computed_attributes) {
  BOOST_TEST(
      built(R"(
tree:
  d/r:
    $loop: r
    $each: {"*Amount|Fee": {"@in": {$compute: upper(currency)}, "@v": {$value: 1}}}
    "@c": currency
    NetAmount: net decimal
    GrossAmount: {$compute: net * 1000, $format: "#,##0.00", "@v": {$value: 2}}
    Part: {Name: {$compute: "'x' || currency"}, Note: note}
    Due: {$compute: date(day) + 1, $format: dd.MM.yyyy}
tables: {r: {columns: [currency, net, note, day]}})",
            {{"r.csv", "currency,net,note,day\neur,1.5,,2027-01-31\nusd,,,\n"}}) ==
      R"(<d><r c="eur"><NetAmount in="EUR" v="1">1.5</NetAmount><GrossAmount v="2" in="EUR">1,500.00</GrossAmount>)"
      R"(<Part><Name>xeur</Name></Part><Due>01.02.2027</Due></r><r c="usd"><Part><Name>xusd</Name></Part></r></d>)");
}

BOOST_AUTO_TEST_CASE(texts_that_are_numbers_have_no_greatest) {
  const std::string yaml =
      "tree: {d: {$loop: d, a: {$loop: a, $column: v}}}\ntables: {a: {output: false}, d: {flatten: {compute: {m: ";
  const std::string xml = "<d><a>9</a><a>10</a></d>";
  BOOST_TEST(
      contains(error_of([&] { return tables_of(yaml + "max(a.v)}}}}", xml); }).what(), "another order as numbers"));
  BOOST_TEST(tables_of(yaml + "max(decimal(a.v))}}}}", xml) == "d_row,m\n1,10\n");
  BOOST_TEST(tables_of(yaml + "max(text(a.v))}}}}", xml) == "d_row,m\n1,9\n");
}

BOOST_AUTO_TEST_CASE(distinct_values_that_do_not_fit_in_memory_are_counted_on_disk) {
  constexpr int values = 5000;
  std::string xml = "<d>";
  for (const char* places : {".0", ".00"}) {
    xml += "<g>";
    for (int value = 1; value <= values; ++value) xml += "<a>" + std::to_string(value) + places + "</a>";
    xml += "</g>";
  }
  FlattenOptions options;
  options.memory = 64 << 10;
  options.tables = {"all"};
  BOOST_TEST(flatten_documents(R"(
tree: {d/g: {$loop: g, a: {$loop: a, $column: v decimal}}}
tables: {all: {flatten: {summarize: {of: g}, compute: {groups: count(*), n: count(distinct v), total: sum(distinct v)}}}})",
                               {xml + "</d>"}, options)
                 .tables == "groups,n,total\n2,5000,12502500.0\n");
}

BOOST_AUTO_TEST_CASE(totals_and_numbers_follow_recursion_and_overlapping_loops) {
  BOOST_TEST(tables_of(R"(
tree: {d/p: {$loop: p, "@v": v integer, p: {$like: p}}}
tables: {p: {flatten: {compute: {below: sum(p.v), no: row_number(), record: row_number(document)}}}})",
                       "<d><p v='1'><p v='2'><p v='4'/></p><p v='8'/></p><p v='16'/></d>") ==
             "p_row,parent_p_row,v,below,no,record\n1,,1,14,1,1\n2,1,2,4,1,2\n3,2,4,0,1,3\n4,1,8,0,2,4\n5,,16,0,2,5\n");
  BOOST_TEST(tables_of(R"(
tree: {d: {$loop: d, //p: {$loop: p, "@v": v}}}
tables: {p: {flatten: {compute: {no: row_number()}}}, d: {flatten: {compute: {all: string_agg(p.v)}}}})",
                       "<d><p v='a'><x/><p v='b'><x/></p><x/></p><p v='c'/></d>") ==
             "d_row,all\n1,\"a,b,c\"\n\nd_row,v,no\n1,a,1\n1,b,2\n1,c,3\n");
}

BOOST_AUTO_TEST_CASE(flatten_gives_inner_rows_the_totals_around_them) {
  BOOST_TEST(tables_of(R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, a: {$loop: a, $column: v integer}}}
tables:
  o: {output: false, flatten: {compute: {total: sum(a.v)}}}
  a: {flatten: {compute: {share: v / total}}})",
                       "<d><o k='x'><a>1</a><a>3</a></o></d>") == "k,v,share\nx,1,0.25\nx,3,0.75\n");
}

BOOST_AUTO_TEST_CASE(a_row_that_fails_on_a_total_which_counts_it_is_not_rejected_under_that_total) {
  const auto flattened = [](const std::string& share) {
    return flatten_documents(R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, a: {$loop: a, $column: v integer}}}
tables:
  o: {flatten: {compute: {n: count(a), total: sum(a.v)}}}
  a: {flatten: {compute: {share: ')" +
                                 share + "'}}}",
                             {"<d><o k='x'><a>1</a><a>-1</a><a>bad</a></o></d>"}, with_rejects());
  };
  BOOST_TEST(contains(error_of([&] { return flattened("v / total"); }).what(), "a.share: division by zero"));
  BOOST_TEST(flattened("try(v / total)").tables == "k,n,total\nx,2,0\n\nk,v,share\nx,1,\nx,-1,\n");
}

BOOST_AUTO_TEST_CASE(a_stated_total_is_checked_against_all_rows_even_if_none_is_written) {
  const std::string yaml = "tree: {d: {$loop: d, '@n': {$count: a}, a: {$loop: a, $column: v integer}}}";
  FlattenOptions options = with_rejects();
  options.tables = {"d"};
  const Flattened result = flatten_documents(yaml, {"<d n='2'><a>x</a><a/></d>", "<d n='3'><a/></d>", "<d/>"}, options);
  BOOST_TEST(result.tables == "d_row\n1\n3\n");
  BOOST_TEST(contains(result.rejects,
                      R"(2.xml,1,d,,"the document's total does not match its rows: @n is ""3"", count(a) is 1")"));
}

BOOST_AUTO_TEST_CASE(a_file_with_stated_totals_is_read_in_parts_and_still_checked) {
  const Scratch scratch;
  const Mapping mapping = parse_mapping("tree: {d: {'@n': {$count: a}, a: {$loop: a, $column: v}}}");
  FlattenOptions options;
  options.piece_bytes = 8;
  const std::string rows = "<a>1</a><a>2</a><a>3</a><a>4</a></d>";
  const std::vector<FilePart> parts = split_file(mapping, scratch.write("good.xml", "<d n='4'>" + rows), 10, options);
  CsvTables tables;
  for (const FilePart& part : parts) flatten(mapping, part, tables.target(), options);
  BOOST_TEST(parts.size() > 1U);
  BOOST_TEST(tables.text() == "v\n1\n2\n3\n4\n");
  const std::string bad = scratch.write("bad.xml", "<d n='5'>" + rows);
  BOOST_TEST(contains(error_of([&] { return split_file(mapping, bad, 10, options); }).what(), "count(a) is 4"));
}

const std::string ledger = R"(
tree:
  d:
    account: {$loop: accounts, "@id": id, "@closing": closing decimal}
    entry: {$loop: entries, "@account": account, $column: amount decimal}
lookups:
  moves: {summarize: {of: entries, by: account}, compute: {total: sum(amount)}}
tables:
  accounts:
    columns: [id, opening]
    build:
      join: {lookup: moves, by: {account: id}}
      compute: {closing: 'opening + coalesce(moves.total, 0)'})";
const TableFiles ledger_tables = {{"accounts.csv", "id,opening\nA,10\nB,20\n"},
                                  {"entries.csv", "account,amount\nA,1\nA,x\nA,2\n"}};

BOOST_AUTO_TEST_CASE(a_lookup_can_be_a_summary_of_the_rows_that_are_written) {
  Building building(ledger);
  const std::string xml = building.with_rejects().xml(ledger_tables);
  BOOST_TEST(xml == R"(<d><account id="A" closing="13"/><account id="B" closing="20"/>)"
                    R"(<entry account="A">1</entry><entry account="A">2</entry></d>)");
  BOOST_TEST(contains(error_of([&] { building.appended(xml, ledger_tables); }).what(), "cannot keep up to date"));
  BOOST_TEST(contains(check(building.mapping()), "The summary moves holds its rows"));
}

BOOST_AUTO_TEST_CASE(build_joins_only_within_each_document) {
  Building building(R"(
tree: {d: {$loop: d, $key: k, "@k": k, a: {$loop: a, "@to": to, $column: name}, b: {$loop: b, "@id": id, $column: name}}}
tables: {a: {columns: [k, to], build: {join: {table: b, by: {id: to}, missing: reject}, compute: {name: b.name}}}})");
  building.with_rejects().run(
      {{"d.csv", "k\n1\n2\n"}, {"a.csv", "k,to\n1,x\n2,x\n2,y\n"}, {"b.csv", "k,id,name\n1,x,p\n1,y,q\n2,x,r\n"}},
      "{k}.xml");
  BOOST_TEST(building.scratch.read("2.xml") == "<d k=\"2\"><a to=\"x\">r</a><b id=\"x\">r</b></d>\n");
  BOOST_TEST(building.rejects() == "4,a,;");
}

BOOST_AUTO_TEST_CASE(a_summary_row_that_the_schema_refuses_takes_its_parent_along) {
  Building building(R"(
schema: s.xsd
tree: {d/o: {$loop: o, $key: k, "@k": k, s: {$loop: s, $column: total integer}, l: {$loop: l, $column: v integer}}}
tables: {s: {build: {summarize: {of: l}, compute: {total: sum(l.v)}}}})");
  building.scratch.write("s.xsd",
                         R"(<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="d"><complexType><sequence>
<element name="o" maxOccurs="9"><complexType><sequence><element name="s" type="byte"/><element name="l" maxOccurs="9"/>
</sequence><attribute name="k"/></complexType></element></sequence></complexType></element></schema>)");
  BOOST_TEST(building.with_rejects().xml({{"o.csv", "k\n1\n2\n"}, {"l.csv", "k,v\n1,100\n1,100\n2,5\n"}}) ==
             R"(<d><o k="2"><s>5</s><l>5</l></o></d>)");
  BOOST_TEST(building.summary.rejects == 1U);
}

BOOST_AUTO_TEST_CASE(append_refuses_what_it_cannot_renew) {
  Building summary(R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, s: {$loop: s, $column: n integer}, l: {$loop: l, $column: v}}}
tables: {s: {build: {summarize: {of: l}, compute: {n: count(l)}}}})");
  const std::string old = R"(<d><o k="1"><s>1</s><l>a</l></o></d>)";
  BOOST_TEST(summary.appended(old, {{"o.csv", "k\n2\n"}, {"l.csv", "k,v\n2,b\n2,c\n"}}) ==
             R"(<d><o k="1"><s>1</s><l>a</l></o><o k="2"><s>2</s><l>b</l><l>c</l></o></d>)");
  BOOST_TEST(contains(error_of([&] {
                        summary.appended(old, {{"l.csv", "k,v\n1,b\n"}});
                      }).what(),
                      "change the summary s"));

  Building input("tree: {d: {'@t': {$compute: sum(l.w)}, l: {$loop: l, $column: v}}}\ntables: {l: {columns: [v, w]}}");
  BOOST_TEST(contains(error_of([&] {
                        input.appended("<d t='1'><l>a</l></d>", {{"l.csv", "v,w\nb,2\n"}});
                      }).what(),
                      "does not hold"));
}

BOOST_AUTO_TEST_CASE(append_totals_the_rows_of_parents_that_it_leaves_alone) {
  Building building(R"(
tree: {d: {"@max": {$compute: max(l.v)}, "@sum": {$sum: l.v}, o: {$loop: o, $key: k, "@k": k, "@n": {$count: l}, l: {$loop: l, $column: v integer}}}})");
  BOOST_TEST(building.appended(R"(<d max="9" sum="11"><o k="1" n="1"><l>9</l></o><o k="2" n="1"><l>2</l></o></d>)",
                               {{"l.csv", "k,v\n2,3\n"}}) ==
             R"(<d max="9" sum="14"><o k="1" n="1"><l>9</l></o><o k="2" n="2"><l>2</l><l>3</l></o></d>)");
}

BOOST_AUTO_TEST_CASE(append_counts_only_the_rows_whose_predicates_hold) {
  Building building("tree: {d: {'@n': {$count: l}, \"g[k='a']\": {l: {$loop: l, $column: v}}}}");
  BOOST_TEST(
      building.appended(R"(<d n="1"><g><l>1</l><k>b</k></g><g><k>a</k><l>2</l></g></d>)", {{"l.csv", "v\n3\n"}}) ==
      R"(<d n="2"><g><l>1</l><k>b</k></g><g><k>a</k><l>2</l><l>3</l></g></d>)");
}

BOOST_AUTO_TEST_CASE(a_group_with_a_key_rejects_each_row_that_differs_from_its_first) {
  Building building("tree: {d/g: {$group: true, $key: id, '@id': id, '@x': x decimal, l: {$loop: l, $column: v}}}");
  const std::string xml = building.with_rejects().xml({{"l.csv", "id,x,v\n1,1,a\n1,2,b\n1,2,c\n2,2,d\n1,1.0,e\n"}});
  BOOST_TEST(xml == R"(<d><g id="1" x="1"><l>a</l><l>e</l></g><g id="2" x="2"><l>d</l></g></d>)");
  BOOST_TEST(building.rejects() == "3,l,x;4,l,x;");
  BOOST_TEST(building.appended(xml, {{"l.csv", "id,x,v\n1,3,f\n2,2,g\n"}}) ==
             R"(<d><g id="1" x="1"><l>a</l><l>e</l></g><g id="2" x="2"><l>d</l><l>g</l></g></d>)");
  BOOST_TEST(building.rejects() == "2,g,x;");
}

BOOST_AUTO_TEST_CASE(a_split_that_would_drop_rows_or_overfill_a_part_is_refused) {
  Building filtered(R"(
tree: {d/o: {$loop: o, $key: k, "@k": k, l: {$loop: l, $column: v integer}}}
tables: {o: {build: {where: sum(l.v) > 1}}})");
  const TableFiles tables = {{"o.csv", "k\n1\n"}, {"l.csv", "k,v\n1,1\n1,1\n"}};
  filtered.options.split_by("l=1");
  BOOST_TEST(contains(filtered.error(tables, "p{n}.xml").what(), "needs its totals"));
  filtered.options.split_by("o=1");
  filtered.run(tables, "p{n}.xml");
  BOOST_TEST(filtered.summary.tables[1].rows == 2U);

  Building recursive("tree: {d/p: {$loop: p, '@v': v, p: {$like: p}}}");
  recursive.options.split_by("p=1");
  BOOST_TEST(contains(recursive.error({{"p.csv", "p_row,parent_p_row,v\n1,,a\n2,1,b\n"}}, "p{n}.xml").what(),
                      "inside each other"));
}

BOOST_AUTO_TEST_CASE(a_split_by_table_continues_a_parent_and_leaves_none_empty) {
  Building building(R"(
tree: {d: {"@no": {$compute: document_number()}, o: {$loop: o, $key: k, "@k": k, "@n": {$count: l}, l: {$loop: l, $column: v}}}})");
  building.options.split_by("l=2");
  building.run({{"o.csv", "k\n1\n2\n3\n"}, {"l.csv", "k,v\n1,a\n1,b\n2,c\n2,d\n2,e\n"}}, "p{n}.xml");
  BOOST_TEST(building.scratch.run("cat p1.xml p2.xml p3.xml").out ==
             "<d no=\"1\"><o k=\"1\" n=\"2\"><l>a</l><l>b</l></o></d>\n"
             "<d no=\"2\"><o k=\"2\" n=\"2\"><l>c</l><l>d</l></o></d>\n"
             "<d no=\"3\"><o k=\"2\" n=\"1\"><l>e</l></o><o k=\"3\" n=\"0\"/></d>\n");
  BOOST_TEST(building.summary.tables[0].rows == 3U);
}

BOOST_AUTO_TEST_SUITE_END()
