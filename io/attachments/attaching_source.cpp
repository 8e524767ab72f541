#include <algorithm>
#include <utility>

#include "io/attachments/attachments.hpp"
#include "io/attachments/folder.hpp"
#include "io/packing.hpp"
#include "io/tables/forwarding_source.hpp"
#include "model/value/base64.hpp"

namespace xmlmap {
namespace {

/// The table of each row.
std::vector<std::uint32_t> order_of_rows(const RowBatch& batch) {
  std::vector<std::uint32_t> order = batch.order;
  for (std::uint32_t table = 0; batch.order.empty() && table < batch.tables.size(); ++table)
    order.insert(order.end(), batch.tables[table].size(), table);
  return order;
}

/// A batch of names may stand for gigabytes, so it is handed on in slices, by the size of their files.
class AttachingSource final : public ForwardingSource {
 public:
  AttachingSource(AttachmentFolder folder, std::vector<TableLayout> layouts, std::unique_ptr<TableSource> source)
      : ForwardingSource(std::move(source)), folder_(std::move(folder)), layouts_(std::move(layouts)) {
    for (TableLayout& layout : layouts_) columns_.push_back(name_binary_columns(layout));
  }

  bool read(RowBatch& slice) override {
    constexpr std::uint64_t enough_bytes = 1 << 20;
    slice.clear();
    if (next_ == order_.size() && !read_whole()) return false;
    slice.source = whole_.source;
    slice.tables.resize(whole_.tables.size());
    for (std::size_t table = 0; table < slice.tables.size(); ++table)
      slice.tables[table].width = whole_.tables[table].width;
    const std::vector<std::size_t> first_rows = next_rows_;
    std::uint64_t bytes = 0;
    std::uint64_t line = 0;
    // The rows of one line stay together.
    for (; next_ < order_.size() && (bytes < enough_bytes || next_line() == line); ++next_) {
      line = next_line();
      bytes += take_row(order_[next_], slice);
    }
    take_notes(first_rows, next_ == order_.size() ? UINT64_MAX : line, slice);
    return true;
  }

  void decode(RowBatch& slice) const override {
    // Flaws must stay in the order of the rows, so the new ones go in among the others.
    const std::vector<RowBatch::Flaw> earlier = std::exchange(slice.flaws, {});
    auto flaw = earlier.begin();
    std::vector<std::size_t> next_rows(slice.tables.size());
    for (const std::uint32_t table : order_of_rows(slice)) {
      const std::size_t row = next_rows[table]++;
      const auto is_due = [&](const RowBatch::Flaw& one) {
        return one.row == RowBatch::Flaw::no_row ? one.bad.place.line <= slice.tables[table].lines[row]
                                                 : one.table == table && one.row == row;
      };
      for (; flaw != earlier.end() && is_due(*flaw); ++flaw) slice.flaws.push_back(*flaw);
      for (const std::size_t column : columns_[table]) attach(slice, table, row, column);
    }
    slice.flaws.insert(slice.flaws.end(), flaw, earlier.end());
  }

  [[nodiscard]] bool pads_cells() const override { return true; }
  [[nodiscard]] std::optional<Place> place_of(std::uint64_t line) const override { return source_->place_of(line); }

  [[nodiscard]] std::vector<std::pair<std::uint64_t, std::string>> row_texts(const RowBatch& slice) const override {
    std::vector<std::pair<std::uint64_t, std::string>> texts;
    const std::string_view packed = slice.bytes.front().view();
    for (RawReader reader(packed.data()); reader.at() != packed.data() + packed.size();) {
      const auto line = reader.raw<std::uint64_t>();
      texts.emplace_back(line, reader.sized());
    }
    return texts;
  }

 private:
  bool read_whole() {
    if (!source_->read(whole_)) return false;
    if (source_->text_description()) texts_ = source_->row_texts(whole_);
    source_->decode(whole_);
    order_ = order_of_rows(whole_);
    next_ = 0;
    next_rows_.assign(whole_.tables.size(), 0);
    lines_done_ = 0;
    return true;
  }

  [[nodiscard]] std::uint64_t next_line() const {
    return whole_.tables[order_[next_]].lines[next_rows_[order_[next_]]];
  }

