#include "mapper/build/chunks.hpp"

namespace xmlmap::building {

ChunkCutter::ChunkCutter(const Plan& plan, RecordStore& records)
    : plan_(plan), cursor_(records), added_(plan.levels.size()) {}

bool ChunkCutter::fill(Chunk& chunk) {
  chunk.records.clear();
  chunk.records.append(carried_.view());
  chunk.first = open_.empty() ? 0 : open_.back();
  chunk.next.reset();
  // A chunk is larger than what it repeats, so that a long text around many rows is not written again and again.
  const std::size_t wanted = chunk.first + std::max(plan_.options.piece_bytes, chunk.first + 1);
  while (const Record record = cursor_.next()) {
    const std::size_t offset = chunk.records.size();
    if (take(record, chunk) && offset >= wanted) {
      chunk.next = offset;
      break;
    }
  }
  carried_.clear();
  if (!chunk.next) open_.clear();
  for (std::size_t& offset : open_) {
    const Record record(chunk.records.data() + std::exchange(offset, carried_.size()));
    carried_.append(record.bytes());
  }
  if (chunk.records.empty()) return false;
  append_raw(chunk.records, Record::Head{.parent_size = Chunk::end_mark});
  return true;
}

bool ChunkCutter::take(Record record, Chunk& chunk) {
  const Record::Head head = record.head();
  const auto last_key = [&] {
    return open_.empty() ? std::string_view() : Record(chunk.records.data() + open_.back()).key();
  };
  while (last_key().size() > head.parent_size) open_.pop_back();
  if ((head.flags & Record::blank) != 0 || last_key() != record.parent_key()) return false;
  if ((head.flags & Record::amends) != 0) {
    if (plan_.levels[head.level].kind == Level::Kind::loop) ++matched_;
    return false;
  }
  if ((head.flags & Record::existing) == 0) ++added_[head.level];
  open_.push_back(chunk.records.size());
  append_padded(chunk.records, record.bytes());
  return true;
}

}  // namespace xmlmap::building
