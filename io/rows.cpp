#include "io/rows.hpp"

#include <algorithm>

namespace xmlmap {

Place RowBatch::place_of(std::size_t table, std::size_t row) const {
  const TableRows& rows = tables[table];
  const auto after = std::ranges::upper_bound(rows.later_sources, row, {}, &std::pair<std::size_t, std::string>::first);
  return {after == rows.later_sources.begin() ? source : std::prev(after)->second, rows.lines[row]};
}

void RowBatch::clear() {
  for (TableRows& rows : tables) {
    rows.cells.clear();
    rows.lines.clear();
    rows.omitted.clear();
    rows.later_sources.clear();
  }
  for (ByteBuffer& buffer : bytes) buffer.clear();
  order.clear();
  flaws.clear();
  unread.clear();
  arena.clear();
}

bool TableSource::next(RowBatch& batch) {
  if (!read(batch)) return false;
  decode(batch);
  return true;
}

}  // namespace xmlmap
