#include "mapper/rows/lookup_index.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <new>
#include <random>
#include <utility>

#include "model/error.hpp"
#include "model/value/words.hpp"

namespace xmlmap {
namespace {

/// How many waits for memory overlap.
constexpr std::size_t probes_at_once = 64;

std::uint32_t hash_of(Cell key) {
  // The seed differs from run to run, so no file can be made to put all its keys in one place.
  static const std::uint64_t seed = std::uint64_t{std::random_device()()} << 32 | std::random_device()();
  std::uint64_t hash = seed + key.size();
  for (std::size_t at = 0; at < key.size(); at += sizeof(words::Word)) {
    const words::Word word = words::load(key.data() + at) & words::first_bytes(std::min(key.size() - at, sizeof word));
    __extension__ const auto product = static_cast<unsigned __int128>(hash ^ word) * 0x9E37'79B9'7F4A'7C15;
    hash = static_cast<std::uint64_t>(product ^ product >> 64);
  }
  return static_cast<std::uint32_t>(hash * 0xD6E8'FEB8'6659'FD93 >> 32);
}

}  // namespace

LookupIndex::Region::Region(std::size_t size) : bytes(nullptr, {size}) {
  void* const start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  madvise(start, size, MADV_HUGEPAGE);
  bytes.reset(static_cast<char*>(start));
}

void LookupIndex::Region::Unmap::operator()(char* start) const { munmap(start, size); }

void LookupIndex::Block::add(Cell key, std::span<const Cell> cells, std::uint64_t line) {
  const std::size_t key_at = sizeof(Row) + (cells.size() + 1) * sizeof(std::uint32_t);
  std::size_t size = key_at + key.size();
  for (const Cell cell : cells) size += cell.size();
  if (size >= Row::null_mark) throw Error(ErrorCode::limit, {}, "a row of a lookup can have 2 GB at most");

  char* const start = bytes_.reserve(size + alignof(Row));
  Row* const row = new (start) Row();
  row->hash_ = hash_of(key);
  row->line_ = static_cast<std::uint32_t>(line);
  auto* ends = reinterpret_cast<std::uint32_t*>(row + 1);
  char* out = std::ranges::copy(key.text(), start + key_at).out;
  *ends++ = out - start;
  for (const Cell cell : cells) {
    out = std::ranges::copy(cell.text(), out).out;
    *ends++ = (out - start) | (cell.is_null() ? Row::null_mark : 0);
  }
  bytes_.extend(row->size(cells.size()));
  ++rows_;
}

void LookupIndex::add(Block& block) {
  const std::string_view bytes = block.bytes_.view();
  if (regions_.empty() || regions_.back().used + bytes.size() + padding > regions_.back().bytes.get_deleter().size) {
    const std::size_t usual = std::size_t{1} << std::min<std::size_t>(20 + 4 * regions_.size(), 26);
    regions_.emplace_back(std::max(usual, bytes.size() + padding));
  }
  Region& region = regions_.back();
  std::ranges::copy(bytes, region.bytes.get() + region.used);
  region.used += bytes.size();
  rows_ += std::exchange(block.rows_, 0);
  block.bytes_.clear();
}

bool LookupIndex::insert(Row& row, Join::Match match) {
  Slot& slot = slots_[probe(home_of(row.hash_), row.hash_, row.key(columns_))];
  const bool is_known = slot.row != nullptr;
  if (is_known && match == Join::Match::first) return true;
  if (match != Join::Match::last) row.next_ = slot.row;
  slot = {row.hash_, &row};
  return is_known;
}

void LookupIndex::finish(Join::Match match) {
  const std::size_t slot_count = rows_ + rows_ / 2 + 1;
  slots_ = {reinterpret_cast<Slot*>(regions_.emplace_back(slot_count * sizeof(Slot)).bytes.get()), slot_count};
  bool has_repeats = false;
  std::array<Row*, probes_at_once> rows;
  for (const Region& region : regions_) {
    for (std::size_t at = 0; at < region.used;) {
      std::size_t count = 0;
      for (; count < rows.size() && at < region.used; at += rows[count++]->size(columns_)) {
        rows[count] = reinterpret_cast<Row*>(region.bytes.get() + at);
        __builtin_prefetch(&slots_[home_of(rows[count]->hash_)], 1);
      }
      for (Row* row : std::span(rows).first(count)) has_repeats = insert(*row, match) || has_repeats;
    }
  }
  if (!has_repeats) return;
  // Each row went to the front of its key's chain.
  for (Slot& slot : slots_) {
    for (Row* rest = std::exchange(slot.row, nullptr); rest != nullptr;) {
      Row* const row = rest;
      rest = row->next_;
      row->next_ = std::exchange(slot.row, row);
    }
  }
}

std::size_t LookupIndex::probe(std::size_t at, std::uint32_t hash) const {
  while (slots_[at].row != nullptr && slots_[at].hash != hash) at = at + 1 == slots_.size() ? 0 : at + 1;
  return at;
}

std::size_t LookupIndex::probe(std::size_t at, std::uint32_t hash, std::string_view key) const {
  for (at = probe(at, hash); slots_[at].row != nullptr && slots_[at].row->key(columns_) != key;) {
    at = probe(at + 1 == slots_.size() ? 0 : at + 1, hash);
  }
  return at;
}

[[gnu::flatten]] void LookupIndex::find(std::span<const Cell> keys, std::span<const Row*> found) const {
  std::array<std::uint32_t, probes_at_once> hashes;
  std::array<std::size_t, probes_at_once> places;
  for (std::size_t first = 0; first < keys.size(); first += probes_at_once) {
    const std::size_t count = std::min(probes_at_once, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(keys[first + i]);
      __builtin_prefetch(&slots_[home_of(hashes[i])]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = probe(home_of(hashes[i]), hashes[i]);
      const Row* const row = slots_[places[i]].row;
      if (row == nullptr) continue;
      __builtin_prefetch(row);
      __builtin_prefetch(row->bytes() + 47);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Cell key = keys[first + i];
      found[first + i] = key.is_null() ? nullptr : slots_[probe(places[i], hashes[i], key.text())].row;
    }
  }
}

}  // namespace xmlmap
