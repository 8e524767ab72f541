#include "fuzz/in_memory.hpp"

#include <utility>

#include "fuzz/target.hpp"
#include "io/text/text.hpp"
#include "mapper/build.hpp"
#include "mapper/flattening/run.hpp"

namespace xmlmap::fuzz {
namespace {

void confine(RunOptions& options, const Mapping& mapping) {
  if (!stays_in_memory(mapping)) finding("this mapping must not be run");
  options.threads = std::max<std::size_t>(options.threads, 1);
  options.temp_dir = settings().scratch;
  options.limits = small_limits;
}

}  // namespace

std::optional<Document> OneDocument::next() {
  if (!document_) return std::nullopt;
  const std::string_view text = *document_;
  document_.reset();
  return Document{"in.xml", text.size(), [text] { return std::make_unique<MemorySource>(text); }};
}

bool stays_in_memory(const Mapping& mapping) { return mapping.lookups.empty() && !mapping.embedded; }

TextTables flattened(const Mapping& mapping, std::string_view document, FlattenOptions options, bool use_libxml2) {
  confine(options, mapping);
  TextTables tables;
  const auto open = [&](std::vector<TableLayout> layouts) {
    std::vector<std::unique_ptr<ByteSink>> streams;
    streams.reserve(layouts.size());
    for (const TableLayout& layout : layouts) streams.push_back(std::make_unique<StringSink>(tables[layout.name]));
    return text_tables_sink(std::move(layouts), std::move(streams));
  };
  OneDocument source(document);
  XmlOptions xml = flattening::xml_options_for(mapping, options);
  xml.use_libxml2 = use_libxml2;
  flattening::run(mapping, source, xml, {Medium::files, open}, options);
  return tables;
}

std::string built(const Mapping& mapping, const TextTables& tables) {
  BuildOptions options;
  confine(options, mapping);
  const auto open = [&](std::span<const TableLayout> layouts) {
    std::vector<OpenTables> sources;
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      const auto text = tables.find(layouts[i].name);
      if (text == tables.end()) continue;
      sources.push_back({{i}, text_table_source(std::make_unique<MemorySource>(text->second), "in.csv", layouts[i])});
    }
    return sources;
  };
  std::string document;
  StringSink sink(document);
  build(mapping, BuildSource{Medium::files, open}, {.stream = &sink}, options);
  return document;
}

}  // namespace xmlmap::fuzz
