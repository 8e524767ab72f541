#include "tests/support/flattened.hpp"

#include <boost/test/unit_test.hpp>

#include "io/text/text.hpp"
#include "mapper/flattening/run.hpp"
#include "model/load/load.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {
namespace {

class TextDocuments final : public DocumentSource {
 public:
  explicit TextDocuments(const std::vector<std::string>& texts) : texts_(texts) {}

  std::optional<Document> next() override {
    if (given_ == texts_.size()) return std::nullopt;
    const std::string& text = texts_[given_++];
    return Document{std::to_string(given_) + ".xml", text.size(),
                    [&text] { return std::make_unique<MemorySource>(text); }};
  }

 private:
  const std::vector<std::string>& texts_;
  std::size_t given_ = 0;
};

}  // namespace

FlattenTarget CsvTables::target() {
  const auto open = [this](std::vector<TableLayout> layouts) {
    for (TableLayout& layout : layouts) layout.text.header = tables_.empty();
    tables_.resize(layouts.size());
    std::vector<std::unique_ptr<ByteSink>> streams;
    for (std::string& table : tables_) streams.emplace_back() = std::make_unique<StringSink>(table);
    return text_tables_sink(std::move(layouts), std::move(streams));
  };
  return {Medium::files, open};
}

std::string CsvTables::text() const {
  std::string text;
  for (const std::string& table : tables_) text += (text.empty() ? "" : "\n") + table;
  return text;
}

Flattened flatten_documents(const std::string& yaml, const std::vector<std::string>& documents, FlattenOptions options,
                            bool use_libxml2) {
  std::optional<Scratch> scratch;
  if (options.rejects) options.rejects = scratch.emplace().path("rejects.csv");
  CsvTables tables;
  TextDocuments source(documents);
  const Mapping mapping = parse_mapping(yaml);
  XmlOptions xml = flattening::xml_options_for(mapping, options);
  xml.use_libxml2 = use_libxml2;
  Flattened result{.summary = flattening::run(mapping, source, xml, tables.target(), options)};
  result.tables = tables.text();
  if (scratch) result.rejects = scratch->read("rejects.csv");
  result.rejects.erase(0, result.rejects.find('\n') + 1);
  return result;
}

std::string tables_of(const std::string& yaml, const std::string& document, const FlattenOptions& options) {
  std::string tables = flatten_documents(yaml, {document}, options).tables;
  FlattenOptions varied = options;
  for (const std::size_t piece_bytes : {1, 20}) {
    varied.piece_bytes = piece_bytes;
    varied.threads = piece_bytes == 1 ? 1 : 2;
    BOOST_TEST(flatten_documents(yaml, {document}, varied).tables == tables);
  }
  BOOST_TEST(flatten_documents(yaml, {document}, varied, /*use_libxml2=*/true).tables == tables);
  return tables;
}

FlattenOptions with_rejects() {
  FlattenOptions options;
  options.rejects = "";
  return options;
}

}  // namespace xmlmap::test
