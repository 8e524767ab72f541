#include "mapper/build.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "io/tables/forwarding_source.hpp"
#include "io/tables/open.hpp"
#include "studio/server/preview/built_documents.hpp"

namespace xmlmap::studio {
namespace {

/// Ends a source after its first batches, so that a preview takes no longer for a huge table.
class FirstBatches final : public ForwardingSource {
 public:
  explicit FirstBatches(std::unique_ptr<TableSource> source) : ForwardingSource(std::move(source)) {}

  bool read(RowBatch& batch) override {
    constexpr int most_batches = 16;
    if (++batches_ <= most_batches) return source_->read(batch);
    batch.clear();
    return false;
  }
  void decode(RowBatch& batch) const override { source_->decode(batch); }
  [[nodiscard]] bool pads_cells() const override { return source_->pads_cells(); }
  [[nodiscard]] std::optional<Place> place_of(std::uint64_t line) const override { return source_->place_of(line); }

 private:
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

/// True if the whole run takes no longer than a look at the first rows.
bool is_small(const Mapping& mapping, const std::vector<Location>& locations) {
  constexpr std::uintmax_t most_bytes = 64 << 10;
  std::uintmax_t bytes = 0;
  for (const Location& location : locations) bytes += std::filesystem::file_size(location.file);
  return locations.empty() || (bytes <= most_bytes && mapping.rules.files.empty());
}

/// Build leaves out the rows that the schema or the rules refuse, and while a mapping is half drawn that is all of
/// them. So the XML that is shown is built unchecked, and checked afterwards.
class BuildPreview {
 public:
  BuildPreview(const Mapping& mapping, const LoadedSchema* schema, const std::vector<Location>& locations,
               const PreviewOptions& options)
      : mapping_(mapping), schema_(schema), locations_(locations), options_(options) {}

  [[nodiscard]] Json first_rows() const {
    const Medium medium = medium_of(locations_.front().file, mapping_.has_record_codes());
    const auto open = [&](std::span<const TableLayout> layouts) {
      std::vector<OpenTables> all = open_locations(locations_, medium, layouts);
      for (OpenTables& opened : all) opened.source = std::make_unique<FirstBatches>(std::move(opened.source));
      return all;
    };
    Report report(options_);
    BuildOptions run = unchecked(report);
    run.limit = options_.rows;
    const BuiltDocuments built(mapping_);
    const Summary summary = build(mapping_, {medium, open}, {built.any_number()}, run);
    const Json xml = built.inspect(schema_ ? &schema_->compiled() : nullptr, options_.control, report);
    Json result = report.partial("the first " + counted(options_.rows, "row"));
    result.update(xml);
    result["command"] = build_command(mapping_, locations_, summary.documents);
    return result;
  }

  [[nodiscard]] Json whole() const {
    const std::vector<std::string> inputs = words_for(locations_, mapping_);
    Report report(options_);
    Summary summary;
    Json shown;
    {
      const BuiltDocuments built(mapping_);
      summary = build(mapping_, inputs, {built.any_number()}, unchecked(report));
      const auto with_rules = mapping_.rules.files.empty() ? nullptr : validating::make_check(mapping_, {});
      const validating::Check* check = with_rules ? with_rules.get() : schema_ ? &schema_->compiled() : nullptr;
      shown = built.inspect(check, options_.control, report);
    }
    shown["command"] = build_command(mapping_, locations_, summary.documents);
    if (report.has_faults()) trace_faults(inputs, report, summary, shown);
    std::vector<std::string> files = {mapping_.source};
    for (const Location& location : locations_) files.push_back(location.file);
    Json result = report.whole(summary, files);
    result.update(shown);
    return result;
  }

 private:
  [[nodiscard]] static BuildOptions unchecked(Report& report) {
    BuildOptions run{report.start_run()};
    run.validate = false;
    return run;
  }

  /// The checked build finds the input row behind each fault, or else fails as the command would.
  void trace_faults(const std::vector<std::string>& inputs, Report& report, Summary& summary, Json& shown) const {
    const BuiltDocuments built(mapping_);
    const std::string output = summary.documents > 1 ? built.any_number() : built.only_one();
    Report untraced = report;
    try {
      summary.notes = build(mapping_, inputs, {output}, {report.start_run()}).notes;
    } catch (const Error& error) {
      if (error.code() == ErrorCode::cancelled) throw;
      report = std::move(untraced);
      shown["failure"] = problem_of(error);
      if (error.place().source == output) shown["failure"]["source"] = "";
    }
  }

  const Mapping& mapping_;
  const LoadedSchema* schema_;
  const std::vector<Location>& locations_;
  const PreviewOptions& options_;
};

}  // namespace

Json preview_build(const Mapping& mapping, const LoadedSchema* schema, const std::vector<TableInput>& inputs,
                   const std::vector<TableShape>& shapes, const PreviewOptions& options) {
  const std::vector<Location> locations = locations_of(inputs, shapes);
  const BuildPreview preview(mapping, schema, locations, options);
  if (options.is_whole || is_small(mapping, locations)) return preview.whole();
  try {
    return preview.first_rows();
  } catch (const Error& error) {
    // What it misses, such as a trailer, may come later in the file.
    if (error.code() != ErrorCode::data && error.code() != ErrorCode::malformed) throw;
    return preview.whole();
  }
}

}  // namespace xmlmap::studio
