#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "tests/io/tables/table_support.hpp"
#include "tests/support/locations.hpp"

// The mappings for EN 16931. tests/cli/invoice_pairs.py holds them to the official schemas and rules.
namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(invoice_kit)

struct Kit : Scratch {
  Kit() { std::filesystem::create_directory_symlink(project_folder() / "mappings/en16931", path("m")); }

  /// Builds one invoice from its further columns and a table of lines.
  [[nodiscard]] std::string command(
      const std::string& syntax, const std::string& names, const std::string& values,
      const std::string& lines = "item_name,quantity,price,vat_rate\nTin,1,10,19\n") const {
    write("t/invoices.csv", "number,issue_date,currency,seller_name,seller_country,buyer_name,buyer_country" + names +
                                "\n1,2027-01-04,EUR,S,DE,B,DE" + values + '\n');
    write("lines.txt", lines);
    return fmt::format("sed '1s/^/number,/; 2,$s/^/1,/' lines.txt > t/lines.csv && xmlmap build t/ -m m/{}.yaml",
                       syntax);
  }
};

BOOST_FIXTURE_TEST_CASE(each_business_term_is_named_in_both_mappings, Kit) {
  for (const char* file : {"m/ubl.yaml", "m/cii.yaml"}) {
    const std::string command =
        fmt::format("sed -n '/^tree/,/^tables/p' {} | grep -o 'BT-[0-9]*' | sort -u | wc -l", file);
    BOOST_TEST(output_of(*this, command) == "164\n");
  }
}

BOOST_FIXTURE_TEST_CASE(every_term_comes_back_from_both_syntaxes_and_converts, Kit) {
  const std::string empty_columns = R"x(python3 -c "import csv, glob
for name in glob.glob('m/every-term/*.csv'):
    rows = list(csv.DictReader(open(name)))
    print(*(column for column in rows[0] if not any(row[column] for row in rows)), end='')")x";
  BOOST_TEST(output_of(*this, empty_columns) == "");
  for (const char* syntax : {"ubl", "cii"}) {
    output_of(*this, fmt::format("xmlmap build m/every-term/ -m m/{0}.yaml -o '{0}/{{number}}.xml' && "
                                 "xmlmap flatten {0}/ -m m/{0}.yaml --strict -o {0}-tables/ && "
                                 "diff -r -x '*.yaml' -x '.*' m/every-term/ {0}-tables/ >&2",
                                 syntax));
  }
  for (const auto& [from, to] : {std::pair{"ubl", "cii"}, {"cii", "ubl"}}) {
    output_of(*this, fmt::format("xmlmap convert {0}/ --from m/{0}.yaml --to m/{1}.yaml -o 'as-{1}/{{number}}.xml' && "
                                 "diff -r {1}/ as-{1}/ >&2",
                                 from, to));
  }
}

BOOST_FIXTURE_TEST_CASE(what_an_export_leaves_out_is_worked_out, Kit) {
  write("t/line_allowances_charges.csv", "number,lines_row,is_charge,base_amount,percent\n1,1,false,30.02,10\n");
  const std::string lines =
      "lines_row,item_name,quantity,price,price_quantity,vat_category,vat_rate\n1,A,3,10.005,,,19\n2,B,50,3,100,AE,0\n";
  for (const char* syntax : {"ubl", "cii"}) {
    output_of(*this, fmt::format("{0} | xmlmap flatten - -m m/{1}.yaml -o {1}/",
                                 command(syntax, ",paid_amount", ",3", lines), syntax));
    BOOST_TEST(output_of(*this, fmt::format("tail -n +2 {}/vat.csv", syntax)) ==
               "S,1,S,19,27.02,5.13,,\nS,1,AE,0,1.50,0.00,VATEX-EU-AE,\n");
    BOOST_TEST(contains(read(fmt::format("{}/invoices.csv", syntax)), ",28.52,,,28.52,5.13,,33.65,3.00,,30.65\n"));
  }
}

BOOST_FIXTURE_TEST_CASE(a_credit_note_keeps_its_due_date_without_a_means_of_payment, Kit) {
  const std::string xml = output_of(*this, command("ubl", ",type_code,due_date", ",381,2027-02-01"));
  BOOST_TEST(contains(xml, "<cbc:PaymentMeansCode>1</cbc:PaymentMeansCode>\n    <cbc:PaymentDueDate>2027-02-01<"));
  BOOST_TEST(!contains(xml, "<cbc:DueDate>"));
  BOOST_TEST(!contains(output_of(*this, command("ubl", ",due_date", ",2027-02-01")), "PaymentMeans"));
}

BOOST_FIXTURE_TEST_CASE(an_invoice_that_lacks_what_it_needs_is_refused, Kit) {
  for (const char* syntax : {"ubl", "cii"}) {
    BOOST_TEST(contains(failure_of(*this, command(syntax, "", "", "item_name,quantity,vat_rate\nTin,1,19\n")),
                        "needs a price"));
    BOOST_TEST(contains(failure_of(*this, command(syntax, "", "", "item_name\n")), "needs lines"));
    BOOST_TEST(contains(failure_of(*this, command(syntax, ",due_dtae", ",2027-02-01")), "due_date"));
  }
}

BOOST_FIXTURE_TEST_CASE(a_price_in_another_currency_is_refused, Kit) {
  const std::string error =
      failure_of(*this, command("ubl", "", "") +
                            " | sed '/LineExt\\|PriceAmount/s/EUR/USD/' | xmlmap flatten - -m m/ubl.yaml -o in/");
  BOOST_TEST(contains(error, "a line is in the currency of its invoice"), error);
}

BOOST_FIXTURE_TEST_CASE(what_lies_beyond_the_standard_is_named, Kit) {
  const Outcome outcome =
      run(command("ubl", ",delivery_name", ",D") +
          " -q | sed 's|<cac:Delivery>|&<cbc:ID>7</cbc:ID>|' | xmlmap convert - --from m/ubl.yaml --to m/cii.yaml");
  BOOST_TEST(contains(outcome.err, "cac:Delivery/cbc:ID: 1 time"), outcome.err);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
