#include <boost/test/unit_test.hpp>
#include <fmt/format.h>

#include "tests/mapper/inference/infer_support.hpp"
#include "tests/support/flattened.hpp"

namespace xmlmap::test {

/// The table for `rows`, and after it the notes of inference. Flatten itself must find nothing that was left behind.
std::string wide_table(const std::string& rows, const std::vector<std::string>& documents) {
  const Scratch scratch;
  const InferredMapping inferred = infer(*open_documents(write_samples(scratch, documents)), {.rows = rows});
  const Flattened result = flatten_documents(inferred.yaml, documents);
  BOOST_TEST(result.summary.notes.empty(), inferred.yaml << fmt::format("{}", fmt::join(result.summary.notes, "\n")));
  return result.tables + fmt::format("{}", fmt::join(inferred.notes, "\n"));
}

BOOST_FIXTURE_TEST_SUITE(wide_tables, Scratch)

BOOST_AUTO_TEST_CASE(a_row_has_the_values_around_it_also_those_that_come_later) {
  BOOST_TEST(
      wide_table("line", {R"(<shop name="S"><order id="1"><line id="a"/><line id="b"/><to><town>Oslo</town></to></order>
      <order id="2"><line id="c"/></order><order id="3"/><closed>yes</closed></shop>)"}) ==
      "name,order_id,order_town,closed,id\nS,1,Oslo,yes,a\nS,1,Oslo,yes,b\nS,2,,yes,c\n"
      "left out, since they hold no line: 1 of the 3 elements at shop/order");
}

BOOST_AUTO_TEST_CASE(a_list_of_values_is_joined_and_a_list_of_records_is_left_out) {
  BOOST_TEST(
      wide_table("r", {"<d><x/><x/><r><by>a|b</by><by>c</by><p m='1' n='2'/><p/></r><r><by on='1'>d</by></r></d>"}) ==
      "r_by\na|b | c\nd\n"
      "left out, since it repeats beside the rows: d/x; name it with --rows for a table of its own\n"
      "left out, since it repeats inside a row: d/r/p; name it with --rows for a table of its own\n"
      "left out, since it is missing from some values of a list: d/r/by/@on");
}

BOOST_AUTO_TEST_CASE(a_key_beside_a_value_of_the_same_stem_names_a_field) {
  BOOST_TEST(wide_table("r", {"<d><r><m><meta_key>_price</meta_key><meta_value>1.5</meta_value></m>"
                              "<m><meta_key>_sku</meta_key><meta_value>A</meta_value></m></r></d>"}) ==
             "price,sku\n1.5,A\n");
}

BOOST_AUTO_TEST_CASE(a_large_value_is_kept_in_its_own_row_but_not_copied_into_others) {
  const std::string large(1000, '-');
  const std::string document =
      fmt::format("<d><file name='f'>{0}</file><t>a<i>b</i></t><u>a<i>{0}</i></u><r>{0}</r><r>x</r></d>", large);
  BOOST_TEST(wide_table("r", {document}) == "file_name,t,r\nf,a<i>b</i>," + large + "\nf,a<i>b</i>,x\n" +
                                                "left out, since it is too large to copy into each row: d/file, d/u");
}

BOOST_AUTO_TEST_CASE(an_element_at_several_paths_gives_all_its_rows) {
  const std::string map = "<osm><node id='1'><tag v='a'/><tag v='b'/></node><way id='2'><tag v='c'/></way></osm>";
  BOOST_TEST(wide_table("tag", {map}) == "parent_element,parent_id,v\nnode,1,a\nnode,1,b\nway,2,c\n");
  BOOST_TEST(wide_table("way/tag", {"<osm><way id='2'><tag v='c'/></way><tag v='d'/></osm>"}) ==
             "way_id,tag_v,v\n2,d,c\n");
  BOOST_TEST(
      wide_table("s", {"<book isbn='x'><s n='1'><s n='2'/></s><annex of='y'><t>z</t><s n='3'/></annex></book>"}) ==
      "isbn,n\nx,1\nx,2\nx,3\nleft out, since it lies around only some of the rows: book/annex");
}

BOOST_AUTO_TEST_CASE(several_documents_names_and_versions_fill_one_table) {
  BOOST_TEST(wide_table("a|b", {"<d xmlns='urn:1'><a n='1'/></d>", "<d xmlns='urn:2'><a n='2'/><b n='3'/></d>",
                                "<e xmlns='urn:e'><x>1</x></e>"}) ==
             "file,name,n\n1.xml,a,1\n2.xml,a,2\n2.xml,b,3\nleft out, since it has no rows: e");
}

BOOST_AUTO_TEST_CASE(documents_that_follow_each_other_in_one_file_need_no_file_column) {
  const std::string event = "<E><D Name='a'>1</D><D Name='b'>2</D></E>\n";
  write("in.xml", event + event);
  BOOST_TEST(run("xmlmap flatten in.xml --rows E").out == "a,b\n1,2\n1,2\n");
}

BOOST_AUTO_TEST_CASE(fields_named_by_an_attribute_are_columns_with_types_of_their_own) {
  const std::string log = R"(<Log><E><Data Name="User">u</Data><Data Name="Bytes [in]">1</Data><Data>x</Data></E>
      <E><Data Name="it's">a</Data><Data Name="it's">b</Data><Data Name="2">c</Data><Data Name="User">7</Data></E></Log>)";
  BOOST_TEST(wide_table("E", {log}) == "user,bytes_in,data,it_s,data_2\nu,1,x,,\n7,,,a | b,c\n");
  BOOST_TEST(contains(inferred(*this, {log}, {.rows = "E"}), "bytes_in integer"));
  BOOST_TEST(
      wide_table(
          "n",
          {"<d><n><tag k='a:b' v='1'/><tag k='c' v='2'/><tel type='home'>3</tel><tel type='work'>4</tel></n></d>"}) ==
      "a_b,c,tel_home,tel_work\n1,2,3,4\n");
}

BOOST_AUTO_TEST_CASE(a_named_field_has_its_own_name_wherever_it_lies) {
  BOOST_TEST(
      wide_table("E", {"<E><Sys><Pid>1</Pid></Sys><All><D Name='Ip' unit='x'>a</D><D Name='Id'>b</D></All></E>"}) ==
      "sys_pid,ip,ip_unit,id\n1,a,x,b\n");
}

BOOST_AUTO_TEST_CASE(fields_named_by_a_sibling_are_columns_in_the_row_and_around_it) {
  const std::string properties = "<p><name>Size</name><value>1</value></p><p><value>x</value><name>Colour</name></p>";
  BOOST_TEST(wide_table("r", {"<d><r>" + properties + "</r><r/></d>"}) == "size,colour\n1,x\n,\n");
  BOOST_TEST(wide_table("r", {"<d>" + properties + "<r>a</r><r>b</r></d>"}) == "size,colour,r\n1,x,a\n1,x,b\n");
}

BOOST_AUTO_TEST_CASE(identifiers_and_records_are_no_named_fields) {
  BOOST_TEST(wide_table("r", {"<d><r><i id='a'>1</i><i id='b'>2</i></r></d>"}) == "i,i_id\n1 | 2,a | b\n");
  BOOST_TEST(wide_table("r", {"<d><r><i key='-1'>a</i><i key='2'>b</i></r></d>"}) == "i,i_key\na | b,-1 | 2\n");
  BOOST_TEST(contains(wide_table("r", {"<d><r n='1'><i name='a' qty='1'/><i name='b' qty='2'/></r></d>"}),
                      "inside a row: d/r/i"));
}

BOOST_AUTO_TEST_CASE(of_very_many_names_the_commonest_get_columns) {
  std::string row;
  for (int i = 0; i < 250; ++i) row += fmt::format("<f name='n{}'>1</f>", i);
  write("in.xml", "<d><r><f name='rare'>1</f>" + row + "</r><r>" + row + "</r><r>" + row + "</r></d>");
  const Outcome outcome = run("xmlmap flatten in.xml --rows r");
  BOOST_TEST((outcome.out.starts_with("n0,n1,") && contains(outcome.out, ",n249\n")));
  BOOST_TEST(contains(outcome.err, "left out of d/r/f, as rare or as more than one value: \"rare\""), outcome.err);
}

BOOST_AUTO_TEST_CASE(the_keys_of_a_property_list_are_columns) {
  const std::string list = R"(<plist><dict><key>Tracks</key><dict>
      <key>1</key><dict><key>Name</key><string>1999</string><key>Play Count</key><integer>3</integer><key>Loved</key><true/></dict>
      <key>2</key><dict><key>Loved</key><false/><key>Tags</key><array><string>x</string></array></dict>
      <key>3</key><dict><key>Name</key><string>7</string></dict></dict></dict></plist>)";
  const std::string result = wide_table("dict", {list});
  BOOST_TEST(result.starts_with(
                 "name,play_count,loved\n1999,3,true\n,,false\n7,,\nthe rows are those at /plist/dict/dict/dict;"),
             result);
  BOOST_TEST(contains(result, "as more than one value: \"Tags\""));
  const std::string yaml = inferred(*this, {list}, {.rows = "dict"});
  BOOST_TEST((contains(yaml, " name: ") && contains(yaml, "play_count integer: ")), yaml);
}

