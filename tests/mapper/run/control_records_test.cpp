#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <random>

#include "mapper/check.hpp"
#include "mapper/flatten.hpp"
#include "tests/io/tables/table_support.hpp"
#include "tests/support/building.hpp"

namespace xmlmap::test {

BOOST_AUTO_TEST_SUITE(control_records)

std::string batches_with(const std::string& tables, const std::string& more = {}) {
  return fmt::format(R"(
tree:
  f/b: {{$loop: batches, "@day": day, p: {{$loop: payments, $column: amount decimal(2)}}{}}}
params: {{sender: }}
tables:
  batches: {{record: B}}
  payments: {{record: P}}
  {})",
                     more, tables);
}

const std::string trailers = R"(
  batch_end: {record: T, trailer-of: batches, flatten: {compute: {day: day, rows: count(payments), total: sum(amount)}}}
  file_end: {record: Z, trailer-of: document, flatten: {compute: {total: sum(amount)}}})";
const std::string headers = R"(
  batch_start: {record: S, header-of: batches, flatten: {compute: {rows: count(payments)}}}
  file_start: {record: H, header-of: document, flatten: {compute: {batch_count: count(batches)}}})";
const std::string document = R"(<f><b day="1"><p>1.00</p><p>2.50</p></b><b day="2"/></f>)";

std::string lines_of(Building& building, const std::string& xml, const FlattenOptions& options = {}) {
  flatten(building.mapping(), std::vector{building.scratch.write("in.xml", xml)},
          Destination{building.scratch.path("out.txt")}, options);
  return building.scratch.read("out.txt");
}

BOOST_AUTO_TEST_CASE(they_are_computed_on_writing_and_leave_no_element) {
  Building building(batches_with(headers + trailers));
  const std::string lines = "H,2\nS,2\nB,1\nP,1.00\nP,2.50\nT,1,2,3.50\nS,0\nB,2\nT,2,0,0.00\nZ,3.50\n";
  BOOST_TEST(lines_of(building, document) == lines);
  BOOST_TEST(building.xml({{"in.txt", lines}}) == document);
  BOOST_TEST(lines_of(building, "<f/>") == "H,0\nZ,0.00\n");
  BOOST_TEST(contains(check(building.mapping()), "batch_end (trailer of each row of batches, record \"T\")"));
}

BOOST_AUTO_TEST_CASE(one_that_is_wrong_missing_or_misplaced_is_an_error_even_with_rejects) {
  const auto fault_in = [](const std::string& tables, const std::string& lines) {
    const Error error = Building(batches_with(tables)).with_rejects().error({{"in.txt", lines}});
    return fmt::format("{}: {}", error.place().line, error.cause());
  };
  BOOST_TEST(fault_in(trailers, "B,1\nP,9\nT,1,1,1\nZ,1\n") ==
             "3: batch_end.total: the record states 1.00, but its lines give 9.00");
  BOOST_TEST(contains(fault_in(trailers, "B,1\nT,2,0,0\nZ,0\n"), "2: batch_end.day"));
  BOOST_TEST(contains(fault_in(trailers, "B,1\nT,1,,0\nZ,0\n"), "states nothing"));
  BOOST_TEST(contains(fault_in(trailers, "B,1\nT,1,x,0\nZ,0\n"), "2: batch_end.rows"));
  BOOST_TEST(contains(fault_in(trailers, "B,1\nB,2\nT,2,0,0\nZ,0\n"), "1: a row of batches lacks its batch_end"));
  BOOST_TEST(contains(fault_in(trailers, "B,1\nT,1,0,0\n"), "the file lacks its file_end"));
  BOOST_TEST(contains(fault_in(trailers, ""), "the file lacks its file_end"));
  BOOST_TEST(contains(fault_in(trailers, "B,1\nT,1,1,1\nP,1\nZ,1\n"), "3: this line comes after the batch_end"));
  BOOST_TEST(contains(fault_in(trailers, "Z,0\nZ,0\n"), "2: file_end: this record belongs once"));
  BOOST_TEST(contains(fault_in(headers, "H,1\nS,2\nB,1\nP,1\n"), "2: batch_start.rows"));
  BOOST_TEST(contains(fault_in(headers, "H,1\nS,0\nB,1\nS,0\n"), "4: batch_start: this record belongs once"));
  BOOST_TEST(contains(fault_in(headers, "S,0\nB,1\nH,1\n"), "3: file_start: this record belongs once"));
}

