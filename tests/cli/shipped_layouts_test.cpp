#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/io/tables/table_support.hpp"
#include "tests/support/locations.hpp"

// What the mappings for bank files do with the cases that their samples lack.
namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(shipped_layouts)

struct Layouts : Scratch {
  Layouts() { std::filesystem::create_directory_symlink(project_folder() / "mappings", path("m")); }

  /// The XML of `text`, which must give `text` back.
  [[nodiscard]] std::string there_and_back(const std::string& layout, const std::string& text) const {
    write("in.txt", text);
    output_of(*this, fmt::format("xmlmap build in.txt -m m/{}.yaml -o out.xml", layout));
    BOOST_TEST(output_of(*this, fmt::format("xmlmap flatten out.xml -m m/{}.yaml", layout)) == text);
    return read("out.xml");
  }

  [[nodiscard]] std::string refusal(const std::string& layout, const std::string& text) const {
    write("in.txt", text);
    return failure_of(*this, fmt::format("xmlmap build in.txt -m m/{}.yaml -o out.xml", layout));
  }
};

/// Writes `part` over `text`, at a line and a position that count from 1.
std::string overwritten(std::string text, std::size_t line, std::size_t position, const std::string& part) {
  return text.replace((line - 1) * (text.find('\n') + 1) + position - 1, part.size(), part);
}

BOOST_FIXTURE_TEST_CASE(a_bai2_text_keeps_its_slashes, Layouts) {
  std::string text = read("m/bai2/statement.bai");
  text.replace(text.find("LOCKBOX 12"), 10, "ORDER 8/ 16,475,250 HTTP://X.EXAMPLE/");
  BOOST_TEST(contains(there_and_back("bai2", text), "<Text>ORDER 8/ 16,475,250 HTTP://X.EXAMPLE/</Text>"));
}

BOOST_FIXTURE_TEST_CASE(a_nacha_record_is_ascii, Layouts) {
  BOOST_TEST(
      contains(failure_of(*this, "sed s/BAKER/MUÑOZ/ m/nacha/expected/payroll.xml | xmlmap flatten - -m m/nacha.yaml"),
               "US-ASCII has no \"Ñ\""));
}

BOOST_FIXTURE_TEST_CASE(an_iatcor_batch_has_the_international_layout, Layouts) {
  std::string text = overwritten(read("m/nacha/payroll.ach"), 6, 5, "IATCOR          FF3               US");
  text = overwritten(overwritten(text, 6, 51, "COR"), 7, 13, "0000             ");
  const std::string xml = there_and_back("nacha", text);
  BOOST_TEST(contains(xml, "<IatIndicator>IATCOR</IatIndicator>"));
  BOOST_TEST(contains(xml, "<DestinationCountry>US</DestinationCountry>"));
}

BOOST_FIXTURE_TEST_CASE(itaus_cnab_header_is_not_santanders, Layouts) {
  const std::string xml =
      there_and_back("cnab240", overwritten(read("m/cnab240/remessa.rem"), 1, 1, "34100000      081"));
  BOOST_TEST(contains(xml, "<inscricao>00111222000133</inscricao>"));
  BOOST_TEST(!contains(xml, "santander"));
}

BOOST_FIXTURE_TEST_CASE(a_cnab_due_date_may_be_a_code, Layouts) {
  const std::string xml = there_and_back("cnab240", overwritten(read("m/cnab240/remessa.rem"), 3, 78, "99999999"));
  BOOST_TEST(contains(xml, "<vencimento_codigo>99999999</vencimento_codigo>"));
  BOOST_TEST(contains(xml, "<vencimento>2027-02-12</vencimento>"));
}

BOOST_FIXTURE_TEST_CASE(a_cnab_barcode_that_starts_with_52_is_a_segment_j, Layouts) {
  const auto segment = [](const std::string& start) { return start + std::string(227 - start.size(), '0'); };
  std::string text = overwritten(read("m/cnab240/remessa.rem"), 3, 14, segment("J0005299"));
  text = overwritten(overwritten(text, 4, 14, segment("J 01522011")), 6, 14, segment("J000522011"));
  const std::string xml = there_and_back("cnab240", text);
  BOOST_TEST(contains(xml, "<codigo_barras>5299"));
  BOOST_TEST(xml.find("<j52>") < xml.rfind("<j52>"));
}

BOOST_FIXTURE_TEST_CASE(nacha_checks_its_counts_totals_and_hashes, Layouts) {
  const std::string text = read("m/nacha/payroll.ach");
  const auto refusal_of = [&](std::size_t line, std::size_t position, const char* part) {
    return refusal("nacha", overwritten(text, line, position, part));
  };
  BOOST_TEST(
      contains(refusal_of(3, 30, "0000982000"), "in.txt:5: ctx_batch_control.total_credit: the record states 820.00"));
  BOOST_TEST(contains(refusal_of(7, 2, "27"), "in.txt:8: batch_control.total_debit"));
  BOOST_TEST(contains(refusal_of(7, 4, "1"), "in.txt:8: batch_control.entry_hash"));
  BOOST_TEST(contains(refusal_of(8, 10, "2"), "in.txt:8: batch_control.entry_addenda_count"));
  BOOST_TEST(contains(refusal_of(9, 13, "2"), "in.txt:9: file_control.block_count"));
  BOOST_TEST(contains(refusal("nacha", std::string(text).erase(95, 4 * 95)), "file_control.batch_count"));
  BOOST_TEST(contains(
      failure_of(
          *this,
          "sed 's/<Amount>820/<Amount>9820/' m/nacha/expected/payroll.xml | xmlmap flatten - -m m/nacha.yaml -o x.ach"),
      "total_credit"));
}

