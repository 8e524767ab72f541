// A document gives the same verdict, events and rows through the scanner, in pieces of any size, as through libxml2.

#include <fmt/core.h>

#include "fuzz/in_memory.hpp"
#include "fuzz/samples.hpp"
#include "io/xml/input.hpp"
#include "io/xml/libxml/dtd.hpp"
#include "io/xml/reader.hpp"
#include "model/load/load.hpp"
#include "tests/support/event_log.hpp"
#include "tests/support/random_xml.hpp"

namespace xmlmap::fuzz {
namespace {

/// Nothing if the document is refused. The two may meet a fault and a limit in either order, so that is one verdict.
std::optional<std::string> events_of(std::string_view document, const XmlOptions& options, bool& is_past_limit) {
  test::EventLog log;
  const auto refusal = refusal_of([&] { read_xml(std::make_unique<MemorySource>(document), "in.xml", log, options); });
  is_past_limit |= refusal && refusal->code() == ErrorCode::limit;
  return refusal ? std::nullopt : std::optional(std::move(log.events));
}

std::string rows_of(const Mapping& mapping, std::string_view document, const FlattenOptions& options,
                    bool use_libxml2 = false) {
  std::string rows;
  const auto refusal = refusal_of([&] {
    for (const auto& [name, text] : flattened(mapping, document, options, use_libxml2))
      rows += fmt::format("{}:\n{}", name, text);
  });
  return refusal ? "refused" : rows;
}

void compare_rows(std::string_view document, std::mt19937& random) {
  static const std::vector<Mapping> mappings = [] {
    std::vector<Mapping> all;
    for (const std::string& yaml : test::mappings_for_random_documents()) all.push_back(parse_mapping(yaml));
    return all;
  }();
  const Mapping& mapping = mappings[random() % mappings.size()];
  FlattenOptions options;
  const std::string expected = rows_of(mapping, document, options, /*use_libxml2=*/true);
  options.threads = settings().threads;
  options.piece_bytes = 1 + random() % 300;
  expect_same(rows_of(mapping, document, options), expected,
              fmt::format("rows in pieces of {} with\n{}", options.piece_bytes, mapping.yaml));
}

/// libxml2 2.9 passes over a second byte-order mark. And where an entity holds a reference to a tab or line end, it
/// puts a space into an attribute, though the character should stay (XML 1.0, 3.3.3).
bool is_misread_by_libxml2(std::string_view document) {
  const XmlOptions options{.limits = small_limits};
  XmlInput input(options);
  const Prolog prolog = input.open(std::make_unique<MemorySource>(document), "in.xml");
  Piece first;
  input.next(first, 4);
  if (first.bytes.view().starts_with("\uFEFF")) return true;
  if (!prolog.dtd) return false;
  for (const auto& entity : prolog.dtd->entities) {
    const std::string text = entity.second.value_or("");
    for (std::size_t at = 0; (at = text.find("&#", at)) != text.npos; at += 2) {
      const bool is_hex = text[at + 2] == 'x';
      if (std::strtoul(&text[at + (is_hex ? 3 : 2)], nullptr, is_hex ? 16 : 10) < ' ') return true;
    }
  }
  return false;
}

void compare_parsers(std::string_view document) {
  if (is_misread_by_libxml2(document)) return;
  std::mt19937 random(std::hash<std::string_view>()(document));
  bool is_past_limit = false;
  const auto expected = events_of(document, {.limits = small_limits, .use_libxml2 = true}, is_past_limit);
  for (const std::size_t piece_bytes : {document.size() + 1, std::size_t{1} << random() % 8}) {
    const auto found = events_of(document, {.limits = small_limits, .piece_bytes = piece_bytes}, is_past_limit);
    // The two count entities and lengths a little differently.
    if (is_past_limit) return;
    expect_same(found.value_or("refused"), expected.value_or("refused"),
                fmt::format("events in pieces of {}", piece_bytes));
  }
  // Flattening takes far longer, so only some refused documents get it: speculative readers meet faults their own way.
  if (expected || random() % 32 == 0) compare_rows(document, random);
}

Texts document_seeds() {
  Texts seeds = contents_in("mappings", ".xml") + literals_in("tests/io/xml", "<");
  seeds.emplace_back(R"(<!DOCTYPE d [<!ENTITY a "x&amp;&#38;#60;&#9;"><!ENTITY b "&a; &#38;#x41;&#38;a;">
<!ENTITY % p "<!ENTITY c ']]'>">%p;
<!ATTLIST r t NMTOKENS " &a; " xmlns:p CDATA "u&b;" p:k CDATA #FIXED "&c;">]>
<d k="&b;"><r t="&b;">&b;&c;></r><r/></d>)");
  std::mt19937 random(1);
  for (int records = 0; records < 40; ++records) seeds.push_back(test::random_document(random, records % 5));
  return seeds;
}

const Listed scanner_target({"scanner", compare_parsers, document_seeds, "io/xml"});

}  // namespace
}  // namespace xmlmap::fuzz
