#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "tests/io/tables/table_support.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(converting)

const std::string bare_xml = "xml: {indent: 0, declaration: false}\n";

struct Orders : Scratch {
  Orders() {
    write("a.yaml",
          "tree: {POs/PO: {$loop: orders, No: id, Remark: remark, Item: {$loop: lines, '@code': sku, '@n': qty}}}");
    write("b.yaml", bare_xml +
                        "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, '@units': {$sum: lines.qty}, "
                        "l: {$loop: lines, '@s': sku, '@q': qty integer}}}");
    write("r.yaml", bare_xml + R"(
tree: {f/o: {$loop: orders, "@id": id integer, "@units": {$sum: lines.qty}, l: {$loop: lines, "@s": sku, "@q": qty integer}}}
tables:
  orders: {record: O, columns: [{name: id, width: 3}]}
  lines: {record: L, columns: [{name: sku, width: 2}, {name: qty, width: 3}]})");
    write("in.xml",
          "<POs><PO><Item code='a' n='2'/><Item code='b' n='3'/><No>7</No><Remark>soon</Remark></PO>\n"
          "<PO><No>8</No></PO></POs>");
  }
  const std::string converted =
      R"(<d><o id="7" units="5"><l s="a" q="2"/><l s="b" q="3"/></o><o id="8" units="0"/></d>)"
      "\n";
};

BOOST_FIXTURE_TEST_CASE(tables_meet_by_name_whatever_their_keys_and_what_is_left_behind_is_named, Orders) {
  const Outcome outcome = run("xmlmap convert in.xml --from a.yaml --to b.yaml");
  BOOST_TEST(outcome.out == converted, outcome.err);
  BOOST_TEST(contains(outcome.err, "b.yaml leaves behind orders.remark\n"), outcome.err);
  write("out.xml", converted);
  BOOST_TEST(
      contains(failure_of(*this, "xmlmap convert out.xml --from b.yaml --to a.yaml", 2), "has no column remark"));
}

BOOST_FIXTURE_TEST_CASE(a_flat_table_takes_columns_from_the_tables_around_it, Orders) {
  write("flat.yaml", bare_xml + "tree: {d/l: {$loop: lines, '@of': ID, '@s': sku}}");
  const Outcome outcome = run("xmlmap convert in.xml --from a.yaml --to flat.yaml");
  BOOST_TEST(outcome.out == "<d><l of=\"7\" s=\"a\"/><l of=\"7\" s=\"b\"/></d>\n", outcome.err);
  BOOST_TEST(contains(outcome.err, "lines.ID comes from orders"), outcome.err);
}

BOOST_FIXTURE_TEST_CASE(a_parents_key_is_not_taken_for_a_childs_column_of_the_same_name, Orders) {
  write("a.yaml", "tree: {r/o: {$loop: orders, '@id': id, l: {$loop: lines, '@id': id, '@s': sku, '@q': qty}}}");
  write("in.xml", "<r><o id='7'><l id='8' s='a' q='2'/><l id='9' s='b' q='3'/></o><o id='8'/></r>");
  BOOST_TEST(output_of(*this, "xmlmap convert in.xml --from a.yaml --to b.yaml") == converted);
}

BOOST_FIXTURE_TEST_CASE(all_four_ways_agree, Orders) {
  const std::string records = output_of(*this, "xmlmap convert in.xml --from a.yaml --to r.yaml");
  BOOST_TEST(records == "O  7\nLa   2\nLb   3\nO  8\n");
  write("in.txt", records);
  BOOST_TEST(output_of(*this, "xmlmap convert in.txt --from r.yaml --to b.yaml") == converted);
  BOOST_TEST(output_of(*this, "xmlmap convert - --from r.yaml --to r.yaml < in.txt") == records);
  output_of(*this, "xmlmap convert in.txt --from r.yaml --to r.yaml -o r.xml && xmlmap flatten r.xml -m r.yaml -o t/");
  BOOST_TEST(output_of(*this, "xmlmap convert r.xml --from r.yaml --to b.yaml") == converted);
  BOOST_TEST(output_of(*this, "xmlmap convert t/orders.csv t/lines.csv --to r.yaml") == records);
}