  /// Returns the size of its files.
  std::uint64_t take_row(std::uint32_t table, RowBatch& slice) {
    const TableRows& from = whole_.tables[table];
    TableRows& to = slice.tables[table];
    const std::size_t row = next_rows_[table]++;
    for (std::size_t column = 0; column < from.width; ++column) {
      if (std::ranges::binary_search(from.omitted, row * from.width + column)) to.omitted.push_back(to.cells.size());
      to.cells.push_back(slice.arena.copy(from.row(row)[column]));
    }
    to.lines.push_back(from.lines[row]);
    if (!whole_.order.empty()) slice.order.push_back(table);
    std::uint64_t bytes = 0;
    for (const std::size_t column : columns_[table]) {
      if (const Cell name = from.row(row)[column]; name.size() > 0) bytes += folder_.size_of(name.text());
    }
    return bytes;
  }

  /// What the batch says about the rows from `first_rows` on, and about lines with no row up to `last_line`.
  void take_notes(const std::vector<std::size_t>& first_rows, std::uint64_t last_line, RowBatch& slice) {
    const auto has_line = [&](std::uint64_t line) { return line >= lines_done_ && line <= last_line; };
    const auto has_row = [&](std::size_t table, std::size_t row) {
      return row >= first_rows[table] && row < next_rows_[table];
    };
    for (const RowBatch::Flaw& flaw : whole_.flaws) {
      if (flaw.row == RowBatch::Flaw::no_row) {
        if (has_line(flaw.bad.place.line)) slice.flaws.push_back(flaw);
      } else if (has_row(flaw.table, flaw.row)) {
        slice.flaws.emplace_back(flaw).row -= first_rows[flaw.table];
      }
    }
    for (const RowBatch::Unread& unread : whole_.unread) {
      if (has_row(unread.table, unread.row)) slice.unread.emplace_back(unread).row -= first_rows[unread.table];
    }
    slice.bytes.resize(1);
    for (const auto& [line, text] : texts_) {
      if (!has_line(line)) continue;
      append_raw(slice.bytes.front(), line);
      append_sized(slice.bytes.front(), text);
    }
    lines_done_ = last_line + 1;
  }

  void attach(RowBatch& slice, std::size_t table, std::size_t row, std::size_t column) const {
    TableRows& rows = slice.tables[table];
    Cell& cell = rows.cells[row * rows.width + column];
    const std::string name(std::exchange(cell, Cell()).text());
    if (name.empty()) return;
    // A rejected row is written out again with the name.
    slice.unread.push_back({.table = table, .row = row, .column = column, .text = name});
    std::variant<std::string, Misfit> file = folder_.read(name);
    if (const auto* const bytes = std::get_if<std::string>(&file)) {
      cell = encode_base64(*bytes, slice.arena);
      return;
    }
    if (!slice.flaws.empty() && slice.flaws.back().table == table && slice.flaws.back().row == row) return;
    auto& [reason, hint] = std::get<Misfit>(file);
    slice.flaws.push_back({.table = table,
                           .row = row,
                           .bad = {.place = slice.place_of(table, row),
                                   .table = layouts_[table].name,
                                   .column = layouts_[table].columns[column].name,
                                   .reason = std::move(reason),
                                   .hint = std::move(hint),
                                   .data = name}});
  }

  AttachmentFolder folder_;
  std::vector<TableLayout> layouts_;
  std::vector<std::vector<std::size_t>> columns_;  ///< the binary ones, by table

  RowBatch whole_;
  std::vector<std::pair<std::uint64_t, std::string>> texts_;
  std::vector<std::uint32_t> order_;
  std::size_t next_ = 0;  ///< in `order_`
  std::vector<std::size_t> next_rows_;
  std::uint64_t lines_done_ = 0;
};

}  // namespace

std::vector<OpenTables> open_attaching(
    const std::filesystem::path& folder, const InputOptions& options, std::span<const TableLayout> layouts,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open) {
  if (folder.empty()) return open(layouts);
  std::vector<TableLayout> with_names(layouts.begin(), layouts.end());
  std::vector<bool> has_binary;
  has_binary.reserve(layouts.size());
  for (TableLayout& layout : with_names) has_binary.push_back(!name_binary_columns(layout).empty());
  std::vector<OpenTables> all = open(with_names);
  for (OpenTables& opened : all) {
    if (std::ranges::none_of(opened.tables, [&](std::size_t table) { return has_binary[table]; })) continue;
    std::vector<TableLayout> own;
    own.reserve(opened.tables.size());
    for (const std::size_t table : opened.tables) own.push_back(layouts[table]);
    opened.source = std::make_unique<AttachingSource>(AttachmentFolder(folder, options.limits.value_bytes / 4 * 3),
                                                      std::move(own), std::move(opened.source));
  }
  return all;
}

}  // namespace xmlmap
