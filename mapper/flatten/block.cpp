#include "mapper/flatten/block.hpp"

#include <algorithm>
#include <utility>

namespace xmlmap::flattening {
namespace {

// A packed cell is its size, or one of these.
constexpr std::uint32_t packed_null = UINT32_MAX;
constexpr std::uint32_t packed_null_mark = UINT32_MAX - 1;
constexpr std::uint32_t packed_alias_mark = UINT32_MAX - 2;

template <class Plain>
void put(ByteBuffer& bytes, const Plain& value) {
  bytes.append({reinterpret_cast<const char*>(&value), sizeof value});
}

template <class Plain>
Plain take_packed(std::string_view& bytes) {
  Plain value;
  std::memcpy(&value, bytes.data(), sizeof value);
  bytes.remove_prefix(sizeof value);
  return value;
}

}  // namespace

Place Block::place_of(std::uint32_t row) const {
  std::uint32_t document = row;
  while (rows[document].parent != Row::none) document = rows[document].parent;
  return {std::string(cells[rows[document].first_cell + Plan::source_slot].text()), rows[row].line};
}

void Block::clear() {
  rows.clear();
  cells.clear();
  inherited = 0;
  has_marks = false;
  links.clear();
  faults.clear();
  matched.clear();
  arena.clear();
  rejects.clear();
  taken_with_rejects = 0;
}

void Block::truncate(std::uint32_t row) {
  if (row < rows.size()) cells.truncate(rows[row].first_cell);
  rows.truncate(row);
  std::erase_if(faults, [&](const Fault& fault) { return fault.row >= row; });
}

void Block::own_cells(std::size_t first_cell) {
  for (Cell& cell : std::span(cells).subspan(first_cell)) {
    if (!marks::is_mark(cell)) cell = arena.copy(cell);
  }
}

void Block::absorb(const Block& next) {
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
}

void Block::pack(ByteBuffer& bytes) {
  put(bytes, rows.size());
  for (const Row& row : rows) put(bytes, row);
  put(bytes, cells.size());
  for (const Cell cell : cells) {
    std::uint32_t size = cell.is_null() ? packed_null : cell.size();
    if (marks::is_mark(cell)) size = cell.data() == marks::null.data() ? packed_null_mark : packed_alias_mark;
    put(bytes, size);
    bytes.append(cell.text());
  }
  rows.release();
  cells.release();
  arena = {};
  batch = {};
}

void Block::unpack(std::string_view bytes) {
  rows.extend(take_packed<std::uint32_t>(bytes));
  for (Row& row : rows) row = take_packed<Row>(bytes);
  cells.extend(take_packed<std::uint32_t>(bytes));
  for (Cell& cell : cells) {
    const auto size = take_packed<std::uint32_t>(bytes);
    if (size < packed_alias_mark) {
      cell = Cell::padded(bytes.substr(0, size));
      bytes.remove_prefix(size);
    } else {
      cell = size == packed_null ? Cell() : size == packed_null_mark ? marks::null : marks::alias;
    }
  }
}

std::size_t Block::memory() const { return sizeof(Block) + rows.memory() + cells.memory() + arena.capacity(); }

std::unique_ptr<Block> BlockPool::take() {
  if (spare_.empty()) return std::make_unique<Block>();
  std::unique_ptr<Block> block = std::move(spare_.back());
  spare_.pop_back();
  return block;
}

void BlockPool::give(std::unique_ptr<Block> block) {
  constexpr std::size_t most = 8;
  if (!block || spare_.size() == most) return;
  block->clear();
  spare_.push_back(std::move(block));
  // The first to be taken is for most of a piece, so it should be the one that has grown to that size.
  std::ranges::sort(spare_, {}, [](const auto& spare) { return spare->cells.memory(); });
}

}  // namespace xmlmap::flattening