BOOST_FIXTURE_TEST_CASE(rejects_of_every_step_name_the_inputs_lines_and_totals_leave_them_out, Orders) {
  write("a.yaml", "tree: {POs/PO: {$loop: orders, No: id integer, Item: {$loop: lines, '@code': sku, '@n': qty}}}");
  write("more.xml",
        "<POs>\n<PO><No>x</No></PO>\n<PO><No>9</No><Item code='c' n='1'/><Item code='d' n='many'/>\n"
        "<Item code='long' n='4'/></PO></POs>");
  const std::string convert = "xmlmap convert in.xml more.xml --from a.yaml --to r.yaml ";
  BOOST_TEST(failure_of(*this, convert + "-o out.txt", 1).starts_with("more.xml:2: orders.id: "));
  BOOST_TEST(
      contains(failure_of(*this, convert + "-o out.txt --rejects r.csv --max-rejects 2", 1), "more.xml:4: lines.sku"));
  BOOST_TEST(!has("out.txt"));
  failure_of(*this, convert + "-o out.txt --rejects r.csv", 3);
  BOOST_TEST(read("out.txt").ends_with("O  8\nO  9\nLc   1\n"));
  BOOST_TEST(output_of(*this, "cut -d, -f1-4 r.csv") ==
             "source,line,table,column\nmore.xml,2,orders,id\nmore.xml,3,lines,qty\nmore.xml,4,lines,sku\n");

  write("in.txt", "O  7\nLa   2\nLb   x\nO  7\n");
  failure_of(*this, "xmlmap convert in.txt --from r.yaml --to b.yaml -o out.xml --rejects r.csv", 3);
  BOOST_TEST(output_of(*this, "cut -d, -f1-4 r.csv") ==
             "source,line,table,column\nin.txt,3,lines,qty\nin.txt,4,orders,id\nin.txt,2,lines,id\n");
}

BOOST_FIXTURE_TEST_CASE(a_whole_of_the_output_never_lacks_a_row_that_the_input_mapping_refused, Orders) {
  write("typed.yaml", "tree: {POs/PO: {$loop: orders, No: id, Item: {$loop: lines, '@code': sku, '@n': qty integer}}}");
  write("in.xml", "<POs><PO><No>7</No><Item n='x'/><Item n='2'/></PO><PO><No>8</No><Item n='3'/></PO></POs>");
  write("in.txt", "O  7\nLa   x\nLb   2\nO  8\nLc   3\n");
  const std::string rest = "$whole: true, '@id': id, l: {$loop: lines, $column: qty integer}}}";
  write("loop.yaml", bare_xml + "tree: {d/o: {$loop: orders, " + rest);
  write("group.yaml", bare_xml + "tree: {d/o: {$group: true, " + rest);
  for (const char* const how : {"in.xml --from typed.yaml --to loop.yaml", "in.txt --from r.yaml --to loop.yaml",
                                "in.xml --from a.yaml --to group.yaml"}) {
    const Outcome outcome = run(fmt::format("xmlmap convert {} --rejects r.csv", how));
    BOOST_TEST(outcome.out == "<d><o id=\"8\"><l>3</l></o></d>\n", how << ": " << outcome.out << outcome.err);
  }
  BOOST_TEST(contains(failure_of(*this, "xmlmap convert in.xml --from typed.yaml --to group.yaml --rejects r.csv", 1),
                      "o is a $whole in group.yaml"));
}

BOOST_FIXTURE_TEST_CASE(the_blank_row_of_a_kept_parent_is_written_only_where_it_stands_for_that_parent, Orders) {
  write("a.yaml",
        "tree: {POs/PO: {$loop: orders, No: id, Item: {$loop: lines, $keep-parent: true, '@code': sku, '@n': qty}}}");
  BOOST_TEST(output_of(*this, "xmlmap convert in.xml --from a.yaml --to b.yaml") == converted);
  write("flat.yaml", bare_xml + "tree: {d/l: {$loop: lines, '@of': id, '@s': sku}}");
  BOOST_TEST(output_of(*this, "xmlmap convert in.xml --from a.yaml --to flat.yaml").ends_with("<l of=\"8\"/></d>\n"));
}