BOOST_AUTO_TEST_CASE(a_rejected_row_is_not_counted_and_a_bad_line_is_noted) {
  Building building(batches_with(trailers));
  FlattenOptions options;
  options.rejects = building.scratch.path("r.csv");
  BOOST_TEST(lines_of(building, R"(<f><b day="1"><p>x</p><p>2</p></b></f>)", options) ==
             "B,1\nP,2.00\nT,1,1,2.00\nZ,2.00\n");
  BOOST_TEST(building.with_rejects().xml({{"in.txt", "B,1\nP,x\nP,2\nT,1,2,3\nB,2\nT,2,0,0\nZ,3\n"}}) ==
             R"(<f><b day="1"><p>2.00</p></b><b day="2"/></f>)");
  BOOST_TEST(contains(building.summary.notes.at(0), "could not check 2 control records"));
  BOOST_TEST(building.error({{"in.txt", "B,1\nP,x\nT,1,1,3\nB,2\nT,2,1,0\nZ,3\n"}}).place().line == 5);
}

BOOST_AUTO_TEST_CASE(a_parameter_is_needed_to_write_and_not_to_read) {
  const std::string yaml = batches_with(R"(
  start: {record: H, header-of: document, flatten: {compute: {who: sender, day: date(now), v: 2}},
          columns: [who, _, {name: day, format: yyyyMMdd}, v]})");
  Building building(yaml);
  BOOST_TEST(contains(error_of([&] { return lines_of(building, document); }).cause(), "sender"));
  BOOST_TEST(building.xml({{"in.txt", "H,anyone,x,19991231,2\nB,1\n"}}) == R"(<f><b day="1"/></f>)");
  BOOST_TEST(contains(building.error({{"in.txt", "H,anyone,x,19991231,3\nB,1\n"}}).cause(), "start.v"));
  building.scratch.write("m.yaml", yaml);
  BOOST_TEST(
      output_of(building.scratch, "xmlmap flatten in.xml -m m.yaml --set sender=us --set now=2027-01-02T03:04:05Z")
          .starts_with("H,us,,20270102,2\n"));
}

BOOST_AUTO_TEST_CASE(a_total_that_does_not_fit_its_field_is_an_error) {
  Building building(R"(
tree: {f/p: {$loop: p, $column: n integer}}
tables:
  p: {record: P, columns: [{name: n, width: 2}]}
  end: {record: Z, trailer-of: document, flatten: {compute: {total: sum(n)}}, columns: [{name: total, width: 2, pad: 0}]})");
  BOOST_TEST(lines_of(building, "<f><p>3</p><p>4</p></f>") == "P 3\nP 4\nZ07\n");
  BOOST_TEST(contains(error_of([&] { return lines_of(building, "<f><p>60</p><p>40</p></f>"); }).cause(), "end.total"));
}

BOOST_AUTO_TEST_CASE(check_compares_a_record_with_an_element_in_both_directions) {
  Building building(batches_with("end: {record: T, occurs: 1, check: {total: \"nullif(sum(amount), 0)\"}}",
                                 ", e: {$loop: end, $column: total}"));
  const std::string sound = R"(<f><b day="1"><p>1.00</p><e>001</e></b><b day="2"><e>any</e></b></f>)";
  BOOST_TEST(building.xml({{"in.txt", lines_of(building, sound)}}) == sound);
  BOOST_TEST(building.error({{"in.txt", "B,1\nP,2\nT,001\n"}}).place().line == 3);
  BOOST_TEST(error_of([&] { return lines_of(building, "<f><b><p>2</p>\n<e>1</e></b></f>"); }).place().line == 2);
}

