#include <fmt/core.h>

#include <algorithm>

#include "io/tables/folded.hpp"
#include "io/tables/forwarding_source.hpp"
#include "io/text/text.hpp"

namespace xmlmap {
namespace {

/// Headings are looked for this far past `times`, so that a value there makes a bad row and is not passed over.
constexpr std::size_t numbers_past_times = 20;

class UnfoldingSource final : public ForwardingSource {
 public:
  UnfoldingSource(std::unique_ptr<TableSource> source, WideTable wide)
      : ForwardingSource(std::move(source)), wide_(std::move(wide)) {
    for (WideTable::Part& part : wide_.parts) {
      const ColumnLayout& first = part.layout.columns.front();
      item_readers_.emplace_back(first.type, spelling_of(first, wide_.layout.text));
      while (part.count > 1 && !source_->has_column(0, part.first + part.count - 1)) --part.count;
    }
  }

  bool read(RowBatch& batch) override {
    batch.tables.resize(1);
    batch.tables.front().width = wide_.layout.columns.size();
    return source_->read(batch);
  }

  void decode(RowBatch& batch) const override {
    source_->decode(batch);
    thread_local TableRows wide;
    std::swap(wide, batch.tables.front());
    batch.tables.resize(1 + wide_.parts.size());
    for (std::size_t part = 0; part < wide_.parts.size(); ++part) {
      batch.tables[1 + part].width = wide_.parts[part].layout.columns.size();
    }
    TableRows& parents = batch.tables.front();
    parents.width = wide_.places.size();
    parents.lines = wide.lines;
    parents.cells.clear();
    batch.order.clear();
    for (std::size_t row = 0; row < wide.size(); ++row) {
      const std::span<const Cell> cells = wide.row(row);
      for (const std::size_t place : wide_.places) parents.cells.push_back(cells[place]);
      batch.order.push_back(0);
      for (std::size_t part = 0; part < wide_.parts.size(); ++part) {
        const Cell* const first = &cells[wide_.parts[part].first];
        wide_.parts[part].layout.folded->list.empty() ? unfold_numbered(batch, row, part, first)
                                                      : unfold_list(batch, row, part, first->text());
      }
    }
    for (RowBatch::Unread& unread : batch.unread) unfold_unread(batch, unread);
    // The source's own flaw of a row comes first, and is the one that counts.
    std::ranges::stable_sort(batch.flaws, {}, [](const RowBatch::Flaw& flaw) { return flaw.bad.place.line; });
  }

  [[nodiscard]] bool has_column(std::size_t table, std::size_t column) const override {
    if (table == 0) return source_->has_column(0, wide_.places[column]);
    const WideTable::Part& part = wide_.parts[table - 1];
    for (std::size_t at = column; at < part.count; at += part.layout.columns.size()) {
      if (source_->has_column(0, part.first + at)) return true;
    }
    return false;
  }

 private:
  /// Only the parent's columns are sure to have a place in the narrow tables.
  void unfold_unread(const RowBatch& batch, RowBatch::Unread& unread) const {
    const auto place = std::ranges::find(wide_.places, unread.column);
    unread.column = place - wide_.places.begin();
    if (place == wide_.places.end()) unread.table = batch.tables.size();
  }

  void unfold_numbered(RowBatch& batch, std::size_t row, std::size_t index, const Cell* first) const {
    const WideTable::Part& part = wide_.parts[index];
    const std::size_t width = part.layout.columns.size();
    const auto has_value = [&](Cell cell) { return wide_.layout.text.nulls ? !cell.is_null() : cell.size() > 0; };
    for (std::size_t at = 0; at < part.count; at += width) {
      const std::span<const Cell> cells(first + at, width);
      const auto value = std::ranges::find_if(cells, has_value);
      if (value == cells.end()) continue;
      if (at / width >= *part.layout.folded->times)
        return flag_too_many(batch, row, part, at + (value - cells.begin()));
      add_row(batch, row, index, cells);
    }
  }

  void unfold_list(RowBatch& batch, std::size_t row, std::size_t index, std::string_view list) const {
    const WideTable::Part& part = wide_.parts[index];
    const FoldedRows& folded = *part.layout.folded;
    for (std::size_t count = 0; !list.empty();) {
      const std::size_t end = std::min(list.find(folded.separator), list.size());
      Cell item = trimmed(Cell::padded(list.substr(0, end)));
      list.remove_prefix(std::min(end + folded.separator.size(), list.size()));
      if (item.size() == 0) continue;
      if (count++ == folded.times) return flag_too_many(batch, row, part, 0);
      if (!item_readers_[index].read(item, batch.arena)) {
        return flag(batch, row, part.first, item_readers_[index].misfit(item.text()));
      }
      add_row(batch, row, index, {&item, 1});
    }
  }

  static void add_row(RowBatch& batch, std::size_t parent_row, std::size_t part, std::span<const Cell> cells) {
    TableRows& rows = batch.tables[1 + part];
    rows.cells.insert(rows.cells.end(), cells.begin(), cells.end());
    rows.lines.push_back(batch.tables.front().lines[parent_row]);
    batch.order.push_back(1 + part);
  }

  void flag_too_many(RowBatch& batch, std::size_t row, const WideTable::Part& part, std::size_t column) const {
    flag(batch, row, part.first + column,
         {.reason =
              fmt::format("expected at most {} of {}", counted(*part.layout.folded->times, "row"), part.layout.name),
          .hint = fmt::format("raise tables.{}.repeat.times", part.layout.name)});
  }

  void flag(RowBatch& batch, std::size_t row, std::size_t column, Misfit misfit) const {
    batch.flaws.push_back({.table = 0,
                           .row = row,
                           .bad = {.place = {.source = batch.source, .line = batch.tables.front().lines[row]},
                                   .table = wide_.layout.name,
                                   .column = wide_.layout.columns[column].name,
                                   .reason = std::move(misfit.reason),
                                   .hint = std::move(misfit.hint)}});
  }

  WideTable wide_;
  std::vector<ValueReader> item_readers_;  ///< for each part, in case it is a list
};

}  // namespace

std::vector<OpenTables> open_unfolding(
    std::span<const TableLayout> layouts,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open) {
  if (std::ranges::none_of(layouts, [](const TableLayout& layout) { return layout.folded.has_value(); }))
    return open(layouts);
  const std::vector<WideTable> tables = wide_tables(layouts, numbers_past_times);
  std::vector<TableLayout> wide_layouts(tables.size());
  std::ranges::transform(tables, wide_layouts.begin(), &WideTable::layout);
  std::vector<OpenTables> all = open(wide_layouts);
  for (OpenTables& opened : all) {
    const WideTable& wide = tables[opened.tables.front()];
    const auto has_parts = [&](std::size_t table) { return !tables[table].parts.empty(); };
    if (opened.tables.size() > 1 && std::ranges::any_of(opened.tables, has_parts)) {
      throw Error(ErrorCode::usage, {opened.location}, "holds several tables, and repeat needs a file for one",
                  "leave repeat out of the mapping");
    }
    for (std::size_t& table : opened.tables) table = tables[table].table;
    if (wide.parts.empty()) continue;
    for (const WideTable::Part& part : wide.parts) opened.tables.push_back(part.table);
    opened.source = std::make_unique<UnfoldingSource>(std::move(opened.source), wide);
  }
  return all;
}

}  // namespace xmlmap
