#include <boost/test/unit_test.hpp>

#include <random>

#include "tests/support/building.hpp"
#include "tests/support/flattened.hpp"

BOOST_AUTO_TEST_SUITE(versions)
using namespace xmlmap;
using test::Building;
using test::built;
using test::contains;
using test::tables_of;

const std::string moved = "tree: {d/r: {$loop: r, $key: id, '@id': id, c/n: name, c/p/n: name}}";

Error mistake_in(const std::string& yaml) {
  return test::error_of([&] { static_cast<void>(parse_mapping(yaml)); });
}

std::string updated(const std::string& yaml, const std::string& document, const std::string& rows) {
  Building building(yaml);
  building.options.on_conflict = OnConflict::update;
  return building.appended(document, {{"r.csv", rows}});
}

std::string schema_with(const std::string& uri, const std::string& inside_r) {
  return "<schema xmlns='http://www.w3.org/2001/XMLSchema' elementFormDefault='qualified' targetNamespace='" + uri +
         "'><element name='d'><complexType><sequence><element name='r' maxOccurs='9'><complexType><sequence>" +
         inside_r + "</sequence></complexType></element></sequence></complexType></element></schema>";
}

BOOST_AUTO_TEST_CASE(flatten_takes_the_path_that_is_there) {
  BOOST_TEST(tables_of(moved, "<d><r id='1'><c><n>A</n></c></r><r id='2'><c><p><n>B</n></p></c></r><r id='3'/></d>") ==
             "id,name\n1,A\n2,B\n3,\n");
}

BOOST_AUTO_TEST_CASE(paths_that_agree_or_are_empty_give_one_value) {
  const std::string mapping = "tree: {d/r: {$loop: r, a: v, '@b': v decimal, t: t, u: t}}";
  BOOST_TEST(tables_of(mapping, "<d><r b='1.5'><a>1.50</a><t/><u>x</u></r><r b=''><a>2</a><t>y</t><u/></r></d>") ==
             "v,t\n1.5,x\n2,y\n");
}

BOOST_AUTO_TEST_CASE(paths_that_disagree_make_a_bad_row_unless_many_says_which_counts) {
  const std::string document = "<d><r><b>1</b><a>2</a></r></d>";
  const auto mapping = [](const std::string& many) {
    return "tree: {d/r: {$loop: r, a: v, b: {$column: v" + many + "}}}";
  };
  BOOST_TEST(contains(test::flatten_documents(mapping(""), {document}, test::with_rejects()).rejects, "disagree"));
  BOOST_TEST(tables_of(mapping(", $many: first"), document) == "v\n1\n");
  BOOST_TEST(tables_of(mapping(", $many: last"), document) == "v\n2\n");
  BOOST_TEST(tables_of(mapping(", $many: join"), "<d><r><b>1</b><a>2</a><b>3</b></r></d>") == "v\n1|2|3\n");
}

BOOST_AUTO_TEST_CASE(many_same_accepts_repeats_that_agree) {
  const auto result =
      test::flatten_documents("tree: {d/r: {$loop: r, a: {$column: v integer, $many: same}}}",
                              {"<d><r><a>1</a><a>01</a></r><r><a>1</a><a>2</a></r></d>"}, test::with_rejects());
  BOOST_TEST(result.tables == "v\n1\n");
  BOOST_TEST(contains(result.rejects, "disagree"));
}

BOOST_AUTO_TEST_CASE(each_path_has_its_own_format_and_predicates) {
  const std::string mapping =
      "tree: {d/r: {$loop: r, old: {$column: day date, $format: yyyyMMdd}, \"new[k='due']/v\": day date}}";
  BOOST_TEST(tables_of(mapping,
                       "<d><r><old>20270104</old></r><r><new><v>2027-01-05</v><k>due</k></new>"
                       "<new><v>2027-01-06</v><k>paid</k></new></r></d>") == "day\n2027-01-04\n2027-01-05\n");
  BOOST_TEST(built(mapping, {{"r.csv", "day\n2027-01-04\n"}}) == "<d><r><old>20270104</old></r></d>");
}

BOOST_AUTO_TEST_CASE(a_carried_value_waits_for_the_path_that_has_it) {
  BOOST_TEST(tables_of("tree: {d: {a: v, b: v, r: {$loop: r, $column: n}}}", "<d><a/><r>1</r><r>2</r><b>x</b></d>") ==
             "v,n\nx,1\nx,2\n");
}

