#include "mapper/building/store/chunks.hpp"

#include <utility>

namespace xmlmap::building {

bool ChunkChain::cut(Chunk& chunk, bool is_last) {
  if (is_last ? filling_.records.empty() : ready() == 0) return false;
  std::swap(chunk.records, filling_.records);
  chunk.first = filling_.first;
  chunk.next = is_last ? std::nullopt : std::optional(open_.back());
  if (is_last) open_.clear();
  filling_.records.clear();
  for (std::size_t& offset : open_) {
    filling_.first = filling_.records.size();
    filling_.records.append(Record(chunk.records.data() + std::exchange(offset, filling_.first)).bytes());
  }
  append_raw(chunk.records, Record::Head{.parent_size = Chunk::end_mark});
  return true;
}

bool ChunkCutter::fill(Chunk& chunk) {
  while (const Record record = cursor_.next()) {
    if (take(record) && chain_.ready() >= plan_.options.piece_bytes && chain_.cut(chunk, false)) return true;
  }
  return chain_.cut(chunk, true);
}

bool ChunkCutter::take(Record record) {
  const Record::Head head = record.head();
  while (chain_.open_path().size() > head.parent_size) chain_.close_all_but(chain_.open_count() - 1);
  if ((head.flags & Record::blank) != 0 || !same_padded(chain_.open_path(), record.parent_key())) return false;
  if ((head.flags & (Record::amends | Record::differs)) != 0 && plan_.levels[head.level].kind == Level::Kind::loop)
    ++(record.is(Record::amends) ? matched_.all : matched_.different);
  if ((head.flags & Record::amends) != 0) return false;
  chain_.add(head, record.key(), record.payload());
  return true;
}

}  // namespace xmlmap::building
