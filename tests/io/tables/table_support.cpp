#include "tests/io/tables/table_support.hpp"

#include <boost/test/unit_test.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "io/tables/open.hpp"
#include "tests/io/text/text_support.hpp"

namespace xmlmap::test {

TableRead read_all(TableSource& source) {
  TableRead read;
  for (RowBatch batch; source.next(batch);) {
    for (const RowBatch::Flaw& flaw : batch.flaws) {
      read.flaws += fmt::format("{}: {}: {}\n", flaw.bad.place.line, flaw.bad.column, flaw.bad.reason);
    }
    for (std::size_t row = 0; row < batch.tables[0].size(); ++row) {
      if (std::ranges::count(batch.flaws, row, &RowBatch::Flaw::row) > 0) continue;
      for (const Cell cell : batch.tables[0].row(row)) (read.shown += cell.is_null() ? "~" : cell.text()) += '|';
      read.shown.back() = '\n';
    }
  }
  for (const std::string& note : source.notes()) read.notes += note + '\n';
  return read;
}

TableRead read_table(const std::string& location, std::string_view columns, const std::string& more) {
  return read_all(*open_sources(location, Medium::files, text_table(columns, more), {}).at(0).source);
}

std::string output_of(const Scratch& scratch, const std::string& command) {
  const Scratch::Outcome outcome = scratch.run(command);
  BOOST_TEST_REQUIRE(outcome.status == 0, command << ": " << outcome.err);
  return outcome.out;
}

std::string failure_of(const Scratch& scratch, const std::string& command, int status) {
  const Scratch::Outcome outcome = scratch.run(command);
  BOOST_TEST(outcome.status == status, command << " ended with " << outcome.status << ": " << outcome.err);
  return outcome.err;
}

const char* const every_type_mapping = R"(
xml: {indent: 0, declaration: false}
tree:
  d/r:
    $loop: r
    "@i": i integer
    "@n": n decimal
    "@m": m decimal(2)
    "@f": f double
    "@b": b boolean
    "@d": d date
    "@t": t time
    "@s": s datetime
    "@x": x
)";

const char* const awkward_document =
    "<d>"
    R"(<r i="1" n="1.50" m="0.10" f="0.1" b="true" d="2027-01-04" t="09:30:00" s="2027-01-04T09:30:00" x="007"/>)"
    R"(<r i="-9223372036854775808" n="12345678901234567890.123456789012345678900" m="-1234567890123456789.99" x=""/>)"
    R"(<r i="123456789012345" n="100" f="0.30000000000000004" b="false" x="=1+1"/>)"
    R"(<r n="0.56" f="1e+300" d="2027-01-04+05:30" t="09:30:00.250Z" s="2027-01-04T00:30:00.123456789+01:00"/>)"
    R"(<r n="-0.000001" d="1899-12-31" t="24:00:00" s="2027-12-31T24:00:00Z" x=" a&#9;b&#10;c&#13;\N \ _x0041_ "/>)"
    R"(<r d="0001-01-01" t="00:00:00" s="9999-12-31T23:59:59" x="'); DROP TABLE r; -- &quot;é😀&quot; ?"/>)"
    "</d>\n";

}  // namespace xmlmap::test
