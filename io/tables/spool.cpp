#include "io/tables/spool.hpp"

#include "io/packing.hpp"

namespace xmlmap {

// A row is its source (null: as before), its line and its cells.
void RowSpool::add(const std::string& source, const TableRows& rows) {
  Arena arena;
  Cell name = arena.copy(source);
  auto later = rows.later_sources.begin();
  ByteBuffer& out = bytes_.tail();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const bool changes = later != rows.later_sources.end() && later->first == row;
    if (changes) name = arena.copy(later++->second);
    append_cell(out, changes || row == 0 || out.empty() ? name : Cell());
    append_raw(out, rows.lines[row]);
    for (const Cell cell : rows.row(row)) append_cell(out, cell);
    bytes_.settle();
  }
  size_ += rows.size();
}

TableRows* RowSpool::Reader::next() {
  if (block_ == spool_.bytes_.blocks()) return nullptr;
  const std::string_view bytes = spool_.bytes_.block(block_++, buffer_);
  rows_.cells.clear();
  rows_.lines.clear();
  sources_.clear();
  for (RawReader reader(bytes.data()); reader.at() != bytes.data() + bytes.size();) {
    if (const Cell source = reader.cell(); !source.is_null()) sources_.emplace_back(rows_.size(), source);
    rows_.lines.push_back(reader.raw<std::uint64_t>());
    for (std::size_t column = 0; column < rows_.width; ++column) rows_.cells.push_back(reader.cell());
  }
  return &rows_;
}

RowSpool::Row RowSpool::find(std::uint64_t row, Arena& arena) const {
  Reader reader(*this);
  const TableRows* rows = reader.next();
  for (; row >= rows->size(); rows = reader.next()) row -= rows->size();
  Row found{{.line = rows->lines[row]}};
  for (const auto& [first, source] : reader.sources_) {
    if (first <= row) found.place.source = source.text();
  }
  for (const Cell cell : rows->row(row)) found.cells.push_back(arena.copy(cell));
  return found;
}

}  // namespace xmlmap
