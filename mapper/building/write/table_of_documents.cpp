#include "io/encoding.hpp"
#include "io/tables/open.hpp"
#include "mapper/building/write/outputs.hpp"

namespace xmlmap::building {
namespace {

TableLayout layout_for_documents(const Mapping& mapping) {
  TableLayout layout{.name = "documents", .text = mapping.text};
  for (const FieldId kept : mapping.embedded->keep) {
    layout.columns.push_back({mapping.fields[kept].name, mapping.fields[kept].type});
  }
  layout.columns.push_back({mapping.embedded->column});
  return layout;
}

/// A row for each document: the `keep` columns, then the document.
class TableOfDocuments final : public DocumentSink {
 public:
  TableOfDocuments(const Job& job, const std::string& location)
      : keep_(job.plan.mapping.embedded->keep), origins_(job.origins) {
    const RunOptions& options = job.plan.options;
    const Destination destination{.location = location, .temp_dir = options.temp_dir, .cancel = options.cancel()};
    const TableLayout layout = layout_for_documents(job.plan.mapping);
    for (const WrittenFile& file : files_written_at(destination, {&layout.name, 1})) job.overwrites.check(file);
    sink_ = open_sink(destination, medium_of(location, false), {layout});
    batch_.tables.push_back({.width = keep_.size() + 1});
  }

  [[nodiscard]] std::vector<Slot> wanted_values() const override { return keep_; }
  [[nodiscard]] bool takes_any_number() const override { return true; }

  void begin(const DocumentStart& start) override {
    constexpr std::size_t batch_bytes = 128 << 10;
    end_document();
    if (batched_bytes_ >= batch_bytes) write_batch();
    TableRows& rows = batch_.tables.front();
    for (const std::optional<std::string>& value : start.values)
      rows.cells.push_back(value ? batch_.arena.copy(*value) : Cell());
    rows.lines.push_back(start.origin);
  }
  void write(std::string_view xml) override { document_ += xml; }
  void finish() override {
    end_document();
    write_batch();
    sink_->prepare_commit();
  }
  void publish() override { sink_->commit(); }

 private:
  void end_document() {
    if (document_.empty()) return;
    document_.resize(document_.find_last_not_of("\r\n") + 1);
    batch_.tables.front().cells.push_back(batch_.arena.copy(document_));
    batched_bytes_ += document_.size();
    document_.clear();
  }

  void write_batch() {
    sink_->encode(batch_);
    if (!batch_.flaws.empty()) {
      const RowBatch::Flaw& flaw = batch_.flaws.front();
      throw Error(ErrorCode::data, origins_.place_of(batch_.tables.front().lines[flaw.row]), flaw.bad.reason,
                  flaw.bad.hint);
    }
    sink_->write(batch_);
    batch_.clear();
    batched_bytes_ = 0;
  }

  std::vector<FieldId> keep_;
  const Origins& origins_;
  std::unique_ptr<TableSink> sink_;
  RowBatch batch_;
  std::size_t batched_bytes_ = 0;
  std::string document_;
};

}  // namespace

std::unique_ptr<DocumentSink> open_table_of_documents(const Job& job, const std::string& location) {
  const Plan& plan = job.plan;
  if (!is_utf8(plan.mapping.xml.encoding)) {
    throw Error(ErrorCode::mapping, {plan.mapping.source}, "a document in a column has no encoding of its own",
                "remove xml.encoding; text.encoding sets that of the file");
  }
  return std::make_unique<TableOfDocuments>(job, location);
}

}  // namespace xmlmap::building