BOOST_AUTO_TEST_CASE(a_dictionary_may_be_the_root_of_several_files) {
  BOOST_TEST(wide_table("dict", {"<dict><key>A</key><string>x</string></dict>", "<dict><key>B</key><true/></dict>"}) ==
             "file,a,b\n1.xml,x,\n2.xml,,true\n");
}

BOOST_AUTO_TEST_CASE(the_commands_take_pipes_and_rejects_and_name_what_repeats) {
  write("in.xml", "<d><e><f name='a'>1</f><f name='b'>2</f></e><e/></d>");
  write("bad.xml", "<d><e>");
  BOOST_TEST(run("cat in.xml | xmlmap flatten - --rows e").out == "a,b\n1,2\n,\n");
  BOOST_TEST(run("cat in.xml | xmlmap infer - --rows e -o m.yaml && xmlmap flatten in.xml -m m.yaml").out ==
             "a,b\n1,2\n,\n");
  const Outcome rejected = run("xmlmap flatten bad.xml in.xml --rows e --rejects bad.csv");
  BOOST_TEST((rejected.status == 3 && rejected.out == "file,a,b\nin.xml,1,2\nin.xml,,\n"),
             rejected.out << rejected.err);
  const Outcome unknown = run("xmlmap preview in.xml --rows record");
  BOOST_TEST((unknown.status == 2 && contains(unknown.err, "these repeat: e, f")), unknown.err);
  BOOST_TEST(run("xmlmap flatten in.xml --rows e -m m.yaml").status == 2);
}

BOOST_AUTO_TEST_CASE(a_stored_mapping_serves_again_only_if_it_has_every_column) {
  write("1.xml", "<d><e><f name='a'>x</f><f name='b'>2</f></e><e/></d>");
  write("2.xml", "<d><e><f name='b'>3</f><f name='a'>4</f></e><e/></d>");
  write("3.xml", "<d><e><f name='a'>x</f><f name='c'>2</f></e><e/></d>");
  BOOST_TEST(run("xmlmap flatten 1.xml --rows e -o t.db && xmlmap flatten 2.xml --rows e -o t.db --append").status ==
             0);
  BOOST_TEST(contains(run("xmlmap flatten 3.xml --rows e -o t.db --append").err, "it lacks the column c"));
  BOOST_TEST(
      contains(run("xmlmap flatten 1.xml -o t/ && xmlmap flatten 1.xml --rows e -o t/").err, "--rows asks for one"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