BOOST_AUTO_TEST_CASE(a_value_may_have_moved_into_a_child_of_its_element) {
  const std::string outer_first = "tree: {d/r: {$loop: r, $key: id, '@id': id, s: status, s/c: status}}";
  const std::string inner_first = "tree: {d/r: {$loop: r, $key: id, '@id': id, s/c: status, s: status}}";
  const std::string both = "<d><r id=\"1\"><s>A</s></r><r id=\"2\"><s> <c>B</c> </s></r></d>";
  for (const std::string& mapping : {outer_first, inner_first}) {
    BOOST_TEST(tables_of(mapping, both) == "id,status\n1,A\n2,B\n");
    BOOST_TEST(updated(mapping, both, "id,status\n1,X\n2,Y\n") ==
               "<d><r id=\"1\"><s>X</s></r><r id=\"2\"><s> <c>Y</c> </s></r></d>");
  }
  BOOST_TEST(built(outer_first, {{"r.csv", "id,status\n1,A\n"}}) == "<d><r id=\"1\"><s>A</s></r></d>");
  BOOST_TEST(built(inner_first, {{"r.csv", "id,status\n1,A\n"}}) == "<d><r id=\"1\"><s><c>A</c></s></r></d>");
}

BOOST_AUTO_TEST_CASE(build_writes_the_first_path_and_nothing_of_the_others) {
  BOOST_TEST(built("tree: {d/r: {$loop: r, a: v, b: {'@k': {$value: x}, c: {$column: v, $null: empty}}, '@v': v}}",
                   {{"r.csv", "v\n1\n"}}) == "<d><r><a>1</a></r></d>");
}

BOOST_AUTO_TEST_CASE(build_writes_the_version_that_the_schema_describes) {
  const std::string mapping =
      "namespaces: {default: ['urn:1', 'urn:2']}\nschema: s.xsd\n"
      "tree: {d/r: {$loop: r, s: v, s/c: v, n: name, p/n: name}}";
  const auto wrapped = [](const std::string& outer, const std::string& inner) {
    return "<element name='" + outer + "'><complexType><sequence><element name='" + inner +
           "' type='string'/></sequence></complexType></element>";
  };
  Building building(mapping);
  building.scratch.write("s.xsd", schema_with("urn:2", wrapped("p", "n") + wrapped("s", "c")));
  BOOST_TEST(building.xml({{"r.csv", "v,name\n1,A\n"}}) ==
             "<d xmlns=\"urn:2\"><r><p><n>A</n></p><s><c>1</c></s></r></d>");
  building.scratch.write("s.xsd",
                         schema_with("urn:1", "<element name='n' type='string'/><element name='s' type='int'/>"));
  BOOST_TEST(building.xml({{"r.csv", "v,name\n1,A\n"}}) == "<d xmlns=\"urn:1\"><r><n>A</n><s>1</s></r></d>");
  building.scratch.write("s.xsd", schema_with("urn:1", "<element name='s' type='int'/>"));
  BOOST_TEST(contains(building.error({{"r.csv", "v,name\n1,A\n"}}).cause(), "the schema has no element n in r"));
}

BOOST_AUTO_TEST_CASE(append_updates_the_path_that_is_there) {
  const std::string document =
      R"(<d><r id="1"><c><n>A</n></c></r><r id="2"><c><p><n>B</n></p></c></r><r id="3"><c><p><n>C</n></p></c></r><r id="4"/></d>)";
  BOOST_TEST(updated(moved, document, "id,name\n1,A\n2,B\n3,C\n") == document);
  BOOST_TEST(updated(moved, document, "id,name\n1,W\n2,X\n3,\n4,Y\n5,Z\n") ==
             R"(<d><r id="1"><c><n>W</n></c></r><r id="2"><c><p><n>X</n></p></c></r><r id="3"></r>)"
             R"(<r id="4"><c><n>Y</n></c></r><r id="5"><c><n>Z</n></c></r></d>)");
}

BOOST_AUTO_TEST_CASE(after_an_update_flatten_gives_the_rows_whichever_paths_the_document_has) {
  const std::vector<std::string> keys = {"'@a': v", "b: v", "c/d: v", "e/@f: v", "g/text(): v"};
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    std::vector<std::string> order = keys;
    std::ranges::shuffle(order, random);
    std::string mapping = "tree: {d/r: {$loop: r, $key: id, '@id': id";
    for (const std::string& key : order) mapping += ", " + key;
    mapping += "}}";
    std::string document = "<d>";
    std::string rows = "id,v\n";
    for (int row = 0; row < 12; ++row) {
      const auto maybe = [&](const char* markup) { return std::string(random() % 3 == 0 ? markup : ""); };
      document += "<r id='" + std::to_string(row) + "'" + maybe(" a='old'") + '>';
      for (const char* child : {"<b>old</b>", "<c><d>old</d></c>", "<e f='old'/>", "<g>old</g>"})
        document += maybe(child);
      document += "</r>";
      rows += std::to_string(row) + ',' + std::array{"", "old", "new"}[random() % 3] + '\n';
    }
    BOOST_TEST_INFO_SCOPE(mapping << '\n' << document);
    BOOST_TEST(test::flatten_documents(mapping, {updated(mapping, document + "</d>", rows)}).tables == rows);
  }
}

