#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <utility>

#include "io/files/spill_file.hpp"
#include "io/json/encoder.hpp"
#include "io/json/json_lines.hpp"
#include "io/json/line_blocks.hpp"
#include "io/tables/nested.hpp"

namespace xmlmap {
namespace {

/// Text on its way to a stream, or that must wait for the text before it.
class PendingText {
 public:
  /// Without a stream, what is past a block waits in `file`.
  PendingText(ByteSink* stream, SpillFile& file) : stream_(stream), file_(&file) {}

  void append(std::string_view text) {
    tail_.append(text);
    if (tail_.size() >= block_bytes) flush();
  }
  void flush() {
    stream_ != nullptr ? stream_->write(tail_.view()) : blocks_.push_back(file_->append(tail_.view()));
    tail_.clear();
  }
  void move_to(PendingText& other) {
    ByteBuffer buffer;
    for (const SpillFile::Extent block : blocks_) other.append(file_->read(block, buffer));
    other.append(tail_.view());
    blocks_.clear();
    tail_.clear();
  }

 private:
  static constexpr std::size_t block_bytes = 256 << 10;
  ByteSink* stream_;
  SpillFile* file_;
  ByteBuffer tail_;
  std::vector<SpillFile::Extent> blocks_;
};

/// Each row is encoded flat, on any thread, and `write` only puts the pieces inside each other.
class NestedJsonSink final : public TableSink {
 public:
  NestedJsonSink(std::vector<TableLayout> layouts, std::vector<std::unique_ptr<ByteSink>> streams,
                 const std::filesystem::path& temp_dir)
      : layouts_(std::move(layouts)), streams_(std::move(streams)), file_(temp_dir), tables_(layouts_.size()) {
    const auto children = nested_children(layouts_);
    std::vector<TableLayout> visible = layouts_;
    for (std::size_t index = 0; index < layouts_.size(); ++index) {
      const TableLayout& layout = layouts_[index];
      Table& table = tables_[index];
      table.children = children[index];
      ByteBuffer opening;
      Arena arena;
      append_json_string(arena.copy(layout.name), opening);
      table.opening = std::string(opening.view()) + ":[";
      for (std::size_t column = 0; column < layout.columns.size(); ++column) {
        const bool only_links = layout.columns[column].generated && (layout.parent || is_nesting_key(layout, column));
        if (only_links) visible[index].columns[column].name = "_";
      }
      if (!layout.parent) table.lines = &lines_.emplace_back(streams_.at(lines_.size()).get(), file_);
    }
    flat_ = json_lines_sink(visible, std::vector<std::unique_ptr<ByteSink>>(layouts_.size()));
  }

  void encode(RowBatch& batch) const override { flat_->encode(batch); }

  void write(RowBatch& batch) override {
    std::vector<std::string_view> texts;
    texts.reserve(batch.bytes.size());
    for (const ByteBuffer& bytes : batch.bytes) texts.push_back(bytes.view());
    std::vector<std::size_t> rows(layouts_.size());
    for (const std::uint32_t table : batch.order)
      add(table, batch.tables[table].row(rows[table]++), take_line(texts[table]));
  }

  void commit() override {
    for (Table& table : tables_) {
      if (table.lines != nullptr && !table.open.empty()) close(table, *table.open.front());
    }
    for (PendingText& lines : lines_) lines.flush();
    for (const auto& stream : streams_) stream->finish();
  }

 private:
  struct OpenRow;
  /// The first array of a row goes straight to where the row goes. The others wait for it to end.
  struct Array {
    PendingText waiting;
    bool has_rows = false;
    OpenRow* last = nullptr;  ///< if it is still open
  };
  struct OpenRow {
    PendingText* out = nullptr;
    Array* within = nullptr;  ///< null for a row that is a line
    std::string number;       ///< only of a recursive table
    std::vector<Array> arrays;
  };
  struct Table {
    std::vector<std::size_t> children;
    std::string opening;  ///< of its array
    PendingText* lines = nullptr;
    std::vector<OpenRow*> open;   ///< in the order of their starts; several only within a recursive loop
    std::vector<OpenRow*> spare;  ///< wait to be used again
  };

