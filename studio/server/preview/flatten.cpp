#include "mapper/flatten.hpp"

#include <fmt/core.h>

#include "studio/server/preview/report.hpp"

namespace xmlmap::studio {
namespace {

class FirstRowsSink final : public TableSink {
 public:
  FirstRowsSink(const std::vector<TableLayout>& layouts, std::uint64_t most, Json& tables)
      : most_(most), tables_(tables) {
    for (const TableLayout& layout : layouts) {
      Json columns = Json::array();
      for (const ColumnLayout& column : layout.columns) {
        columns.push_back({{"name", column.name}, {"number", column.type.is_number()}});
      }
      tables.push_back({{"name", layout.name}, {"columns", columns}, {"rows", Json::array()}});
    }
  }

  void write(RowBatch& batch) override {
    constexpr std::size_t longest_cell = 500;
    for (std::size_t table = 0; table < batch.tables.size(); ++table) {
      const TableRows& rows = batch.tables[table];
      Json& shown = tables_[table]["rows"];
      for (std::size_t row = 0; row < rows.size() && shown.size() < most_; ++row) {
        Json cells = Json::array();
        for (const Cell cell : rows.row(row)) {
          const std::string text(cell.text().substr(0, longest_cell));
          cells.push_back(cell.is_null() ? Json() : Json(cell.size() > longest_cell ? text + "…" : text));
        }
        shown.push_back({{"source", batch.source}, {"line", rows.lines[row]}, {"cells", cells}});
      }
    }
  }
  void commit() override {}

 private:
  std::uint64_t most_;
  Json& tables_;
};

/// A reject names a row, and a finding the node too.
void add_findings(const Mapping& mapping, const std::vector<std::string>& samples, RunControl* control,
                  Report& report) {
  ValidateOptions options{{.control = control}};
  options.mapping = &mapping;
  validate(
      samples,
      [&](const Finding& finding) {
        report.add_fault(finding,
                         finding.is_of_rules ? finding.text().substr(finding.path.size() + 2) : finding.text());
      },
      options);
}

}  // namespace

Json preview_flatten(const Mapping& mapping, const std::vector<std::string>& samples, const SampleHead& head,
                     const PreviewOptions& options) {
  const bool has_rules = !mapping.rules.files.empty();
  const bool reads_head = !options.is_whole && !mapping.embedded;
  Report report(options);
  FlattenOptions run{report.start_run()};
  run.validate = has_rules && options.is_whole;
  if (!options.is_whole && mapping.embedded) run.limit = options.rows;
  Json tables = Json::array();
  const FlattenTarget target{Medium::files, [&](const std::vector<TableLayout>& layouts) {
                               return std::make_unique<FirstRowsSink>(layouts, options.rows, tables);
                             }};
  const Summary summary =
      reads_head ? flatten(mapping, *head.documents(), target, run) : flatten(mapping, samples, target, run);
  if (run.validate) add_findings(mapping, samples, options.control, report);

  std::vector<std::string> files = samples;
  files.push_back(mapping.source);
  Json result = options.is_whole    ? report.whole(summary, files)
                : mapping.embedded  ? report.partial("the first " + counted(options.rows, "row"))
                : head.is_partial() ? report.partial(fmt::format("the first {} MB", SampleHead::most_bytes >> 20))
                : has_rules         ? report.partial("the rows, without the rules")
                                    : report.whole(summary, files);
  std::vector<std::string> words = {"xmlmap", "flatten"};
  words.insert(words.end(), samples.begin(), samples.end());
  words.insert(words.end(), {"-m", mapping.source, "-o", mapping.has_record_codes() ? "out.txt" : "out/"});
  if (has_rules) words.emplace_back("--validate");
  result.update({{"tables", tables}, {"validated", run.validate}, {"command", command_line(words)}});
  return result;
}

}  // namespace xmlmap::studio
