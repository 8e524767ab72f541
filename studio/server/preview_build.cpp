#include <algorithm>
#include <optional>
#include <set>

#include "io/files/names.hpp"
#include "io/tables/open.hpp"
#include "io/xml/reader.hpp"
#include "mapper/build.hpp"
#include "mapper/validating/check.hpp"
#include "studio/server/preview.hpp"

namespace xmlmap::studio {
namespace {

/// Ends a source after its first batches, so that a preview takes no longer for a huge table.
class FirstBatches final : public TableSource {
 public:
  FirstBatches(std::unique_ptr<TableSource> source, std::atomic<bool>& is_partial)
      : source_(std::move(source)), is_partial_(is_partial) {}

  bool read(RowBatch& batch) override {
    constexpr int most_batches = 16;
    if (!source_->read(batch)) return false;
    if (++batches_ <= most_batches) return true;
    is_partial_ = true;
    batch.clear();
    return false;
  }
  void decode(RowBatch& batch) const override { source_->decode(batch); }
  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    return source_->has_column(table, column);
  }
  [[nodiscard]] std::vector<std::string> notes() const override { return source_->notes(); }

 private:
  std::unique_ptr<TableSource> source_;
  std::atomic<bool>& is_partial_;
  int batches_ = 0;
};

/// A file for build to read, and its table unless it holds several.
struct Location {
  std::string file;
  std::optional<std::string> table;
};

std::vector<Location> locations_of(const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes) {
  std::vector<Location> locations;
  for (const TableInput& input : inputs) {
    if (std::ranges::count(locations, input.file, &Location::file) > 0) continue;
    if (input.holds_several && (input.shape || input.sheet.empty())) locations.push_back({input.file});
    if (!input.holds_several && input.shape) locations.push_back({input.file, shapes[*input.shape].layout.name});
  }
  return locations;
}

std::vector<OpenTables> open_locations(const std::vector<Location>& locations, Medium medium,
                                       std::span<const TableLayout> layouts) {
  std::vector<OpenTables> all;
  for (const auto& [file, table] : locations) {
    if (!table) {
      std::ranges::move(open_sources(file, medium, layouts, {}), std::back_inserter(all));
      continue;
    }
    const auto found = std::ranges::find(layouts, *table, &TableLayout::name);
    if (found == layouts.end()) continue;
    TableLayout alone = *found;
    alone.parent.reset();
    all.push_back({{static_cast<std::size_t>(found - layouts.begin())},
                   std::move(open_sources(file, medium, std::span(&alone, 1), {}).front().source)});
  }
  return all;
}

/// Gathers the text of the built documents, one after the other, and the schema's faults at their lines in it.
class Inspector final : public XmlHandler {
 public:
  explicit Inspector(const validating::Check* schema)
      : checker_(schema != nullptr ? schema->make_checker({}) : nullptr) {}

  void inspect(const std::string& file) {
    const std::uint64_t lines_before = std::ranges::count(xml, '\n');
    if (checker_) checker_->start_document("the result");
    read_xml(open_input(file), "the result", *this);
    if (!checker_) return;
    constexpr std::size_t most_faults = 200;
    for (const validating::Fault& fault : checker_->faults) {
      if (faults.size() < most_faults)
        faults.push_back({{"line", lines_before + fault.line}, {"message", fault.brief()}});
    }
  }

  void source(std::string_view piece) override { xml += piece; }
  void start(const Tag& tag, std::span<const Attribute> attributes, const XmlPosition& position) override {
    if (checker_) checker_->start(tag, attributes, position);
  }
  void text(std::string_view piece) override {
    if (checker_) checker_->text(piece);
  }
  void end(const Tag& tag, const XmlPosition& position) override {
    if (checker_) checker_->end(tag, position);
  }

  std::string xml;
  Json faults = Json::array();

 private:
  std::unique_ptr<validating::Checker> checker_;
};

/// As few words as name them: a lone table's file, or the folder in which each file has its table's name.
std::vector<std::string> words_for(const std::vector<Location>& locations, const Mapping& mapping) {
  if (locations.size() == 1 && mapping.tables.size() == 1) return {locations.front().file};
  std::vector<std::string> words;
  std::set<std::filesystem::path> folders;
  for (const auto& [file, table] : locations) {
    const std::filesystem::path path = file;
    folders.insert(table && path.filename() == *table + ".csv" ? path.parent_path() : "");
    words.push_back(table ? *table + '=' + file : file);
  }
  return folders.size() == 1 && !folders.begin()->empty() ? std::vector<std::string>{*folders.begin() / ""} : words;
}

std::string build_command(const Mapping& mapping, const std::vector<Location>& locations, std::uint64_t documents) {
  std::vector<std::string> words = words_for(locations, mapping);
  words.insert(words.begin(), {"xmlmap", "build"});
  const char* output = mapping.embedded ? "out.csv" : documents > 1 ? "out/{n}.xml" : "out.xml";
  words.insert(words.end(), {"-m", mapping.source, "-o", output});
  return command_line(words);
}

}  // namespace

Json preview_build(const Mapping& mapping, const validating::Check* schema, const std::vector<TableInput>& inputs,
                   const std::vector<TableShape>& shapes, const PreviewOptions& options) {
  const std::vector<Location> locations = locations_of(inputs, shapes);
  const Medium medium = medium_of(inputs.front().file, mapping.has_record_codes());
  std::atomic<bool> is_partial = false;
  const auto open = [&](std::span<const TableLayout> layouts) {
    std::vector<OpenTables> all = open_locations(locations, medium, layouts);
    for (OpenTables& opened : all) {
      if (!options.reads_all) opened.source = std::make_unique<FirstBatches>(std::move(opened.source), is_partial);
    }
    return all;
  };
  const PreviewFolder folder;
  BuildOptions run{folder.run_options(options)};
  // Build would leave out the rows that the schema refuses, and while a mapping is half drawn that is all of them.
  run.validate = false;
  const std::filesystem::path output = folder.path() / "documents";
  const Summary summary = build(mapping, {medium, open}, {output / (mapping.embedded ? "out.csv" : "{n}.xml")}, run);

  Inspector inspector(schema);
  std::vector<std::string> files = std::filesystem::exists(output) ? list_folder(output) : std::vector<std::string>();
  std::ranges::stable_sort(files, {}, &std::string::size);
  for (const std::string& file : files) {
    if (mapping.embedded) {
      inspector.source(read_whole(output / file));
    } else {
      inspector.inspect(output / file);
    }
  }
  return {{"xml", inspector.xml},
          {"faults", inspector.faults},
          {"validated", schema != nullptr && !mapping.embedded && !files.empty()},
          {"rejects", folder.rejects(options.rows)},
          {"rejectCount", summary.rejects},
          {"notes", summary.notes},
          {"partial", is_partial.load()},
          {"command", build_command(mapping, locations, summary.documents)}};
}

}  // namespace xmlmap::studio
