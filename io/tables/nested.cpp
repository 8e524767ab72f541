#include "io/tables/nested.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "io/text/reading/header.hpp"

namespace xmlmap {

std::vector<std::vector<std::size_t>> nested_children(std::span<const TableLayout> layouts) {
  std::vector<std::vector<std::size_t>> children(layouts.size());
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    if (const std::optional<std::size_t> parent = layouts[table].parent) children[*parent].push_back(table);
  }
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    const TableLayout& layout = layouts[table];
    if (layout.enclosing_row) children[table].push_back(table);
    for (const ColumnLayout& column : layout.columns) {
      if (!nested_table_named(layouts, children[table], column.name)) continue;
      throw Error(ErrorCode::usage, {},
                  fmt::format("the table {} has both a column and an inner table named {}", layout.name, column.name),
                  "rename one of them to nest the rows");
    }
  }
  return children;
}

std::optional<std::size_t> nested_table_named(std::span<const TableLayout> layouts,
                                              std::span<const std::size_t> children, const std::string& name) {
  for (const std::size_t child : children) {
    const ColumnLayout array{.name = layouts[child].name};
    if (match_header({&array, 1}, {name}).found > 0) return child;
  }
  return std::nullopt;
}

OpenTables open_nested(std::span<const TableLayout> layouts, std::size_t top,
                       const std::function<std::unique_ptr<TableSource>(std::vector<TableLayout>)>& open) {
  if (const std::optional<std::size_t> parent = layouts[top].parent) {
    throw Error(ErrorCode::usage, {},
                fmt::format("nested rows start at an outermost table, and {} is none", layouts[top].name),
                fmt::format("put them into the rows of {}, or give every table flat", layouts[*parent].name));
  }
  OpenTables opened{.tables = {top}};
  std::vector<TableLayout> inside = {layouts[top]};
  for (std::size_t table = top + 1; table < layouts.size(); ++table) {
    const auto parent = std::ranges::find(opened.tables, layouts[table].parent.value_or(SIZE_MAX));
    if (parent == opened.tables.end()) continue;
    inside.emplace_back(layouts[table]).parent = parent - opened.tables.begin();
    opened.tables.push_back(table);
  }
  opened.source = open(std::move(inside));
  return opened;
}

NestedNumbers::NestedNumbers(std::string source) : source_(std::move(source)) {
  static std::atomic<std::uint64_t> sources = 0;
  serial_ = ++sources;
}

void NestedNumbers::add(std::uint64_t first_line, std::uint64_t lines, std::uint64_t rows_per_line) {
  constexpr std::uint64_t most_numbers = std::uint64_t{1} << 38;
  const std::scoped_lock lock(mutex_);
  blocks_.push_back({.first_line = first_line, .first_number = next_, .rows_per_line = rows_per_line});
  next_ += lines * rows_per_line;
  if (next_ > most_numbers) {
    throw Error(ErrorCode::limit, {source_, first_line}, "has too many nested rows for one run",
                "give it in several parts");
  }
}

NestedNumbers::LineBlock NestedNumbers::block_at(std::uint64_t first_line) const {
  const std::scoped_lock lock(mutex_);
  return *std::ranges::lower_bound(blocks_, first_line, {}, &LineBlock::first_line);
}

Place NestedNumbers::place_of(std::uint64_t number) const {
  const std::scoped_lock lock(mutex_);
  const auto after = std::ranges::upper_bound(blocks_, number, {}, &LineBlock::first_number);
  if (after == blocks_.begin()) return {source_};
  const LineBlock& block = *std::prev(after);
  return {source_, block.first_line + (number - block.first_number) / block.rows_per_line};
}

Cell NestedNumbers::key_of(std::uint64_t number, Arena& arena) const {
  return arena.copy(fmt::format("{}{:012}", serial_, number));
}

NestedBatch::NestedBatch(std::span<const TableLayout> layouts, const NestedNumbers& numbers, RowBatch& batch)
    : layouts_(layouts), numbers_(numbers), batch_(batch), flats_(layouts.size()) {
  batch.tables.resize(layouts.size());
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    flats_[table].source = batch.source;
    flats_[table].tables.push_back(std::move(batch.tables[table]));
    flats_[table].tables.front().width = layouts[table].columns.size();
  }
}

void NestedBatch::complete_row(std::size_t table, std::uint64_t number, std::optional<std::uint64_t> enclosing) {
  batch_.order.push_back(table);
  const TableLayout& layout = layouts_[table];
  if (!layout.enclosing_row || !layout.row_number) return;
  TableRows& rows = flats_[table].tables.front();
  Cell* const row = &rows.cells[rows.cells.size() - rows.width];
  row[*layout.row_number] = numbers_.key_of(number, batch_.arena);
  row[*layout.enclosing_row] = enclosing ? numbers_.key_of(*enclosing, batch_.arena) : Cell();
}

void NestedBatch::finish() {
  for (std::size_t table = 0; table < flats_.size(); ++table) {
    RowBatch& flat = flats_[table];
    batch_.tables[table] = std::move(flat.tables.front());
    for (RowBatch::Flaw& flaw : flat.flaws) batch_.flaws.emplace_back(std::move(flaw)).table = table;
    for (RowBatch::Unread& unread : flat.unread) batch_.unread.emplace_back(std::move(unread)).table = table;
  }
  std::ranges::stable_sort(batch_.flaws, {}, [](const RowBatch::Flaw& flaw) { return flaw.bad.place.line; });
}

}  // namespace xmlmap
