#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include "io/tables/open.hpp"
#include "io/workbook/conventions.hpp"
#include "io/workbook/package.hpp"
#include "tests/io/tables/table_support.hpp"
#include "tests/support/locations.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(workbooks)

struct Workbook : Scratch {
  /// Makes a workbook whose sheet has the heading `a`, and then a row for each of `cells`. The styles are 1: a built-in
  /// date, 2: a built-in time, 3: 0.000, and 4: a built-in duration.
  /// `settings` go into the workbook's own part.
  [[nodiscard]] std::string with_cells(const std::vector<std::string>& cells, const std::string& settings = "") const {
    const auto link = [](const char* kind, const char* target) {
      return fmt::format(R"(<Relationship Id="{0}" Type="x/{0}" Target="{1}"/>)", kind, target);
    };
    write("_rels/.rels", "<Relationships>" + link("officeDocument", "xl/workbook.xml") + "</Relationships>");
    write("xl/_rels/workbook.xml.rels", "<Relationships>" + link("worksheet", "/xl/s.xml") +
                                            link("styles", "styles.xml") + link("sharedStrings", "strings.xml") +
                                            "</Relationships>");
    write("xl/workbook.xml",
          R"(<workbook xmlns:r="r"><sheets><sheet name="R" r:id="worksheet"/></sheets>)" + settings + "</workbook>");
    write("xl/styles.xml",
          R"(<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]0.000&quot; days&quot;"/></numFmts>
      <cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="21"/><xf numFmtId="164"/>
      <xf numFmtId="46"/></cellXfs></styleSheet>)");
    write("xl/strings.xml",
          "<sst><si><t>a</t></si><si><r><t>東</t></r><r><t>京_x000D_</t></r><rPh><t>とう</t></rPh></si></sst>");
    std::string rows = R"(<row><c t="s"><v>0</v></c></row>)";
    for (const std::string& cell : cells) rows += "<row><c " + cell + "</c></row>";
    write("xl/s.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
    output_of(*this, "zip -qr t.xlsx _rels xl");
    return path("t.xlsx");
  }
};

std::string saved_by_libreoffice(const char* name) { return project_folder() / "tests/io/workbook" / name; }

BOOST_AUTO_TEST_CASE(a_workbook_that_libreoffice_saved_reads_as_it_shows_in_either_epoch) {
  for (const char* name : {"deliveries.xlsx", "deliveries_1904.xlsx"}) {
    const TableRead read = read_table(
        saved_by_libreoffice(name),
        "grower, zip, day date, arrived datetime, unit_price decimal, qty integer, total decimal(2), potted boolean");
    BOOST_TEST(read.shown ==
               "Åsgård & Søn|00420|2027-03-01|2027-03-01T09:30:15|0.56|3|1.68|true\n"
               "Åsgård & Søn|00421|2027-03-02|~|12.50|2|25.00|false\n"
               "Fern Hill|90210|1999-12-31|2027-03-03T00:00:00|1234.5|1000000|1234500000.00|~\n");
    for (const char* note : {"2 rows above the header", "1 row with no value", "Checked by"}) {
      BOOST_TEST(contains(read.notes, note));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_missing_column_is_named_with_the_row_that_comes_nearest) {
  const Error error = error_of([] { return read_table(saved_by_libreoffice("deliveries.xlsx"), "grower, qtty"); });
  BOOST_TEST(error.place().line == 3);
  BOOST_TEST(error.cause().starts_with("missing column \"qtty\""));
}

BOOST_AUTO_TEST_CASE(a_lookup_gets_every_column_as_text) {
  const std::vector<std::string> wanted = {"zip"};
  const FoundTable found = open_table_file(saved_by_libreoffice("deliveries.xlsx"), {}, wanted, {});
  BOOST_TEST(found.layout.columns.at(1).name == "zip");
  BOOST_TEST(read_all(*found.source).shown.starts_with("Åsgård & Søn|00420|2027-03-01|2027-03-01T09:30:15|0.56|3|"));
}

BOOST_FIXTURE_TEST_CASE(awkward_values_come_back_and_none_is_a_formula, Scratch) {
  write("m.yaml", every_type_mapping);
  write("in.xml", awkward_document);
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.xlsx && xmlmap build t.xlsx -m m.yaml") ==
             awkward_document);
  const std::string sheet = output_of(*this, "unzip -p t.xlsx xl/worksheets/sheet1.xml");
  BOOST_TEST(!contains(sheet, "<f"));
  BOOST_TEST(contains(sheet, "<v>46391</v>"));
}

BOOST_FIXTURE_TEST_CASE(tables_of_any_name_and_their_mapping_travel_together, Scratch) {
  const std::string name(40, 'n');
  write("in.xml", fmt::format("<d><history>1</history><history>2</history><{0}>3</{0}><{0}>4</{0}></d>\n", name));
  BOOST_TEST(
      output_of(*this, "xmlmap flatten in.xml -o t.xlsx && xmlmap build t.xlsx | xmllint --noblanks - | tail -n 1") ==
      read("in.xml"));
}

BOOST_FIXTURE_TEST_CASE(a_value_past_what_a_cell_holds_is_refused_and_not_cut, Scratch) {
  write("m.yaml", "tree: {d/r: {$loop: r, $column: a}}");
  const std::string longest(most_cell_characters, 'x');
  write("in.xml", "<d><r>" + longest + "</r><r>" + longest + "x</r></d>");
  BOOST_TEST(contains(failure_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.xlsx"), "32767 characters"));
  BOOST_TEST(!has("t.xlsx"));
  failure_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.xlsx --rejects -", 3);
  BOOST_TEST((read_table(path("t.xlsx"), "a").shown == longest + '\n'));
}

BOOST_AUTO_TEST_CASE(characters_that_xml_forbids_are_escaped) {
  std::string escaped;
  escape_sheet_text("\uFFFD\uFFFE\uFFFF!", escaped);
  BOOST_TEST(escaped == "\uFFFD_xFFFE__xFFFF_!");
}

BOOST_FIXTURE_TEST_CASE(a_row_past_what_a_sheet_holds_is_refused, Scratch) {
  const std::unique_ptr<TableSink> sink = open_sink({path("t.xlsx")}, Medium::files, {{"r", {{"a"}}}});
  const auto add_rows = [&](std::size_t count) {
    RowBatch batch{.tables = {{1, std::vector<Cell>(count), std::vector<std::uint64_t>(count)}}};
    sink->write(batch);
  };
  add_rows(most_sheet_rows - 1);
  BOOST_TEST((error_of([&] { add_rows(1); }).code() == ErrorCode::limit));
}

BOOST_FIXTURE_TEST_CASE(numbers_read_as_excel_shows_them, Workbook) {
  const std::string file =
      with_cells({"><v>0.56000000000000005</v>", "><v>1.0000000000000001E-5</v>", R"(s="3"><v>1.5</v>)",
                  "><v>12345678901234567</v>", "><v>1.2345678901234501E+18</v>"});
  const TableRead read = read_table(file, "a decimal");
  BOOST_TEST(read.shown == "0.56\n0.00001\n1.500\n12345678901234567\n");
  BOOST_TEST(read.flaws.starts_with("6: a: a spreadsheet keeps only 15 digits"));
}

BOOST_FIXTURE_TEST_CASE(a_date_is_no_number_and_a_number_no_date, Workbook) {
  const std::string file = with_cells({R"(s="1"><v>46391</v>)", "><v>46391</v>", R"(s="1"><v>60</v>)",
                                       R"(s="2"><v>0.39583333333333331</v>)", R"(t="d"><v>2027-01-05T00:00:00</v>)"});
  BOOST_TEST(read_table(file, "a date").shown == "2027-01-04\n2027-01-05\n");
  BOOST_TEST(read_table(file, "a integer").shown == "46391\n");
  BOOST_TEST(read_table(file, "a time").shown == "09:30:00\n");
}

BOOST_FIXTURE_TEST_CASE(a_formula_gives_its_result_and_an_error_is_a_bad_row, Workbook) {
  const TableRead read = read_table(with_cells({R"(t="str"><f>A1</f><v>x</v>)", R"(t="e"><f>1/0</f><v>#DIV/0!</v>)",
                                                "><f>1+1</f><v/>", R"(t="str"><f>""</f><v/>)", R"(t="s"><v>1</v>)"}),
                                    "a");
  BOOST_TEST(read.shown == "x\n東京\r\n");
  BOOST_TEST(read.flaws == "3: a: the cell shows the error \"#DIV/0!\"\n4: a: the cell's formula has no result\n");
}

BOOST_FIXTURE_TEST_CASE(typed_text_follows_the_text_settings_and_numbers_do_not, Workbook) {
  const std::string file = with_cells({R"(t="inlineStr"><is><t>1.200,50</t></is>)", "><v>1.2</v>"});
  BOOST_TEST(read_table(file, "a decimal", "text: {decimal: ',', thousands: .}").shown == "1200.50\n1.2\n");
}

BOOST_FIXTURE_TEST_CASE(a_damaged_workbook_or_another_kind_of_file_is_an_error, Workbook) {
  const auto cause_for = [](const std::string& file) {
    return error_of([&] { return read_table(file, "a"); }).cause();
  };
  BOOST_TEST(contains(cause_for(with_cells({R"(t="s"><v>2</v>)"})), "damaged"));
  BOOST_TEST(contains(cause_for(with_cells({R"(r="ZZZZ2"><v>1</v>)"})), "damaged"));
  BOOST_TEST(contains(cause_for(write("cut.xlsx", read("t.xlsx").substr(0, 900))), "cut off"));
  BOOST_TEST(contains(cause_for(write("old.xlsx", "\xD0\xCF\x11\xE0")), "old .xls"));
  BOOST_TEST(cause_for(write("text.xlsx", "a\n1\n")) == "is no .xlsx workbook");
}

BOOST_AUTO_TEST_CASE(text_that_looks_like_an_escape_survives) {
  for (const std::string text : {"_x0041_", "_x005F_x0041_", "_x0041\r", "a_x_\x01"}) {
    std::string changed;
    escape_sheet_text(text, changed);
    unescape_sheet_text(changed);
    BOOST_TEST(changed == text);
  }
}

BOOST_FIXTURE_TEST_CASE(shared_strings_past_what_memory_holds_are_still_found, Scratch) {
  SharedStrings strings(path());
  for (char letter = 'A'; letter <= 'z'; ++letter) strings.add(std::string(600'000, letter));
  strings.add("last");
  std::string text;
  for (char letter = 'A'; letter <= 'z'; ++letter) {
    BOOST_TEST((strings.get(letter - 'A', text) && text == std::string(600'000, letter)));
  }
  BOOST_TEST((strings.get(58, text) && text == "last"));
  BOOST_TEST(!strings.get(59, text));
}

BOOST_FIXTURE_TEST_CASE(the_null_text_in_a_typed_column_is_null, Workbook) {
  const std::string book = with_cells({R"(t="str"><v>N/A</v>)"});
  BOOST_TEST(read_table(book, "a integer", "text: {null-text: N/A}").shown == "~\n");
}

BOOST_FIXTURE_TEST_CASE(a_formula_that_awaits_calculation_has_no_result, Workbook) {
  const TableRead read = read_table(
      with_cells({"><f>1+1</f><v>0</v>", R"(><f t="array" ref="A3:A4">B1:B2</f><v>0</v>)", "><v>0</v>", "><v>7</v>"},
                 R"(<calcPr fullCalcOnLoad="1"/>)"),
      "a integer");
  BOOST_TEST(read.shown == "7\n");
  BOOST_TEST(std::ranges::count(read.flaws, '\n') == 3);
}

BOOST_FIXTURE_TEST_CASE(a_duration_is_no_date_in_either_epoch, Workbook) {
  for (const char* settings : {"", R"(<workbookPr date1904="1"/>)"}) {
    const std::string file = with_cells(
        {R"(s="4"><v>1.5</v>)", R"(s="4"><v>100</v>)", R"(s="2"><v>1.25</v>)", R"(s="4"><v>0.5</v>)"}, settings);
    BOOST_TEST(read_table(file, "a").shown == "36:00:00\n2400:00:00\n30:00:00\n12:00:00\n");
    BOOST_TEST(read_table(file, "a time").shown == "12:00:00\n");
    BOOST_TEST(read_table(file, "a datetime").shown == "");
  }
}

BOOST_AUTO_TEST_CASE(two_escapes_spell_a_character_beyond_the_basic_plane) {
  std::string text = "_xD83D__xDE00_ _xD83D_";
  unescape_sheet_text(text);
  BOOST_TEST(text == "😀 _xD83D_");
}

BOOST_FIXTURE_TEST_CASE(a_columns_format_shows_its_dates_and_they_all_read_back, Scratch) {
  write("m.yaml", "tree: {d/r: {$loop: r, $column: a date}}\ntables: {r: {columns: [{name: a, format: yyyy-dd-MM}]}}");
  write("in.xml", "<d><r>2027-03-04</r><r>1850-03-04</r><r>2027-03-04Z</r></d>");
  output_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.xlsx");
  BOOST_TEST(contains(output_of(*this, "unzip -p t.xlsx xl/styles.xml"), R"(yyyy\-dd\-mm)"));
  BOOST_TEST(read_table(path("t.xlsx"), "a date", "text: {date-format: yyyy-dd-MM}").shown ==
             "2027-03-04\n1850-03-04\n2027-03-04Z\n");
}

BOOST_FIXTURE_TEST_CASE(a_table_picks_its_sheet_by_number_or_pattern_and_finds_what_it_wrote, Scratch) {
  write("m.yaml", R"(tree: {d: {a: {$loop: a, $column: v}, b: {$loop: b, $column: v}, c: {$loop: c, $column: v}}}
tables: {a: {sheet: 4}, b: {sheet: Sales 2027}, c: {sheet: "Sales 2026*"}}
xml: {indent: 0, declaration: false})");
  write("in.xml", "<d><a>1</a><b>2</b><c>3</c></d>\n");
  BOOST_TEST(output_of(*this, "xmlmap flatten in.xml -m m.yaml -o t.xlsx && xmlmap build t.xlsx -m m.yaml") ==
             read("in.xml"));
  const auto rows_of = [&](const std::string& sheet) {
    return read_table(path("t.xlsx"), "v", "tables: {r: {sheet: '" + sheet + "'}}").shown;
  };
  BOOST_TEST(rows_of("2") == "3\n");
  BOOST_TEST(rows_of("sales*7") == "2\n");
  BOOST_TEST(error_of([&] { return rows_of("Sales*"); }).cause() ==
             "several sheets fit \"Sales*\": Sales 2027, Sales 2026");
  BOOST_TEST(contains(error_of([&] { return rows_of("5"); }).cause(), "has no sheet \"5\""));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
