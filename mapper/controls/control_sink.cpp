#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/cancel.hpp"
#include "io/tables/spool.hpp"
#include "mapper/controls/controls.hpp"
#include "mapper/controls/open_lines.hpp"
#include "model/support/strings.hpp"

namespace xmlmap {
namespace {

/// The lines of a file in which some headers are known only after the lines that they stand before. Each such header
/// has its place kept among the lines, and waits in a queue of its own.
class WaitingLines {
 public:
  WaitingLines(std::span<const TableLayout> layouts, const RunOptions& options)
      : file_(options.temp_dir), lines_(file_, block_bytes, 1 + widest_of(layouts)) {
    row_.width = 1 + widest_of(layouts);
  }

  void add_line(std::size_t table, std::span<const Cell> cells, std::uint64_t line) {
    arena_.clear();
    row_.cells.assign(row_.width, Cell());
    row_.cells.front() = arena_.copy(std::to_string(table));
    std::ranges::copy(cells, row_.cells.begin() + 1);
    row_.lines = {line};
    lines_.add({}, row_);
  }

  void add_header(std::size_t table, std::span<const Cell> cells) {
    const TableRows row{.width = cells.size(), .cells = {cells.begin(), cells.end()}, .lines = {0}};
    headers_.try_emplace(table, file_, block_bytes, cells.size()).first->second.spool.add({}, row);
  }

  /// Calls `take(table, cells, line)` for each line, and `flush()` before its cells end. There may be more cells than
  /// the table has columns.
  template <class Take, class Flush>
  void replay(Take take, Flush flush) {
    RowSpool::Reader reader(lines_);
    while (const TableRows* rows = reader.next()) {
      for (std::size_t row = 0; row < rows->size(); ++row) {
        const std::size_t table = whole_number<std::size_t>(rows->row(row).front().text()).value();
        const auto queue = headers_.find(table);
        take(table, queue == headers_.end() ? rows->row(row).subspan(1) : queue->second.next(), rows->lines[row]);
      }
      flush();
    }
  }

 private:
  static constexpr std::size_t block_bytes = 64 << 10;

  struct HeaderQueue {
    HeaderQueue(SpillFile& file, std::size_t bytes, std::size_t width) : spool(file, bytes, width) {}

    /// The cells last until the next call.
    std::span<const Cell> next() {
      if (block == nullptr || next_row == block->size()) {
        block = reader.next();
        next_row = 0;
      }
      return block->row(next_row++);
    }

    RowSpool spool;
    RowSpool::Reader reader{spool};
    const TableRows* block = nullptr;
    std::size_t next_row = 0;
  };

  static std::size_t widest_of(std::span<const TableLayout> layouts) {
    std::size_t widest = 0;
    for (const TableLayout& layout : layouts) widest = std::max(widest, layout.columns.size());
    return widest;
  }

  SpillFile file_;
  RowSpool lines_;
  std::map<std::size_t, HeaderQueue> headers_;  ///< by table
  TableRows row_;
  Arena arena_;
};

/// A batch is encoded as usual, to find its bad rows. One that gets headers or trailers is then encoded once more.
class ControlSink final : public TableSink {
 public:
  ControlSink(const ControlRecords& controls, std::vector<TableLayout> layouts, const RunOptions& options,
              const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open)
      : own_tables_(layouts.size()), lines_(controls, layouts, options), cancel_(options.cancel()) {
    for (const TableLayout& layout : layouts) out_.tables.push_back({.width = layout.columns.size()});
    for (std::size_t table = own_tables_; table < layouts.size(); ++table) {
      if (is_header(table) && lines_.needs_totals(table) && !waiting_) waiting_.emplace(layouts, options);
    }
    sink_ = open(std::move(layouts));
  }

  void encode(RowBatch& batch) const override {
    batch.tables.resize(lines_.types().size());
    sink_->encode(batch);
    batch.tables.resize(own_tables_);
  }

  void write(RowBatch& batch) override {
    out_.source = batch.source;
    begin();
    std::vector<std::size_t> next(own_tables_);
    for (const std::uint32_t table : batch.order) {
      const TableRows& rows = batch.tables[table];
      const std::size_t row = next[table]++;
      take(table, rows.row(row), rows.lines[row]);
    }
    if (waiting_ || out_.order.size() > batch.order.size()) return flush();
    out_.clear();
    batch.tables.resize(lines_.types().size());
    sink_->write(batch);
    batch.tables.resize(own_tables_);
  }

