// A mapping is refused, or else it can be explained and run both ways. The input is a mapping and a document.

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "io/xml/reader.hpp"
#include "mapper/build.hpp"
#include "mapper/check.hpp"
#include "model/load/load.hpp"
#include "tests/support/event_log.hpp"
#include "tests/support/random_xml.hpp"

namespace xmlmap::fuzz {
namespace {

void expect_well_formed(const std::string& document) {
  test::EventLog log;
  const auto refusal = refusal_of([&] { read_xml(std::make_unique<MemorySource>(document), "out.xml", log); });
  if (refusal) finding(std::string(refusal->what()) + " in what was built:\n" + document);
}

void run_mapping(std::string_view input) {
  const Texts parts = parts_of(input, 2);
  const Mapping mapping =
      parse_mapping(parts[0], settings().scratch / "m.yaml", {.as_written = true, .limits = small_limits});
  if (!stays_in_memory(mapping)) return;
  static_cast<void>(check(mapping));
  const TextTables tables = flattened(mapping, parts[1]);
  if (why_not_buildable(mapping)) return;
  const std::string document = built(mapping, tables);
  if (!document.empty()) expect_well_formed(document);
}

Texts mapping_seeds() {
  Texts seeds;
  const auto add = [&](std::string yaml, const std::string& document) {
    seeds.push_back(yaml.append(between_parts) + document);
  };
  for (const std::filesystem::path& file : files_in("mappings", ".yaml")) {
    const std::filesystem::path folder = file.parent_path() / file.stem();
    const Texts documents = std::filesystem::exists(folder) ? contents_in(folder, ".xml") : Texts();
    add(read_whole(file), documents.empty() ? "" : documents.front());
  }
  std::mt19937 random(1);
  for (const std::string& yaml : test::mappings_for_random_documents()) add(yaml, test::random_document(random, 1));
  for (const std::string& yaml : literals_in("tests", "tree:")) add(yaml, "<d><r k='1'><a>2</a><b>x</b></r><r/></d>");
  return seeds;
}

const Listed mapping_target({"mapping", run_mapping, mapping_seeds, "model/load"});

}  // namespace
}  // namespace xmlmap::fuzz
