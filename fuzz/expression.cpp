// An expression is refused, or else gives each row the same value alone as among others.

#include <array>
#include <map>

#include "fuzz/samples.hpp"
#include "model/expression/evaluator.hpp"
#include "model/load/load.hpp"

namespace xmlmap::fuzz {
namespace {

// The columns are those of the unit tests, whose expressions are the seeds.
constexpr std::string_view computing_mapping = R"(
params: {minimum: 5, unset: }
tree: {d/r: {$loop: r, sku: sku, digits: digits, qty: qty integer, zero: zero integer, price: price decimal(2),
  weight: weight double, paid: paid boolean, day: day date, at: at datetime, none: none, end: end}}
tables:
  r:
    flatten:
      compute:
        result: |-
          )";

/// An ordinary row, and the two ends of each type.
constexpr std::size_t sample_rows = 3;
const std::map<std::string, std::array<std::string_view, sample_rows>> sample_cells = {
    {"sku", {"Größe-7", "", "😀ß İ"}},
    {"digits", {" 012 ", "-1e400", "99999999999999999999999999999999999999"}},
    {"qty", {"3", "-9223372036854775808", "9223372036854775807"}},
    {"zero", {"0", "-1", "1"}},
    {"price", {"4.35", "-999999999999999999999999999999999999.99", "0.01"}},
    {"weight", {"1.5e2", "-1.7e308", "5e-324"}},
    {"paid", {"true", "false", "true"}},
    {"day", {"2024-01-31", "0001-01-01", "9999-12-31-14:00"}},
    {"at", {"2024-03-10T23:30:15.250+02:00", "0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59.999999999"}}};

std::string results_of(const Mapping& mapping, std::size_t first_row, std::size_t rows) {
  const Program& program = *mapping.tables[0].flatten.program;
  Evaluator evaluator(program, program.computed);
  Arena arena;
  for (const OperationId source : evaluator.sources()) {
    const auto cells = sample_cells.find(mapping.fields[program.operations[source].index].name);
    for (std::size_t row = 0; row < rows; ++row) {
      evaluator.values(source)[row] =
          cells == sample_cells.end() ? Value() : Value(arena.copy(cells->second[first_row + row]));
    }
  }
  evaluator.run(rows, arena);
  std::string results;
  for (const Value& value : std::span(evaluator.values(program.computed[0]), rows)) {
    // Padding can make a value very long.
    results += value.is_fault()  ? program.explain(value).reason
               : value.is_null() ? "null"
                                 : in_quotes(value.cell.text());
  }
  return results;
}

void evaluate(std::string_view expression) {
  // A line break would let the input go on with other keys of the mapping.
  if (expression.find_first_of("\r\n") != expression.npos) return;
  const Mapping mapping =
      parse_mapping(std::string(computing_mapping).append(expression), "m.yaml", {.as_written = true});
  std::string one_by_one;
  for (std::size_t row = 0; row < sample_rows; ++row) one_by_one += results_of(mapping, row, 1);
  expect_same(results_of(mapping, 0, sample_rows), one_by_one, "the values of several rows");
}

const Listed expression_target({"expression", evaluate, [] { return literals_in("tests/model/expression"); },
                                "model/expression"});

}  // namespace
}  // namespace xmlmap::fuzz
