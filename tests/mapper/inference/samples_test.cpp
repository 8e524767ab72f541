#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "mapper/inference/design/words.hpp"
#include "mapper/inference/shape.hpp"
#include "model/load/load.hpp"
#include "tests/mapper/inference/infer_support.hpp"

namespace xmlmap::test {

BOOST_FIXTURE_TEST_SUITE(inference_from_samples, Scratch)

std::string tree(const Scratch& scratch, const std::string& document, const InferOptions& options = {}) {
  return tree_of(inferred(scratch, {document}, options));
}

/// The type of a column that has these values.
std::string type_of(const Scratch& scratch, const std::vector<std::string>& values, const std::string& name = "v") {
  std::string document = "<d>";
  for (const std::string& value : values) document += fmt::format("<r {}='{}'/>", name, value);
  return parse_mapping(inferred(scratch, {document + "</d>"})).fields.front().type.name();
}

std::string columns_of(const Scratch& scratch, const std::string& row) {
  const Mapping mapping = parse_mapping(inferred(scratch, {"<d><r>" + row + "</r><r>" + row + "</r></d>"}));
  std::string names;
  for (const FieldId field : mapping.scopes[1].fields) names += (names.empty() ? "" : " ") + mapping.fields[field].name;
  return names;
}

std::string repeat(const std::string& text, std::size_t times) {
  std::string all;
  for (; times > 0; --times) all += text;
  return all;
}

BOOST_AUTO_TEST_CASE(the_mapping_has_a_table_for_what_repeats_and_an_example_for_each_column) {
  BOOST_TEST(inferred(*this, {R"(<orders>
    <order id="7"><ShipTo><Town>Oslo
       Sentrum</Town></ShipTo><lines><line>a</line><line>b</line></lines></order><order id="8"/></orders>)"}) ==
             R"(tree:
  orders/order:
    $loop: orders
    "@id": id                  # 7
    ShipTo/Town: ship_to_town  # Oslo Sentrum
    lines/line:
      $loop: line
      $column: line  # a
)");
}

BOOST_AUTO_TEST_CASE(a_type_is_picked_only_if_every_value_keeps_its_spelling) {
  for (const auto& [values, type] : std::vector<std::pair<std::vector<std::string>, std::string>>{
           {{"1", "-20"}, "integer"},
           {{"1", "-0.50"}, "decimal"},
           {{"true", "false"}, "boolean"},
           {{"2027-01-04", "2027-02-28"}, "date"},
           {{"09:30:00", "23:59:59.5"}, "time"},
           {{"2027-01-04T09:30:00Z", "2027-01-04T09:30:00+01:00"}, "datetime"},
           {{"1", "007"}, "text"},
           {{"1", "+1"}, "text"},
           {{"1", " 1"}, "text"},
           {{"1", ""}, "text"},
           {{"1", "1e3"}, "text"},
           {{"1.5", "1234567890123456789"}, "text"},
           {{"true", "1"}, "text"},
           {{"2027-01-04", "2027-02-30"}, "text"},
           {{"2027-01-04T09:30:00", "2027-01-04"}, "text"}}) {
    BOOST_TEST(type_of(*this, values) == type, values.back());
  }
}

BOOST_AUTO_TEST_CASE(a_name_can_say_that_digits_are_a_code_or_an_amount) {
  BOOST_TEST(type_of(*this, {"1000", "2000"}, "PostalCode") == "text");
  BOOST_TEST(type_of(*this, {"1000", "2000"}, "NetAmount") == "decimal");
}

BOOST_AUTO_TEST_CASE(the_last_record_counts_as_much_as_the_first_on_any_number_of_threads) {
  const std::string document = "<d>" + repeat("<r><v>1</v></r>\n", 70'000) + "<r><v>tbd</v><v>2</v></r></d>";
  for (const std::size_t threads : {1, 3}) {
    BOOST_TEST(tree(*this, document, {{.threads = threads}}) == "d/r{$loop: r, v{$loop: v, $column: v}}");
  }
}

BOOST_AUTO_TEST_CASE(optional_children_keep_their_order_without_positions) {
  BOOST_TEST(tree(*this, "<d><r><a>x</a><c>x</c></r><r><b>x</b><c>x</c></r><r><a>x</a><b>x</b></r></d>") ==
             "d/r{$loop: r, a: a, b: b, c: c}");
}

BOOST_AUTO_TEST_CASE(only_siblings_that_change_places_get_positions) {
  BOOST_TEST(tree(*this, "<d><r><a>x</a><b>x</b><c>x</c></r><r><a>x</a><c>x</c><b>x</b></r></d>") ==
             "d/r{$loop: r, a: a, b{$position: b_position, $column: b}, c{$position: c_position, $column: c}}");
}

BOOST_AUTO_TEST_CASE(presence_is_kept_only_where_nothing_else_shows_it) {
  BOOST_TEST(tree(*this, "<d><r><box/></r><r><box n='x'/></r></d>") ==
             "d/r{$loop: r, box{$present: box_present, @n: box_n}}");
  BOOST_TEST(tree(*this, "<d><r/><r n='x'/></d>") == "d/r{$loop: r, $present: present, @n: n}");
}

BOOST_AUTO_TEST_CASE(nil_is_a_null_if_the_element_is_never_absent) {
  const std::string head =
      "<d xmlns:i='http://www.w3.org/2001/XMLSchema-instance'><r k='a'><v>1</v></r><r k='b'><v i:nil='true'/></r>";
  BOOST_TEST(tree(*this, head + "</d>") == "d/r{$loop: r, @k: k, v{$column: v integer, $null: nil}}");
  BOOST_TEST(tree(*this, head + "<r k='c'/></d>") ==
             "d/r{$loop: r, @k: k, v{$column: v integer, @xsi:nil: v_nil boolean}}");
}

BOOST_AUTO_TEST_CASE(mixed_content_is_markup_but_text_in_other_occurrences_is_not) {
  BOOST_TEST(tree(*this, "<d><r>H<s>2</s>O</r><r><s>3</s></r></d>") == "d/r{$loop: r, $column: r inner-xml}");
  BOOST_TEST(tree(*this, "<d><r>x</r><r> <s>y</s> </r></d>") == "d/r{$loop: r, text(): text, s: s}");
}

BOOST_AUTO_TEST_CASE(a_few_outer_values_are_carried_and_more_get_a_table) {
  BOOST_TEST(tree(*this, "<d run='x'><r>a</r><r>b</r></d>") == "d{@run: run, r{$loop: r, $column: r}}");
  BOOST_TEST(tree(*this, "<d a='' b='' c='' e='' f=''><r>a</r><r>b</r></d>").starts_with("d{$loop: d, @a: a"));
  BOOST_TEST(tree(*this, "<d><a>x</a></d>") == "d{$loop: d, a: a}");
}

BOOST_AUTO_TEST_CASE(a_large_outer_value_is_not_carried) {
  const auto with_outer = [&](const std::string& content) { return tree(*this, "<d>" + content + "<r/><r/></d>"); };
  BOOST_TEST(with_outer("<a>" + repeat("-", 999) + "</a>").starts_with("d{a: a"));
  BOOST_TEST(with_outer("<a>" + repeat("-", 1000) + "</a>").starts_with("d{$loop: d"));
  BOOST_TEST(with_outer("<a v='" + repeat("-", 1000) + "'/>").starts_with("d{$loop: d"));
  BOOST_TEST(with_outer("<a>some <x>words</x></a>").starts_with("d{$loop: d"));
}

BOOST_AUTO_TEST_CASE(long_base64_is_binary_if_build_would_spell_it_the_same) {
  const std::string file = repeat("JVBERi0x", 500);
  for (const auto& [text, type] :
       std::vector<std::pair<std::string, std::string>>{{file, "binary"},
                                                        {file + "+w==", "binary"},
                                                        {file + "<![CDATA[/w8]]>=", "binary"},
                                                        {file + "+x==", "text"},
                                                        {file + "w==+", "text"},
                                                        {file + "abc", "text"},
                                                        {repeat(file + "\n", 2) + "\n\n", "text"},
                                                        {file + "&#10;abc", "text"},
                                                        {file.substr(0, 400), "text"},
                                                        {repeat("ACGTacgt", 500), "text"},
                                                        {repeat("00ff17ab", 500), "text"}}) {
    for (const std::size_t piece_bytes : {100, 1 << 20}) {
      const std::string yaml = inferred(*this, {"<d><a>" + text + "</a></d>"}, {.piece_bytes = piece_bytes});
      BOOST_TEST(parse_mapping(yaml).fields.front().type.name() == type, text.substr(text.size() - 20));
    }
  }
  BOOST_TEST(type_of(*this, {file, file}) == "binary");
  BOOST_TEST(type_of(*this, {file, "none"}) == "text");
}

BOOST_AUTO_TEST_CASE(a_narrative_is_one_column_though_its_outermost_element_has_no_text) {
  const std::string table = "<table><tr><td>a</td><td>b</td></tr><tr><td>c</td></tr></table>";
  BOOST_TEST(tree(*this, "<d><id>x</id><text>" + table + "</text></d>") == "d{$loop: d, id: id, text: text inner-xml}");
  BOOST_TEST(tree(*this, "<d><id>x</id><story><p>a <b>b</b></p><p>c</p></story></d>") ==
             "d{$loop: d, id: id, story: story inner-xml}");
  for (const std::string& data :
       {"<d><id>x</id><prices>" + table + "</prices></d>", "<html><head/><body>" + table + "</body></html>",
        "<d><text>" + table + "</text></d>",
        std::string("<d><id>x</id><text><list><item>a</item><item>b</item></list></text></d>")}) {
    BOOST_TEST(!contains(tree(*this, data), "inner-xml"), data);
  }
}

BOOST_AUTO_TEST_CASE(several_documents_get_a_row_each_with_their_file) {
  BOOST_TEST(tree_of(inferred(*this, {"<d><a>x</a></d>", "<d><b>x</b></d>"})) ==
             "d{$loop: d, $file: file, a: a, b: b}");
}

BOOST_AUTO_TEST_CASE(recursion_is_one_table_however_deep_it_goes) {
  BOOST_TEST(tree(*this, "<d>" + repeat("<p n='x'><kids>", 900) + "<p n='x' last='y'/>" + repeat("</kids></p>", 900) +
                             "</d>") == "d/p{$loop: p, @n: n, @last: last, kids/p{$like: p}}");
}

BOOST_AUTO_TEST_CASE(a_name_that_is_only_used_again_is_no_recursion) {
  BOOST_TEST(!contains(tree(*this, "<d><id><org><id>1</id></org></id><id><org><id>2</id></org></id></d>"), "$like"));
}

BOOST_AUTO_TEST_CASE(recursion_through_another_loop_ends_in_markup) {
  const std::string yaml =
      inferred(*this, {repeat("<a n='1'><b n='1'/><b n='1'><a n='1'/>", 50) + repeat("</b></a>", 50)});
  BOOST_TEST(contains(yaml, "inner-xml  # stopped here"));
  BOOST_TEST(parse_mapping(yaml).tables.size() <= 2 * inference::most_rounds + 1);
}

BOOST_AUTO_TEST_CASE(depth_keeps_what_lies_deeper_as_markup) {
  BOOST_TEST(tree(*this, "<d><a n='x'><b>1</b></a><c>x</c></d>", {.depth = 1}) ==
             "d{$loop: d, a{$column: a inner-xml, @n: a_n}, c: c}");
}

BOOST_AUTO_TEST_CASE(more_than_a_thousand_child_names_are_data) {
  const auto with_names = [&](int count) {
    std::string document = "<d>";
    for (int i = 0; i < count; ++i) document += "<k" + std::to_string(i) + " v='x'/>";
    return tree(*this, document + "</d>");
  };
  BOOST_TEST(with_names(1000).ends_with("k999/@v: k999_v}"));
  BOOST_TEST(with_names(1001) == "d/*{$loop: d_item, $name: name, @v: v}");
}

BOOST_AUTO_TEST_CASE(namespaces_keep_the_samples_prefixes) {
  BOOST_TEST(
      inferred(*this, {"<d xmlns='urn:d' xmlns:p='urn:p'><p:a/><a xmlns='http://x.invalid/2001/sign#'/></d>"})
          .starts_with("namespaces:\n  default: urn:d\n  p: urn:p\n  sign: http://x.invalid/2001/sign#\ntree:\n"));
  BOOST_TEST(tree(*this, "<d xmlns='urn:doc'><a>x</a><a xmlns=''>y</a></d>") == "doc:d{$loop: d, doc:a: doc_a, a: a}");
}

BOOST_AUTO_TEST_CASE(names_are_snake_case_without_accents) {
  for (const auto& [name, snake] :
       std::vector<std::pair<std::string, std::string>>{{"XMLHttpRequest-ID", "xml_http_request_id"},
                                                        {"userIDs", "user_ids"},
                                                        {"AddressLine2", "address_line2"},
                                                        {"Numéro.Été", "numero_ete"},
                                                        {"ИмяФайла", "имя_файла"},
                                                        {"_", "x"},
                                                        {"_1", "x1"}}) {
    BOOST_TEST(inference::snake_case(name) == snake);
  }
}

BOOST_AUTO_TEST_CASE(columns_take_just_enough_of_their_path_to_differ) {
  const std::string party = "<Name>x</Name><Address><Town>x</Town></Address>";
  BOOST_TEST(columns_of(*this, "<Id>x</Id><Buyer>" + party + "</Buyer><Seller>" + party + "</Seller>") ==
             "id buyer_name buyer_town seller_name seller_town");
  BOOST_TEST(columns_of(*this, "<All><IssueDate>x</IssueDate><Line><LineID>x</LineID></Line></All>") ==
             "issue_date line_id");
}

BOOST_AUTO_TEST_CASE(names_leave_out_what_all_share) {
  const std::string statement =
      "<Document><BkToCstmrStmt><GrpHdr><MsgId>x</MsgId><Nb>x</Nb></GrpHdr><Stmt/><Stmt/></BkToCstmrStmt></Document>";
  BOOST_TEST(contains(tree_of(inferred(*this, {statement, statement})), "MsgId: msg_id"));
  const std::string party = "<Party><Name>x</Name><Town>x</Town></Party>";
  BOOST_TEST(columns_of(*this, "<Id>x</Id><Parties><AccountingSupplierParty>" + party + "</AccountingSupplierParty>" +
                                   "<AccountingCustomerParty>" + party + "</AccountingCustomerParty></Parties>") ==
             "id supplier_party_name supplier_town customer_party_name customer_town");
  BOOST_TEST(columns_of(*this, "<Id>x</Id><Total><PayableAmount>x</PayableAmount></Total><born value='x'/>") ==
             "id payable_amount born");
  BOOST_TEST(columns_of(*this, "<Id>x</Id><Me HKTypeIdentifierBirth='x' HKTypeIdentifierSex='x'/>") ==
             "id me_birth me_sex");
}

BOOST_AUTO_TEST_CASE(names_are_unique_and_safe_in_sql) {
  BOOST_TEST(columns_of(*this, "<Name>x</Name><NAME>x</NAME><from>x</from><r_row>x</r_row>") ==
             "name name_2 r_from r_row_2");
  BOOST_TEST(columns_of(*this, '<' + repeat("Extraordinarily", 9) + "Long/>").size() <= 63U);
  BOOST_TEST(tree(*this, "<badges><row n='x'/><row n='y'/></badges>") == "badges/row{$loop: badges, @n: n}");
}

BOOST_AUTO_TEST_CASE(a_malformed_sample_is_an_error_unless_it_will_be_rejected) {
  const std::vector<std::string> documents = {"<html><p></html>", "<d><a>x</a></d>", "no XML"};
  BOOST_TEST((error_of([&] { return inferred(*this, documents); }).code() == ErrorCode::malformed));
  BOOST_TEST(tree_of(inferred(*this, documents, {{.rejects = "-"}})) == "d{$loop: d, $file: file, a: a}");
}

BOOST_AUTO_TEST_CASE(the_command_never_overwrites_another_mapping) {
  write("in.xml", "<d><a>x</a></d>");
  BOOST_TEST(run("xmlmap infer in.xml -o m.yaml && xmlmap infer in.xml -o m.yaml").status == 0);
  const Outcome outcome = run("echo '# mine' >> m.yaml; xmlmap infer in.xml -o m.yaml");
  BOOST_TEST(outcome.status == 1);
  BOOST_TEST(contains(outcome.err, "--extend m.yaml"));
  BOOST_TEST(contains(read("m.yaml"), "# mine"));
}

BOOST_AUTO_TEST_CASE(a_root_leaves_the_plain_name_to_its_rows) {
  const auto tables = [&](const std::string& document) {
    const Mapping mapping = parse_mapping(inferred(*this, {document, document}));
    return mapping.tables.at(0).name + ' ' + mapping.tables.at(1).name;
  };
  BOOST_TEST(tables("<orders><order/><order/></orders>") == "orders_document orders");
  BOOST_TEST(tables("<badges><row/><row/></badges>") == "badges_document badges");
  BOOST_TEST(tables("<shops><shop/><shop/></shops>") == "shops shop");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