BOOST_AUTO_TEST_CASE(plain_tables_have_none_and_append_checks_them) {
  Building building(batches_with(trailers));
  flatten(building.mapping(), std::vector{building.scratch.write("in.xml", document)},
          Destination{building.scratch.path("csv/")}, {});
  BOOST_TEST(building.scratch.run("ls csv").out == "batches.csv\npayments.csv\n");
  BOOST_TEST(building.appended("<f><b day=\"0\"/></f>", {{"in.txt", "B,1\nT,1,0,0\nZ,0\n"}}) ==
             R"(<f><b day="0"/><b day="1"/></f>)");
  BOOST_TEST(building.error({{"in.txt", "B,2\nT,2,0,0\nZ,1\n"}}).place().line == 3);
}

BOOST_AUTO_TEST_CASE(a_mistake_is_a_mapping_error) {
  const auto cause_of = [](const std::string& tables, const std::string& more = {}) {
    return error_of([&] { return parse_mapping(batches_with(tables, more)); }).cause();
  };
  const std::string loop = ", e: {$loop: end, $column: total}";
  BOOST_TEST(contains(cause_of("end: {record: T, trailer-of: batch}"), "no table \"batch\""));
  BOOST_TEST(contains(cause_of("end: {trailer-of: batches}"), "need record codes"));
  BOOST_TEST(contains(cause_of("end: {record: P, trailer-of: batches}"), "payments"));
  BOOST_TEST(contains(cause_of("end: {record: T, trailer-of: batches, header-of: batches}"), "cannot stand beside"));
  BOOST_TEST(contains(cause_of("end: {record: T, trailer-of: batches, flatten: {where: day = 1}}"), "only compute"));
  BOOST_TEST(contains(cause_of("end: {record: T, trailer-of: batches}", loop), "is a loop of the tree"));
  BOOST_TEST(contains(cause_of("end: {record: T, check: {total: 1}}", loop), "has once"));
  BOOST_TEST(contains(cause_of("end: {record: T, occurs: 1, check: {totl: 1}}", loop), "no column \"totl\""));
}

BOOST_AUTO_TEST_CASE(any_document_gets_the_right_ones_and_any_lost_line_is_noticed) {
  std::mt19937 random(1);
  for (const bool has_headers : {false, true, false, true}) {
    std::string xml;
    std::string expected;
    std::size_t total = 0;
    const std::size_t batch_count = 1 + random() % 3000;
    for (std::size_t day = 0; day < batch_count; ++day) {
      const std::size_t count = 1 + random() % 4;
      xml += fmt::format(R"(<b day="{}">)", day);
      expected += (has_headers ? fmt::format("S,{}\n", count) : "") + fmt::format("B,{}\n", day);
      const std::size_t before = total;
      for (std::size_t payment = 0; payment < count; ++payment) {
        const std::size_t amount = random() % 1000;
        xml += fmt::format("<p>{}.00</p>", amount);
        expected += fmt::format("P,{}.00\n", amount);
        total += amount;
      }
      xml += "</b>";
      expected += fmt::format("T,{},{},{}.00\n", day, count, total - before);
    }
    xml = fmt::format("<f>{}</f>", xml);
    if (has_headers) expected.insert(0, fmt::format("H,{}\n", batch_count));
    expected += fmt::format("Z,{}.00\n", total);

    Building building(batches_with(has_headers ? headers + trailers : trailers));
    FlattenOptions options{.piece_bytes = 1 + random() % 500};
    options.threads = building.options.threads = 1 + random() % 3;
    building.options.memory = random() % 2 == 0 ? 1 : 1 << 24;
    BOOST_TEST((lines_of(building, xml, options) == expected));
    BOOST_TEST((building.xml({{"in.txt", expected}}) == xml));
    const std::size_t start = expected.rfind('\n', random() % (expected.size() - 1)) + 1;
    expected.erase(start, expected.find('\n', start) + 1 - start);
    BOOST_TEST((building.error({{"in.txt", expected}}).code() == ErrorCode::data));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace xmlmap::test