  void prepare_commit() override {
    if (lines_.empty()) return;
    begin();
    while (!lines_.empty()) close_row();
    flush();
    if (waiting_) {
      waiting_->replay(
          [this](std::size_t table, std::span<const Cell> cells, std::uint64_t line) { add(table, cells, line); },
          [this] { flush(); });
    }
    sink_->prepare_commit();
  }

  void commit() override {
    prepare_commit();
    sink_->commit();
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return sink_->notes(); }

 private:
  [[nodiscard]] bool is_header(std::size_t table) const {
    return lines_.types()[table].control->kind == ControlRecord::Kind::header;
  }

  void begin() {
    if (!std::exchange(has_begun_, true)) put_headers();
  }

  void take(std::size_t table, std::span<const Cell> cells, std::uint64_t line) {
    const OpenLines::RecordType& type = lines_.types()[table];
    const std::optional<ScopeId> parent =
        type.scope ? std::optional(lines_.file().scopes[*type.scope].parent) : std::nullopt;
    if (parent && lines_.is_open(*parent)) {
      while (lines_.top().scope != *parent) close_row();
      lines_.open(table, cells, out_.source, line);
      if (!type.is_leaf) put_headers();
    }
    put(table, cells, line);
  }

  void put_headers() {
    for (const std::size_t table : lines_.controls_of(lines_.top().scope)) {
      if (!is_header(table)) continue;
      put(table, lines_.needs_totals(table) ? std::span<const Cell>() : lines_.compute(table), lines_.top().place.line);
    }
  }

  void close_row() {
    lines_.total();
    for (const std::size_t table : lines_.controls_of(lines_.top().scope)) {
      if (!is_header(table)) {
        put(table, lines_.compute(table), lines_.top().place.line);
      } else if (lines_.needs_totals(table)) {
        waiting_->add_header(table, lines_.compute(table));
      }
    }
    lines_.close();
  }

  void put(std::size_t table, std::span<const Cell> cells, std::uint64_t line) {
    waiting_ ? waiting_->add_line(table, cells, line) : add(table, cells, line);
  }

  void add(std::size_t table, std::span<const Cell> cells, std::uint64_t line) {
    TableRows& rows = out_.tables[table];
    for (const Cell cell : cells.first(rows.width))
      rows.cells.push_back(table < own_tables_ ? cell : out_.arena.copy(cell));
    rows.lines.push_back(line);
    out_.order.push_back(table);
  }

  void flush() {
    stop_if_cancelled(cancel_);
    if (out_.order.empty()) return;
    sink_->encode(out_);
    if (!out_.flaws.empty()) {
      const BadRow& bad = out_.flaws.front().bad;
      throw Error(ErrorCode::data, bad.place,
                  fmt::format("{}{}{}: {}", bad.table, bad.column.empty() ? "" : ".", bad.column, bad.reason),
                  bad.hint);
    }
    sink_->write(out_);
    out_.clear();
  }

  std::size_t own_tables_;  ///< the mapper's; the headers and trailers come after them
  OpenLines lines_;
  const std::atomic<bool>* cancel_;
  std::unique_ptr<TableSink> sink_;
  std::optional<WaitingLines> waiting_;
  RowBatch out_;
  bool has_begun_ = false;
};

}  // namespace

std::unique_ptr<TableSink> open_with_controls(
    const Mapping& mapping, std::vector<TableLayout> layouts, const RunOptions& options,
    const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open) {
  const auto is_left_out = [&](const Scope& type) {
    return type.table && type.is_in_tree && std::ranges::count(layouts, type.name, &TableLayout::name) == 0;
  };
  if (!mapping.controls || std::ranges::any_of(mapping.controls->file.scopes, is_left_out)) {
    return open(std::move(layouts));
  }
  for (const std::string& name : mapping.controls->parameters_to_write) static_cast<void>(mapping.parameter(name));
  return std::make_unique<ControlSink>(*mapping.controls, std::move(layouts), options, open);
}

}  // namespace xmlmap
