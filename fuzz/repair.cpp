// Repairs leave a sound document as it is, a higher level mends all that a lower one does, and neither the rows nor the
// counts depend on the pieces.

#include <fmt/core.h>

#include <random>

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "io/xml/reader.hpp"
#include "model/load/load.hpp"
#include "tests/support/event_log.hpp"
#include "tests/support/random_xml.hpp"

namespace xmlmap::fuzz {
namespace {

/// The events and the repairs. Nothing if the file is refused.
std::optional<std::string> mended(std::string_view file, Repair level, std::size_t piece_bytes) {
  test::EventLog log;
  Repairs repairs;
  // A text that is near the limit on values may pass it in one size of piece and not in another.
  const XmlOptions options{.limits = {.depth = 100, .attributes = 100}, .piece_bytes = piece_bytes, .repair = {level}};
  if (refusal_of([&] { read_xml(std::make_unique<MemorySource>(file), "in.xml", log, options, &repairs); })) return {};
  for (const RepairCount& made : repairs.counts()) log.events += '\n' + made.note();
  return std::move(log.events);
}

std::string mended_rows(std::string_view file, std::size_t piece_bytes) {
  static const Mapping mapping = parse_mapping("repair: all\ntree: {'*/*': {$loop: r, $name: name, $column: v xml}}");
  FlattenOptions options;
  options.threads = settings().threads;
  options.piece_bytes = piece_bytes;
  std::string rows;
  return refusal_of([&] { rows = flattened(mapping, file, options).at("r"); }) ? "refused" : rows;
}

void compare_repairs(std::string_view file) {
  std::mt19937 random(std::hash<std::string_view>()(file));
  const std::size_t piece_bytes = std::size_t{1} << random() % 8;
  std::optional<std::string> lower;
  for (const Repair level : {Repair::none, Repair::safe, Repair::all}) {
    const std::optional<std::string> whole = mended(file, level, file.size() + 1);
    if (lower) expect_same(whole.value_or("refused"), *lower, "at a higher level");
    expect_same(mended(file, level, piece_bytes).value_or("refused"), whole.value_or("refused"),
                fmt::format("in pieces of {}", piece_bytes));
    lower = whole;
  }
  if (!lower && random() % 8 != 0) return;
  expect_same(mended_rows(file, piece_bytes), mended_rows(file, file.size() + 1),
              fmt::format("rows in pieces of {}", piece_bytes));
}

Texts damaged_seeds() {
  Texts seeds = literals_in("tests/io/xml", "<");
  std::mt19937 random(2);
  for (int records = 0; records < 20; ++records) {
    seeds.push_back(test::mutated(test::random_document(random, records % 4), random) +
                    test::random_document(random, 1));
  }
  return seeds;
}

const Listed repair_target({"repair", compare_repairs, damaged_seeds, "io/xml"});

}  // namespace
}  // namespace xmlmap::fuzz
