#include "mapper/matching/block.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace xmlmap::flattening {
namespace {

auto texts_of(auto& bad) {
  return std::array{&bad.place.source, &bad.table, &bad.column, &bad.reason, &bad.hint, &bad.data};
}

}  // namespace

void SharedRow::unpack_cells(Unpacker& unpacker) {
  cells.resize(level->width);
  for (Cell& cell : cells) cell = owned(unpacker.take_cell(), arena);
}

Place RowBlock::place_of(std::uint32_t row) const {
  std::uint32_t document = row;
  while (rows[document].parent != Row::none) document = rows[document].parent;
  return {std::string(cells[rows[document].first_cell + Plan::source_slot].text()), rows[row].line};
}

void RowBlock::clear() {
  rows.clear();
  cells.clear();
  inherited = 0;
  has_marks = false;
  links.clear();
  bookmark.reset();
  joined_rows.reset();
  faults.clear();
  matched.clear();
  arena.clear();
  rejects.clear();
  taken_with_rejects = 0;
}

void RowBlock::truncate(std::uint32_t row) {
  if (row < rows.size()) cells.truncate(rows[row].first_cell);
  rows.truncate(row);
  std::erase_if(faults, [&](const Fault& fault) { return fault.row >= row; });
}

void RowBlock::own_cells(std::size_t first_cell) {
  for (Cell& cell : std::span(cells).subspan(first_cell)) cell = owned(cell, arena);
}

void RowBlock::absorb(const RowBlock& next) {
  std::vector<std::uint32_t> moved(next.rows.size(), Row::none);
  for (const Link& link : next.links) {
    const auto here = std::ranges::find(links, link.shared, &Link::shared);
    if (here == links.end()) continue;
    moved[link.row] = here->row;
    rows[here->row].is_output |= next.rows[link.row].is_output;
    here->goes_on = link.goes_on;
  }
  const std::size_t first_cell = cells.size();
  for (std::uint32_t index = 0; index < next.rows.size(); ++index) {
    if (moved[index] != Row::none) continue;
    Row row = next.rows[index];
    const Cell* from = next.cells.begin() + std::exchange(row.first_cell, cells.size());
    cells.append({from, row.level->width});
    if (row.parent != Row::none) row.parent = moved[row.parent];
    moved[index] = rows.size();
    rows.push() = row;
  }
  own_cells(first_cell);
  for (const Link& link : next.links) {
    if (link.row >= next.inherited) links.push_back({moved[link.row], link.shared, link.goes_on});
  }
  for (const Fault& fault : next.faults) faults.push_back({moved[fault.row], fault.bad});
  has_marks |= next.has_marks;
  bookmark = next.bookmark;
  add_matched(next);
}

void RowBlock::add_matched(const RowBlock& other) {
  matched.resize(std::max(matched.size(), other.matched.size()));
  for (std::size_t node = 0; node < other.matched.size(); ++node) matched[node] |= other.matched[node];
}

void RowBlock::pack(ByteBuffer& bytes) const {
  Packer packer(bytes);
  packer.put(rows.size());
  for (const Row& row : rows) packer.put(row);
  packer.put(cells.size());
  for (const Cell cell : cells) packer.put_cell(cell);
  packer.put(faults.size());
  for (const Fault& fault : faults) {
    packer.put(fault.row);
    packer.put(fault.bad.place.line);
    for (const std::string* text : texts_of(fault.bad)) packer.put_text(*text);
  }
}

void RowBlock::unpack(std::string_view bytes) {
  Unpacker unpacker(bytes);
  rows.extend(unpacker.take<std::uint32_t>());
  for (Row& row : rows) row = unpacker.take<Row>();
  cells.extend(unpacker.take<std::uint32_t>());
  for (Cell& cell : cells) cell = unpacker.take_cell();
  faults.resize(unpacker.take<std::size_t>());
  for (Fault& fault : faults) {
    fault.row = unpacker.take<std::uint32_t>();
    fault.bad.place.line = unpacker.take<std::uint64_t>();
    for (std::string* text : texts_of(fault.bad)) *text = unpacker.take_text();
  }
}

std::size_t RowBlock::memory() const {
  std::size_t bytes = sizeof(RowBlock) + rows.memory() + cells.memory() + arena.capacity();
  for (const Fault& fault : faults) {
    bytes += sizeof fault;
    for (const std::string* text : texts_of(fault.bad)) bytes += text->size();
  }
  return bytes;
}

std::unique_ptr<RowBlock> RowBlockPool::take() {
  if (spare_.empty()) return std::make_unique<RowBlock>();
  std::unique_ptr<RowBlock> block = std::move(spare_.back());
  spare_.pop_back();
  return block;
}

void RowBlockPool::give(std::unique_ptr<RowBlock> block) {
  constexpr std::size_t most = 8;
  if (!block || spare_.size() == most) return;
  block->clear();
  spare_.push_back(std::move(block));
  // The first to be taken is for most of a piece, so it should be the one that has grown to that size.
  std::ranges::sort(spare_, {}, [](const auto& spare) { return spare->cells.memory(); });
}

}  // namespace xmlmap::flattening
