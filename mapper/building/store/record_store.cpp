#include "mapper/building/store/record_store.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <sys/mman.h>

#include <algorithm>
#include <limits>
#include <new>

#include "model/error.hpp"

namespace xmlmap::building {
namespace {

constexpr std::size_t huge_page = 2 << 20;
constexpr std::size_t extent_bytes = 32 << 10;

/// The first eight bytes of a padded key, with zeros for those that it lacks.
std::uint64_t leading_bytes(std::string_view key) {
  std::uint64_t bytes = 0;
  std::memcpy(&bytes, key.data(), sizeof bytes);
  if constexpr (std::endian::native == std::endian::little) bytes = __builtin_bswap64(bytes);
  return key.size() >= sizeof bytes ? bytes : bytes & ~(~std::uint64_t{0} >> (8 * key.size()));
}

[[gnu::always_inline]] inline bool precedes(std::string_view a, std::string_view b) {
  for (;; a.remove_prefix(8), b.remove_prefix(8)) {
    const std::uint64_t first = leading_bytes(a);
    const std::uint64_t second = leading_bytes(b);
    if (first != second) return first < second;
    if (a.size() <= 8 || b.size() <= 8) return a.size() < b.size();
  }
}

}  // namespace

/// Goes through one sorted sequence of records: a lane in memory, or a run in the file.
class RecordStore::Reader {
 public:
  explicit Reader(const Lane& lane) {
    if (lane.in_order) blocks_ = lane.blocks;
    sorted_ = lane.sorted;
  }
  Reader(const SpillFile& file, const Run& run) : file_(&file), extents_(run) {}

  Record next() {
    if (unread_.empty() && !refill()) return current_ = Record();
    current_ = Record(unread_.data());
    unread_.remove_prefix(current_.head().size);
    return current_;
  }
  [[nodiscard]] std::string_view key() const { return current_.key(); }
  [[nodiscard]] Record current() const { return current_; }

 private:
  bool refill() {
    constexpr std::size_t read_ahead = 16;
    if (at_ < blocks_.size()) {
      unread_ = {blocks_[at_].bytes.get(), blocks_[at_].size};
    } else if (at_ < sorted_.size()) {
      if (at_ + read_ahead < sorted_.size()) sorted_[at_ + read_ahead].record.prefetch();
      unread_ = sorted_[at_].record.bytes();
    } else if (at_ < extents_.size()) {
      unread_ = file_->read(extents_[at_], buffer_);
    }
    ++at_;
    return !unread_.empty();
  }

  Record current_;
  std::string_view unread_;
  std::size_t at_ = 0;
  std::span<const Slab> blocks_;
  std::span<const SortEntry> sorted_;
  const SpillFile* file_ = nullptr;
  std::span<const SpillFile::Extent> extents_;
  ByteBuffer buffer_;
};

// An eighth is left for the batches under way, which nobody counts.
Workspace::Workspace(const RunOptions& options)
    : limit_(std::max<std::size_t>(options.memory / 8 * 7, 64 << 10)), temp_dir_(options.temp_dir) {}

void Workspace::relieve() {
  if (used_ <= limit_) return;
  RecordStore* largest = nullptr;
  for (RecordStore* store : stores_) {
    if (!store->being_read_ && (largest == nullptr || store->memory_ > largest->memory_)) largest = store;
  }
  // Smaller runs than this would cost more to merge than they free.
  if (largest != nullptr && largest->memory_ >= limit_ / 32) largest->spill();
}

RecordStore::RecordStore(Workspace& workspace) : workspace_(workspace), file_(workspace.temp_dir_) {
  workspace_.stores_.push_back(this);
}

RecordStore::~RecordStore() {
  workspace_.used_ -= memory_;
  std::erase(workspace_.stores_, this);
}

void RecordStore::add(std::size_t lane_index, Record::Head head, std::string_view key, std::string_view payload) {
  const std::size_t size = sizeof head + key.size() + payload.size();
  if (lane_index >= lanes_.size()) lanes_.resize(lane_index + 1);
  Lane& lane = lanes_[lane_index];
  if (lane.blocks.empty() || lane.blocks.back().size + size + padding > lane.blocks.back().capacity)
    add_block(lane, size);

  Slab& block = lane.blocks.back();
  char* const start = block.bytes.get() + block.size;
  write_record(start, head, key, payload);
  block.size += size;

  if (!lane.in_order) {
    account(sizeof(SortEntry));
  } else if (lane.last && precedes(key, lane.last.key())) {
    lane.in_order = false;
    account((lane.count + 1) * sizeof(SortEntry));
  }
  lane.last = Record(start);
  ++lane.count;
}

void RecordStore::add_block(Lane& lane, std::size_t size) {
  if (size > std::numeric_limits<std::uint32_t>::max()) throw Error(ErrorCode::limit, {}, "a row is larger than 4 GB");
  workspace_.relieve();
  const std::size_t largest = std::min(huge_page, std::bit_floor(workspace_.limit_ / 32));
  const std::size_t usual = std::min(largest, lane.blocks.empty() ? 4096 : 4 * lane.blocks.back().capacity);
  const std::size_t capacity = std::max(usual, size + padding);
  // Not malloc, which keeps what a spill frees for the thread that took it, while the next thread takes as much again.
  void* const bytes = ::mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED) throw std::bad_alloc();
  if (capacity == huge_page) ::madvise(bytes, capacity, MADV_HUGEPAGE);
  lane.blocks.push_back({{static_cast<char*>(bytes), Unmap{capacity}}, capacity});
  account(capacity);
}