BOOST_FIXTURE_TEST_CASE(a_value_too_wide_for_its_record_is_blamed_on_its_row_of_the_table, Orders) {
  write("orders.csv", "orders_row,id\n1,7\n");
  write("lines.csv", "orders_row,sku,qty\n1,a,1\n1,long,2\n");
  BOOST_TEST(failure_of(*this, "xmlmap convert orders.csv lines.csv --to r.yaml -o out.txt", 1)
                 .starts_with("lines.csv:3: lines.sku"));
  failure_of(*this, "xmlmap convert orders.csv lines.csv --to r.yaml -o out.txt --rejects r.csv --rejected-rows again/",
             3);
  BOOST_TEST(read("again/lines.csv") == "orders_row,sku,qty\n1,long,2\n");
}

BOOST_FIXTURE_TEST_CASE(it_splits_appends_and_validates_as_build_does, Orders) {
  output_of(*this, "xmlmap convert in.xml --from a.yaml --to r.yaml --split 1 -o 'part{n}.txt'");
  BOOST_TEST(read("part2.txt") == "O  8\n");
  output_of(*this,
            "for part in part?.txt; do xmlmap convert $part --from r.yaml --to b.yaml --append -o out.xml; done");
  BOOST_TEST(read("out.xml") == converted);
  write("d.dtd",
        "<!ELEMENT d (o*)><!ELEMENT o (l+)><!ATTLIST o id CDATA #IMPLIED units CDATA #IMPLIED>"
        "<!ELEMENT l EMPTY><!ATTLIST l s CDATA #IMPLIED q CDATA #IMPLIED>");
  BOOST_TEST(failure_of(*this, "xmlmap convert in.xml --from a.yaml --to b.yaml --schema d.dtd", 1)
                 .starts_with("in.xml:2: orders"));
}

BOOST_FIXTURE_TEST_CASE(a_parameter_goes_to_each_mapping_that_has_it, Orders) {
  write("a.yaml", read("a.yaml") + "\nparams: {first: '7'}\ntables: {orders: {flatten: {where: id = first}}}");
  write("b.yaml", bare_xml + "params: {by: x}\ntree: {d: {'@by': {$ref: by}, o: {$loop: orders, '@id': id}}}");
  const std::string convert = "xmlmap convert in.xml --from a.yaml --to b.yaml --set first=8 --set by=me";
  BOOST_TEST(output_of(*this, convert) == "<d by=\"me\"><o id=\"8\"/></d>\n");
  BOOST_TEST(contains(failure_of(*this, convert + " --set bye=1", 2), "no parameter"));
}

BOOST_FIXTURE_TEST_CASE(no_input_is_written_over, Orders) {
  write("7.xml", read("in.xml"));
  write("each.yaml", "tree: {o: {$loop: orders, '@id': id}}");
  for (const char* rest : {"--to b.yaml -o 7.xml", "--to b.yaml -o a.yaml", "--to each.yaml -o '{id}.xml'"}) {
    BOOST_TEST(
        contains(failure_of(*this, std::string("xmlmap convert 7.xml --from a.yaml ") + rest, 2), "would overwrite"));
  }
}

BOOST_FIXTURE_TEST_CASE(the_result_is_that_of_flatten_and_build_on_any_threads_and_memory, Orders) {
  std::mt19937 random(15);
  std::string document = "<POs>";
  for (int order = 0; order < 3'000; ++order) {
    document += fmt::format("\n<PO><No>{}</No>", order * 7 % 3'001);
    for (unsigned line = random() % 4; line > 0; --line)
      document += fmt::format("<Item code='{:x<40}' n='{}'/>", line, random() % 99);
    document += "</PO>";
  }
  write("in.xml", document + "</POs>");
  write("a.yaml", "tree: {POs/PO: {$loop: orders, $key: id, No: id, Item: {$loop: lines, '@code': sku, '@n': qty}}}");
  write("b.yaml",
        "tree: {d/o: {$loop: orders, $key: id, '@id': id integer, l: {$loop: lines, '@s': sku, '@q': qty integer}}}");
  output_of(*this, "xmlmap flatten in.xml -m a.yaml -o t/ && xmlmap build t/ -m b.yaml -o expected.xml");
  for (const char* options :
       {"--threads 1 -o out.xml", "--threads 3 -o out.xml", "--threads 3 --memory 64K > out.xml"}) {
    output_of(*this,
              fmt::format("xmlmap convert in.xml --from a.yaml --to b.yaml {} && cmp out.xml expected.xml", options));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