BOOST_AUTO_TEST_CASE(the_paths_of_a_column_must_state_the_same) {
  BOOST_TEST(contains(mistake_in("tree: {d: {$loop: d, a: v date, b: v text}}").hint(), "the same type"));
  BOOST_TEST(contains(mistake_in("tree: {d: {$loop: d, a: v, b: V}}").hint(), "more than case"));
  BOOST_TEST(
      contains(mistake_in("tree: {d: {$loop: d, a: {$column: v, $default: 1}, b: {$column: v, $default: 2}}}").cause(),
               "another $default"));
  BOOST_TEST(contains(mistake_in("namespaces: {a: [x, y], b: y}\ntree: {d: {$loop: d}}").hint(), "the same list"));
  BOOST_TEST(contains(mistake_in("tree: {d/r: {$loop: d, $namespace: ns}}").cause(), "only the root"));
}

const std::string listed = "namespaces: {default: ['urn:a1', 'urn:a2', ''], p: ['urn:p1', 'urn:p2']}\n";

BOOST_AUTO_TEST_CASE(every_listed_uri_matches_in_paths_names_and_xpath) {
  const std::string mapping =
      listed + "tree: {d/r: {$loop: r, '@k': k, 'p:*': {$name: name}, $xpath: {n: count(../r/p:v)}}}";
  for (const std::string declarations :
       {"xmlns='urn:a1' xmlns:q='urn:p1'", "xmlns='urn:a2' xmlns:q='urn:p2'", "xmlns:q='urn:p2'"}) {
    BOOST_TEST(tables_of(mapping, "<d " + declarations + "><r k='1'><q:v/></r></d>") == "k,name,n\n1,p:v,1\n");
  }
}

BOOST_AUTO_TEST_CASE(a_namespace_column_builds_each_document_in_its_own_version) {
  const std::string mapping = listed + "tree: {d: {$loop: d, $namespace: ns, '@id': id, p:v: v}}";
  BOOST_TEST(tables_of(mapping, "<d xmlns='urn:a2' id='1'/>") == "ns,id,v\nurn:a2,1,\n");
  const auto document = [&](const std::string& ns) { return built(mapping, {{"d.csv", "ns,id,v\n" + ns + ",1,x\n"}}); };
  BOOST_TEST(document("") == R"(<d xmlns="urn:a1" xmlns:p="urn:p1" id="1"><p:v>x</p:v></d>)");
  BOOST_TEST(document("urn:a2") == R"(<d xmlns="urn:a2" xmlns:p="urn:p2" id="1"><p:v>x</p:v></d>)");
  BOOST_TEST(document("\"\"") == R"(<d xmlns:p="urn:p1" id="1"><p:v>x</p:v></d>)");
  BOOST_TEST(contains(Building(mapping).error({{"d.csv", "ns,id,v\nurn:x,1,x\n"}}).cause(), "no namespace that"));
}

BOOST_AUTO_TEST_CASE(append_writes_in_the_version_of_the_document) {
  const std::string mapping = listed + "tree: {d/r: {$loop: r, p:v: v}}";
  const auto appended = [&](const std::string& document) {
    return Building(mapping).appended(document, {{"r.csv", "v\nx\n"}});
  };
  BOOST_TEST(appended("<d xmlns='urn:a2'></d>") == R"(<d xmlns='urn:a2'><r><p:v xmlns:p="urn:p2">x</p:v></r></d>)");
  BOOST_TEST(appended("<d xmlns:q='urn:p2'></d>") == "<d xmlns:q='urn:p2'><r><q:v>x</q:v></r></d>");
}

BOOST_AUTO_TEST_CASE(a_time_needs_no_seconds) {
  const std::string mapping = "tree: {d/r: {$loop: r, '@at': at time, $column: start datetime}}";
  BOOST_TEST(tables_of(mapping, "<d><r at='09:30'>2027-01-01T23:00Z</r><r at='09:30+01:00'>2027-01-01T23:00</r></d>") ==
             "at,start\n09:30:00,2027-01-01T23:00:00Z\n09:30:00+01:00,2027-01-01T23:00:00\n");
  for (const std::string wrong :
       {"2027-01-01T23", "2027-01-01T23:60", "2027-01-01T23:00.5", "2027-01-01T23:00:", "2027"}) {
    BOOST_TEST(
        test::flatten_documents(mapping, {"<d><r>" + wrong + "</r></d>"}, test::with_rejects()).summary.rejects == 1);
  }
}

BOOST_AUTO_TEST_SUITE_END()
