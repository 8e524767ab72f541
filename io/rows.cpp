#include "io/rows.hpp"

namespace xmlmap {

void RowBatch::clear() {
  for (TableRows& rows : tables) {
    rows.cells.clear();
    rows.lines.clear();
  }
  for (ByteBuffer& buffer : bytes) buffer.clear();
  order.clear();
  flaws.clear();
  arena.clear();
}

bool TableSource::next(RowBatch& batch) {
  if (!read(batch)) return false;
  decode(batch);
  return true;
}

}  // namespace xmlmap
