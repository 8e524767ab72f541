#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include "io/attachments/attachments.hpp"
#include "io/files/output.hpp"
#include "io/sha256.hpp"
#include "model/value/base64.hpp"

namespace xmlmap {
namespace {

/// So that the usual kinds open with a click.
std::string_view extension_for(std::string_view bytes) {
  constexpr auto signatures = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"%PDF-", ".pdf"},
      {"\x89PNG", ".png"},
      {"\xFF\xD8\xFF", ".jpg"},
      {"GIF8", ".gif"},
      {"PK\3\4", ".zip"},
  });
  const auto* const found =
      std::ranges::find_if(signatures, [&](const auto& signature) { return bytes.starts_with(signature.first); });
  return found == signatures.end() ? ".bin" : found->second;
}

class DetachingSink final : public TableSink {
 public:
  DetachingSink(std::filesystem::path folder, const Destination& destination,
                std::vector<std::vector<std::size_t>> columns, std::unique_ptr<TableSink> sink)
      : folder_(std::move(folder)),
        columns_(std::move(columns)),
        sink_(std::move(sink)),
        files_(destination.temp_dir, destination.cancel) {}

  /// In the arena, each name is followed by the value's cell, which `write` needs.
  void encode(RowBatch& batch) const override {
    for_each_value(batch, [&](Cell& cell) {
      if (is_name(cell)) return;
      const std::string bytes = decode_base64(cell.text());
      Sha256 digest;
      digest.add(bytes);
      const std::string name = digest.finish().append(extension_for(bytes));
      char* const copy = batch.arena.reserve(name.size() + sizeof cell);
      std::memcpy(std::ranges::copy(name, copy).out, &cell, sizeof cell);
      cell = Cell::padded(batch.arena.keep(name.size() + sizeof cell).text().substr(0, name.size()));
    });
    sink_->encode(batch);
  }

  void write(RowBatch& batch) override {
    for_each_value(batch, [&](Cell name) {
      if (!names_.emplace(name.text()).second) return;
      Cell value;
      std::memcpy(&value, name.data() + name.size(), sizeof value);
      const std::unique_ptr<ByteSink> file = files_.create(checked_path(name.text()), Packing::none);
      file->write(decode_base64(value.text()));
      file->finish();
    });
    sink_->write(batch);
  }

  void settle(const RunTally& tally) override { sink_->settle(tally); }
  void prepare_commit() override { sink_->prepare_commit(); }
  void commit() override {
    files_.publish(OutputFiles::Sync::no, [&] { sink_->commit(); });
  }
  [[nodiscard]] std::vector<std::string> notes() const override {
    std::vector<std::string> notes = sink_->notes();
    notes.push_back(std::ranges::all_of(columns_, &std::vector<std::size_t>::empty)
                        ? "there are no attachments, since no column has the type binary"
                        : counted(names_.size(), "attachment") + " in " + folder_.string());
    return notes;
  }
  [[nodiscard]] std::uint64_t last_row_number(std::size_t table) const override {
    return sink_->last_row_number(table);
  }

 private:
  /// A batch may be encoded twice, and base64 has no point.
  static bool is_name(Cell cell) { return cell.size() > 4 && cell.data()[cell.size() - 4] == '.'; }

  template <class Visit>
  void for_each_value(RowBatch& batch, const Visit& visit) const {
    for (std::size_t table = 0; table < batch.tables.size(); ++table) {
      TableRows& rows = batch.tables[table];
      for (const std::size_t column : columns_[table]) {
        for (std::size_t at = column; at < rows.size() * rows.width; at += rows.width) {
          if (!rows.cells[at].is_null()) visit(rows.cells[at]);
        }
      }
    }
  }

  /// An output would follow a link, or write into a pipe.
  [[nodiscard]] std::filesystem::path checked_path(std::string_view name) const {
    std::filesystem::path path = folder_ / name;
    std::error_code absent;
    const std::filesystem::file_status status = std::filesystem::symlink_status(path, absent);
    if (!std::filesystem::exists(status) || std::filesystem::is_regular_file(status)) return path;
    throw Error(ErrorCode::io, {path.string()}, "is a link, or otherwise no plain file", "remove it");
  }

  std::filesystem::path folder_;
  std::vector<std::vector<std::size_t>> columns_;  ///< the binary ones, by table
  std::unique_ptr<TableSink> sink_;
  OutputFiles files_;
  std::unordered_set<std::string> names_;
};

}  // namespace

std::unique_ptr<TableSink> open_detaching(
    const std::filesystem::path& folder, const Destination& destination, std::vector<TableLayout> layouts,
    const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open) {
  if (folder.empty()) return open(std::move(layouts));
  std::vector<std::vector<std::size_t>> columns;
  columns.reserve(layouts.size());
  for (TableLayout& layout : layouts) columns.push_back(name_binary_columns(layout));
  return std::make_unique<DetachingSink>(folder, destination, std::move(columns), open(std::move(layouts)));
}

}  // namespace xmlmap