  /// The innermost open row of a table, or the one with this generated key.
  OpenRow& open_row(std::size_t index, Cell number) {
    const std::vector<OpenRow*>& open = tables_[index].open;
    for (auto row = open.rbegin(); row != open.rend(); ++row) {
      if (number.is_null() || (*row)->number == number.text()) return **row;
    }
    throw Error(ErrorCode::usage, {},
                fmt::format("a row lies in a row of {} that is not written around it", layouts_[index].name),
                "write these tables without --nested");
  }

  void add(std::size_t index, std::span<const Cell> cells, std::string_view object) {
    const TableLayout& layout = layouts_[index];
    Table& table = tables_[index];
    const Cell enclosing = layout.enclosing_row ? cells[*layout.enclosing_row] : Cell();
    PendingText* out = table.lines;
    Array* within = nullptr;
    if (!enclosing.is_null() || layout.parent) {
      const std::size_t outer = enclosing.is_null() ? layout.parent.value_or(0) : index;
      OpenRow& parent = open_row(outer, !enclosing.is_null()        ? enclosing
                                        : layout.parent_key.empty() ? Cell()
                                                                    : cells[layout.parent_key.front()]);
      const std::vector<std::size_t>& siblings = tables_[outer].children;
      const std::size_t place = std::ranges::find(siblings, index) - siblings.begin();
      within = &parent.arrays[place];
      out = place == 0 ? parent.out : &within->waiting;
      if (within->last != nullptr) close(table, *within->last);
      if (std::exchange(within->has_rows, true)) out->append(",");
    } else if (!table.open.empty()) {
      close(table, *table.open.front());
    }
    if (table.children.empty()) {
      out->append(object);
      if (within == nullptr) out->append("\n");
      return;
    }
    OpenRow& row = open_next(table);
    row.out = out;
    row.within = within;
    if (layout.enclosing_row && layout.row_number) row.number = cells[*layout.row_number].text();
    if (within != nullptr) within->last = &row;
    object.remove_suffix(1);
    out->append(object);
    if (object != "{") out->append(",");
    out->append(tables_[table.children.front()].opening);
  }

  OpenRow& open_next(Table& table) {
    if (table.spare.empty()) {
      OpenRow& row = *table.spare.emplace_back(&rows_.emplace_back());
      while (row.arrays.size() < table.children.size()) row.arrays.push_back({.waiting = {nullptr, file_}});
    }
    table.open.push_back(table.spare.back());
    table.spare.pop_back();
    return *table.open.back();
  }

  void close(Table& table, OpenRow& row) {
    for (std::size_t place = 0; place < row.arrays.size(); ++place) {
      Array& array = row.arrays[place];
      Table& child = tables_[table.children[place]];
      if (array.last != nullptr) close(child, *array.last);
      array.has_rows = false;
      if (place == 0) continue;
      row.out->append("],");
      row.out->append(child.opening);
      array.waiting.move_to(*row.out);
    }
    row.out->append(row.within == nullptr ? "]}\n" : "]}");
    if (row.within != nullptr) row.within->last = nullptr;
    std::erase(table.open, &row);
    table.spare.push_back(&row);
  }

  std::vector<TableLayout> layouts_;
  std::vector<std::unique_ptr<ByteSink>> streams_;
  SpillFile file_;
  std::vector<Table> tables_;
  std::deque<OpenRow> rows_;
  std::deque<PendingText> lines_;  ///< for each stream
  std::unique_ptr<TableSink> flat_;
};

}  // namespace

std::unique_ptr<TableSink> nested_json_sink(std::vector<TableLayout> layouts,
                                            std::vector<std::unique_ptr<ByteSink>> streams,
                                            const std::filesystem::path& temp_dir) {
  return std::make_unique<NestedJsonSink>(std::move(layouts), std::move(streams), temp_dir);
}

}  // namespace xmlmap
