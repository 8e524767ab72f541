#include "io/tables/spool.hpp"

#include <algorithm>

#include "io/packing.hpp"

namespace xmlmap {
namespace {

/// A row is its source (null: as before), its line and its cells. `after_row` may empty `out`.
template <class AfterRow>
void pack_spooled_rows(const std::string& source, const TableRows& rows, ByteBuffer& out, AfterRow after_row) {
  if (rows.size() == 0) return;
  Arena arena;
  Cell name = arena.copy(source);
  auto later = rows.later_sources.begin();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const bool changes = later != rows.later_sources.end() && later->first == row;
    if (changes) name = arena.copy(later++->second);
    append_cell(out, changes || row == 0 || out.empty() ? name : Cell());
    append_raw(out, rows.lines[row]);
    for (const Cell cell : rows.row(row)) append_cell(out, cell);
    after_row();
  }
}

}  // namespace

void RowSpool::add(const std::string& source, const TableRows& rows) {
  pack_spooled_rows(source, rows, bytes_.tail(), [&] {
    if (first_rows_.size() < bytes_.blocks()) first_rows_.push_back(size_);
    ++size_;
    bytes_.settle();
  });
}

void RowSpool::pack(const std::string& source, const TableRows& rows, ByteBuffer& out) {
  pack_spooled_rows(source, rows, out, [] {});
}

void RowSpool::add_packed(std::string_view packed, std::size_t rows) {
  bytes_.tail().append(packed);
  if (first_rows_.size() < bytes_.blocks()) first_rows_.push_back(size_);
  size_ += rows;
  bytes_.settle();
}

std::size_t RowSpool::block_of(std::uint64_t row) const {
  return std::ranges::upper_bound(first_rows_, row) - first_rows_.begin() - 1;
}

std::string RowSpool::read(std::size_t block, ByteBuffer& buffer, TableRows& rows, bool with_sources) const {
  const std::string_view bytes = bytes_.block(block, buffer);
  const std::size_t count = (block + 1 < blocks() ? first_rows_[block + 1] : size_) - first_rows_[block];
  rows.width = width_;
  rows.cells.resize(count * width_);
  rows.lines.resize(count);
  rows.later_sources.clear();
  RawReader reader(bytes.data());
  Cell* cell = rows.cells.data();
  for (std::size_t row = 0; row < count; ++row) {
    const Cell source = reader.cell();
    if (with_sources && row > 0 && !source.is_null()) rows.later_sources.emplace_back(row, source.text());
    rows.lines[row] = reader.raw<std::uint64_t>();
    for (std::size_t column = 0; column < width_; ++column) *cell++ = reader.cell();
  }
  return std::string(RawReader(bytes.data()).cell().text());
}

TableRows* RowSpool::Reader::next() {
  if (block_ == spool_.blocks()) return nullptr;
  spool_.read(block_++, buffer_, rows_);
  return &rows_;
}

RowSpool::Row RowSpool::find(std::uint64_t row, Arena& arena) const {
  const std::size_t block = block_of(row);
  ByteBuffer buffer;
  RowBatch batch{.tables = {{}}};
  batch.source = read(block, buffer, batch.tables.front(), true);
  Row found{.place = batch.place_of(0, row - first_rows_[block])};
  for (const Cell cell : batch.tables.front().row(row - first_rows_[block])) found.cells.push_back(arena.copy(cell));
  return found;
}

}  // namespace xmlmap
