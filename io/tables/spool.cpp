#include "io/tables/spool.hpp"

#include <cstring>

namespace xmlmap {
namespace {

// A row is its source (null: as before), its line and its cells. A cell is a byte for null or a short size, or else a
// mark and a long size; then its text.
constexpr unsigned char null_mark = 254;
constexpr unsigned char long_mark = 255;

void put_number(char*& at, std::uint64_t number) {
  std::memcpy(at, &number, sizeof number);
  at += sizeof number;
}

std::uint64_t take_number(const char*& at) {
  std::uint64_t number = 0;
  std::memcpy(&number, at, sizeof number);
  at += sizeof number;
  return number;
}

void put_cell(ByteBuffer& out, Cell cell) {
  constexpr std::size_t short_copy = 32;
  char* const start = out.reserve(cell.size() + 1 + sizeof(std::uint64_t));
  char* at = start;
  *at++ = static_cast<char>(cell.is_null() ? null_mark : cell.size() < null_mark ? cell.size() : long_mark);
  if (cell.size() >= null_mark) put_number(at, cell.size());
  // Both sides are padded, and a copy of a fixed size takes no call.
  if (cell.size() > short_copy) {
    std::memcpy(at, cell.data(), cell.size());
  } else if (!cell.is_null()) {
    std::memcpy(at, cell.data(), short_copy);
  }
  out.extend(at - start + cell.size());
}

Cell take_cell(const char*& at) {
  std::size_t size = static_cast<unsigned char>(*at++);
  if (size == null_mark) return {};
  if (size == long_mark) size = take_number(at);
  at += size;
  return Cell::padded({at - size, size});
}

}  // namespace

void Spool::spill() {
  extents_.push_back({file_->get().append(tail_.view()), tail_.size()});
  tail_.clear();
}

std::string_view Spool::block(std::size_t index, ByteBuffer& buffer) const {
  if (index == extents_.size()) return tail_.view();
  const Extent& extent = extents_[index];
  char* const start = buffer.reserve(extent.size);
  file_->get().read(extent.offset, {start, extent.size});
  return {start, extent.size};
}

void RowSpool::add(const std::string& source, const TableRows& rows) {
  const std::string padded = source + std::string(padding, '\0');
  const Cell name = Cell::padded({padded.data(), source.size()});
  ByteBuffer& out = bytes_.tail();
  for (std::size_t row = 0; row < rows.size(); ++row) {
    put_cell(out, row == 0 || out.empty() ? name : Cell());
    char* line = out.reserve(sizeof(std::uint64_t));
    put_number(line, rows.lines[row]);
    out.extend(sizeof(std::uint64_t));
    for (const Cell cell : rows.row(row)) put_cell(out, cell);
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
  for (const char* at = bytes.data(); at != bytes.data() + bytes.size();) {
    if (const Cell source = take_cell(at); !source.is_null()) sources_.emplace_back(rows_.size(), source);
    rows_.lines.push_back(take_number(at));
    for (std::size_t column = 0; column < rows_.width; ++column) rows_.cells.push_back(take_cell(at));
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
