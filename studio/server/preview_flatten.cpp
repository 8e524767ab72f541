#include "mapper/flatten.hpp"
#include "studio/server/preview.hpp"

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

}  // namespace

Json preview_flatten(const Mapping& mapping, const std::vector<std::string>& samples, const SampleHead& head,
                     const PreviewOptions& options) {
  const PreviewFolder folder;
  FlattenOptions run{folder.run_options(options)};
  const bool reads_head = !options.reads_all && !mapping.embedded;
  // The limit counts outermost rows, and the first rows of an inner table may lie beyond those.
  if (reads_head) run.limit.reset();
  Json tables = Json::array();
  const FlattenTarget target{Medium::files, [&](const std::vector<TableLayout>& layouts) {
                               return std::make_unique<FirstRowsSink>(layouts, options.rows, tables);
                             }};
  const Summary summary =
      reads_head ? flatten(mapping, *head.documents(), target, run) : flatten(mapping, samples, target, run);
  for (Json& table : tables) {
    const auto count = std::ranges::find(summary.tables, table["name"].get<std::string>(), &Summary::TableCount::table);
    table["count"] = count == summary.tables.end() ? 0 : count->rows;
  }

  std::vector<std::string> words = {"xmlmap", "flatten"};
  words.insert(words.end(), samples.begin(), samples.end());
  words.insert(words.end(), {"-m", mapping.source, "-o", mapping.has_record_codes() ? "out.txt" : "out/"});
  return {{"tables", tables},       {"rejects", folder.rejects(options.rows)},    {"rejectCount", summary.rejects},
          {"notes", summary.notes}, {"partial", reads_head && head.is_partial()}, {"command", command_line(words)}};
}

}  // namespace xmlmap::studio