BOOST_FIXTURE_TEST_CASE(bai2_checks_its_totals_and_counts_continuation_lines, Layouts) {
  const std::string text = read("m/bai2/statement.bai");
  const auto refusal_of = [&](const std::string& part, const char* changed) {
    return refusal("bai2", std::string(text).replace(text.find(part), part.size(), changed));
  };
  BOOST_TEST(contains(refusal_of("455,266250", "455,966250"), "in.txt:9: account_trailer.control_total"));
  BOOST_TEST(contains(refusal_of("88,BREAD 12/26 TO 01/09\n", ""), "account_trailer.records"));
  BOOST_TEST(contains(refusal_of(",1,9/", ",2,9/"), "in.txt:10: group_trailer.accounts"));
  BOOST_TEST(contains(refusal_of(",1,11/", ",1,12/"), "in.txt:11: trailer.records"));
}

BOOST_FIXTURE_TEST_CASE(cnab_checks_its_counts_and_the_sum_of_new_payments, Layouts) {
  for (const std::string layout : {"cnab240", "cnab400"}) {
    std::string text = read("m/" + layout + "/remessa.rem");
    const std::size_t line_size = text.find('\n') + 1;
    const std::size_t line = line_size * (layout == "cnab240" ? 2 : 1);
    BOOST_TEST(contains(refusal(layout, text.insert(line, text.substr(line, line_size))), "but its lines give"));
  }
  std::string text =
      overwritten(read("m/cnab240/remessa.rem"), 3, 14, "A" + std::string(216, '0') + std::string(10, ' '));
  text = overwritten(overwritten(text, 3, 130, "12345"), 7, 24, "000000000000012345");
  BOOST_TEST(contains(there_and_back("cnab240", text), "<valor>123.45</valor>"));
  BOOST_TEST(contains(refusal("cnab240", overwritten(text, 3, 130, "9")), "in.txt:7: lote_trailer.totais"));
}

BOOST_FIXTURE_TEST_CASE(statements_of_one_number_and_different_accounts_stay_apart, Layouts) {
  output_of(*this,
            R"(for account in '<IBAN>NL56AGDH9619008421</IBAN>' '<Othr><Id>1</Id></Othr>' '<Othr><Id>2</Id></Othr>'; do
    sed "s#<IBAN>DE02120300000000202051</IBAN>#$account#" m/statement/january.xml |
      xmlmap flatten - -m m/statement.yaml -o x.db --append --on-conflict update || exit; done)");
  BOOST_TEST(output_of(*this, "sqlite3 x.db 'select account, count(*) from entries group by 1'") ==
             "1|2\n2|2\nNL56AGDH9619008421|2\n");
}

BOOST_FIXTURE_TEST_CASE(a_sepa_payment_keeps_to_the_limits_of_the_scheme, Layouts) {
  std::string rows = "batch,day,creditor,iban,amount,purpose\n";
  const auto add = [&](std::size_t name_size, const char* amount) {
    rows += fmt::format("B,2027-01-05,{},DE02100500000054540402,{},\n", std::string(name_size, 'n'), amount);
  };
  for (const char* amount : {"0.01", "999999999.99", "0", "1000000000"}) add(70, amount);
  add(71, "1");
  write("p.csv", rows);
  failure_of(*this, "xmlmap build p.csv -m m/sepa.yaml --set message_id=1 --rejects r.csv -o out.xml", 3);
  BOOST_TEST(output_of(*this, "cut -d, -f2 r.csv") == "line\n4\n5\n6\n");
}

BOOST_FIXTURE_TEST_CASE(payments_to_a_mistyped_account_are_bad_rows, Layouts) {
  const auto rejected_lines = [&](const std::string& command) {
    failure_of(*this, "xmlmap " + command + " --rejects r.csv -o out", 3);
    return output_of(*this, "tail -n +2 r.csv | cut -d, -f2 | xargs");
  };
  write("p.csv",
        "batch,day,creditor,iban,amount,purpose\nB,2027-01-05,n,de02 1005 0000 0054 5404 02,1,\n"
        "B,2027-01-05,n,DE02100500000054540403,1,\nB,2027-01-06,n,DE02100500000054540402,1,\n");
  BOOST_TEST(rejected_lines("build p.csv -m m/sepa.yaml --set message_id=1") == "3 4\n");
  output_of(*this, "sed s/DE02100500000054540402/hello/ m/direct-debit/members.csv > d.csv");
  BOOST_TEST(rejected_lines("build d.csv -m m/direct-debit.yaml --set run=1") == "3\n");
  write("pay.csv",
        "id,name,routing,account,amount\n1,n,021000021,7,1\n2,n,21000021,7,1\n3,n,021000022,7,1\n"
        "4,n,021000021,7,-1\n5,n,021000021,,1\n");
  BOOST_TEST(rejected_lines("convert pay.csv --to m/payroll.yaml --set pay_day=2027-01-08") == "3 4 5 6\n");
}

BOOST_AUTO_TEST_CASE(tables_do_not_take_the_delimiter_and_encoding_of_the_file_that_they_become) {
  const xmlmap::test::Scratch root;
  root.write(
      "m.yaml",
      "tree: {d/p: {$loop: p, a: a, b: b}}\ntext: {delimiter: '*', encoding: ISO-8859-1}\ntables: {p: {record: P}}");
  root.write("utf8.csv", "a;b\né;2\n");
  root.write("dos.csv", "a:b\n\x82:2\n");
  BOOST_TEST(root.run("xmlmap convert utf8.csv --to m.yaml").out == "P*\xE9*2\n");
  BOOST_TEST(root.run("xmlmap convert dos.csv --to m.yaml --encoding CP437 --delimiter :").out == "P*\xE9*2\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