void RecordStore::Unmap::operator()(char* bytes) const { ::munmap(bytes, capacity); }

void RecordStore::account(std::ptrdiff_t bytes) {
  memory_ += bytes;
  workspace_.account(bytes);
}

void RecordStore::sort(Lane& lane) {
  if (lane.in_order || lane.sorted.size() == lane.count) return;
  lane.sorted.clear();
  lane.sorted.reserve(lane.count);
  std::string_view common = lane.last.key();
  for (const Slab& block : lane.blocks) {
    for (std::size_t at = 0; at < block.size; at += lane.sorted.back().record.head().size) {
      const Record record(block.bytes.get() + at);
      common = common.substr(0, std::ranges::mismatch(common, record.key()).in1 - common.begin());
      lane.sorted.push_back({0, record});
    }
  }
  for (SortEntry& entry : lane.sorted) entry.prefix = leading_bytes(entry.record.key().substr(common.size()));

  const auto by_prefix = [](const SortEntry& a, const SortEntry& b) { return a.prefix < b.prefix; };
  const auto by_key = [](const SortEntry& a, const SortEntry& b) { return precedes(a.record.key(), b.record.key()); };
  boost::sort::pdqsort_branchless(lane.sorted.begin(), lane.sorted.end(), by_prefix);
  for (auto first = lane.sorted.begin(); first != lane.sorted.end();) {
    const auto end =
        std::find_if(first, lane.sorted.end(), [&](const SortEntry& entry) { return by_prefix(*first, entry); });
    if (end - first > 1) boost::sort::pdqsort(first, end, by_key);
    first = end;
  }
}

/// Returns the last key.
template <class Source>
std::string RecordStore::write_run(Source& source, Run& run) {
  ByteBuffer extent;
  std::size_t last = 0;
  const auto write_extent = [&] { run.push_back(file_.append(extent.view())); };
  while (const Record record = source.next()) {
    if (extent.size() >= extent_bytes) {
      write_extent();
      extent.clear();
    }
    last = extent.size();
    append_padded(extent, record.bytes());
  }
  write_extent();
  return std::string(Record(extent.data() + last).key());
}

void RecordStore::spill() {
  for (Lane& lane : lanes_) {
    if (lane.count == 0) continue;
    sort(lane);
    if (!lane.run || Reader(lane).next().key() < lane.run_end) {
      lane.run = runs_.size();
      runs_.emplace_back();
    }
    Reader reader(lane);
    std::string run_end = write_run(reader, runs_[*lane.run]);
    lane = {.run = lane.run, .run_end = std::move(run_end)};
  }
  account(-static_cast<std::ptrdiff_t>(memory_));
}

void RecordStore::prepare_to_read() {
  // While it is read it cannot spill, and others need room.
  if (memory_ > workspace_.limit_ / 2 || (!runs_.empty() && memory_ > 0)) spill();
  for (Lane& lane : lanes_) sort(lane);

  const std::size_t most_runs = std::max<std::size_t>(workspace_.limit_ / 8 / extent_bytes, 32);
  while (runs_.size() > most_runs) {
    Run merged;
    RecordCursor oldest(file_, std::span(runs_).first(most_runs));
    write_run(oldest, merged);
    runs_.erase(runs_.begin(), runs_.begin() + most_runs);
    runs_.push_back(std::move(merged));
    for (Lane& lane : lanes_) lane.run.reset();
  }
}

void amend(RecordStore& store, std::size_t lane, Record::Head head, std::string_view path, std::uint64_t ordinal,
           std::string_view payload) {
  ByteBuffer key;
  key.append(path);
  key.append('\0');
  append_ordered(key, ordinal);
  head.parent_size = path.size();
  head.flags |= Record::amends;
  store.add(lane, head, key.view(), payload);
}

RecordCursor::RecordCursor(RecordStore& store) : store_(&store) {
  store.prepare_to_read();
  store.being_read_ = true;
  for (const RecordStore::Run& run : store.runs_) readers_.emplace_back(store.file_, run);
  for (const RecordStore::Lane& lane : store.lanes_) {
    if (lane.count > 0) readers_.emplace_back(lane);
  }
}

RecordCursor::RecordCursor(const SpillFile& file, std::span<const RecordStore::Run> runs) {
  for (const RecordStore::Run& run : runs) readers_.emplace_back(file, run);
}

RecordCursor::~RecordCursor() {
  if (store_ != nullptr) store_->being_read_ = false;
}

void RecordCursor::start() {
  started_ = true;
  for (RecordStore::Reader& reader : readers_) {
    if (reader.next()) heap_.push_back(&reader);
  }
  std::ranges::sort(heap_, {}, &RecordStore::Reader::key);
}

Record RecordCursor::next() {
  if (!started_) {
    start();
  } else if (!heap_.empty()) {
    if (!heap_.front()->next()) {
      heap_.front() = heap_.back();
      heap_.pop_back();
    }
    sift_down();
  }
  return heap_.empty() ? Record() : heap_.front()->current();
}

/// Unlike the standard heap operations, this stops at once when the same reader is still first, as it mostly is.
void RecordCursor::sift_down() {
  for (std::size_t parent = 0, child = 1; child < heap_.size(); parent = child, child = 2 * parent + 1) {
    if (child + 1 < heap_.size() && precedes(heap_[child + 1]->key(), heap_[child]->key())) ++child;
    if (!precedes(heap_[child]->key(), heap_[parent]->key())) return;
    std::swap(heap_[parent], heap_[child]);
  }
}

}  // namespace xmlmap::building
