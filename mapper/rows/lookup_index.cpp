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

constexpr std::uint64_t address_bits = (std::uint64_t{1} << 48) - 1;

std::uint64_t mixed(std::uint64_t bits, std::uint64_t factor) {
  __extension__ const auto product = static_cast<unsigned __int128>(bits) * factor;
  return static_cast<std::uint64_t>(product ^ product >> 64);
}

std::uint64_t hash_of(Cell key) {
  // The seed differs from run to run, so no file can be made to put all its keys in one place.
  static const std::uint64_t seed = std::uint64_t{std::random_device()()} << 32 | std::random_device()();
  std::uint64_t hash = seed + key.size();
  for (std::size_t at = 0; at < key.size(); at += sizeof(words::Word)) {
    const words::Word word = words::load(key.data() + at) & words::first_bytes(std::min(key.size() - at, sizeof word));
    hash = mixed(hash ^ word, 0x9E37'79B9'7F4A'7C15);
  }
  return mixed(hash, 0xD6E8'FEB8'6659'FD93);
}

bool is_same_key(Cell a, Cell b) {
  constexpr std::size_t word_size = sizeof(words::Word);
  if (a.size() != b.size() || a.size() > 2 * word_size) return a.text() == b.text();
  const std::size_t first = std::min(a.size(), word_size);
  const auto difference = [&](std::size_t at) { return words::load(a.data() + at) ^ words::load(b.data() + at); };
  return ((difference(0) & words::first_bytes(first)) |
          (difference(word_size) & words::first_bytes(a.size() - first))) == 0;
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

void LookupIndex::insert(Row& row, std::uint64_t hash, Join::Match match) {
  const std::size_t place = probe(home_of(hash), hash, row.key(columns_));
  Row* const first = row_at(place);
  if (first == nullptr || match == Join::Match::last) {
    slots_[place] = Slot{(hash & ~address_bits) | reinterpret_cast<std::uintptr_t>(&row)};
  } else if (match != Join::Match::first) {
    if (first->repeats_ == 0) {
      first->repeats_ = static_cast<std::uint32_t>(repeats_.size());
      repeats_.emplace_back();
    }
    repeats_[first->repeats_].push_back(&row);
  }
}

[[gnu::flatten]] void LookupIndex::finish(Join::Match match) {
  if (rows_ > INT32_MAX) throw Error(ErrorCode::limit, {}, "a lookup can have 2,147,483,647 rows at most");
  const std::size_t slot_count = 2 * rows_ + 1;
  slots_ = {reinterpret_cast<Slot*>(regions_.emplace_back(slot_count * sizeof(Slot)).bytes.get()), slot_count};
  std::array<Row*, probes_at_once> rows;
  std::array<std::uint64_t, probes_at_once> hashes;
  for (const Region& region : regions_) {
    for (std::size_t at = 0; at < region.used;) {
      std::size_t count = 0;
      for (; count < rows.size() && at < region.used; at += rows[count++]->size(columns_)) {
        rows[count] = reinterpret_cast<Row*>(region.bytes.get() + at);
        hashes[count] = hash_of(rows[count]->key(columns_));
        __builtin_prefetch(&slots_[home_of(hashes[count])], 1);
      }
      for (std::size_t i = 0; i < count; ++i) insert(*rows[i], hashes[i], match);
    }
  }
}

LookupIndex::Row* LookupIndex::row_at(std::size_t place) const {
  return reinterpret_cast<Row*>(static_cast<std::uint64_t>(slots_[place]) & address_bits);
}

std::size_t LookupIndex::probe(std::size_t at, std::uint64_t hash) const {
  while (slots_[at] != Slot{} && (static_cast<std::uint64_t>(slots_[at]) ^ hash) > address_bits) {
    at = at + 1 == slots_.size() ? 0 : at + 1;
  }
  return at;
}

std::size_t LookupIndex::probe(std::size_t at, std::uint64_t hash, Cell key) const {
  for (at = probe(at, hash); slots_[at] != Slot{} && !is_same_key(row_at(at)->key(columns_), key);) {
    at = probe(at + 1 == slots_.size() ? 0 : at + 1, hash);
  }
  return at;
}

[[gnu::flatten]] void LookupIndex::find(std::span<const Cell> keys, std::span<const Row*> found) const {
  std::array<std::uint64_t, probes_at_once> hashes;
  std::array<std::size_t, probes_at_once> places;
  for (std::size_t first = 0; first < keys.size(); first += probes_at_once) {
    const std::size_t count = std::min(probes_at_once, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(keys[first + i]);
      places[i] = home_of(hashes[i]);
      __builtin_prefetch(&slots_[places[i]]);
      __builtin_prefetch(&slots_[std::min(places[i] + 2, slots_.size() - 1)]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = probe(places[i], hashes[i]);
      const Row* const row = row_at(places[i]);
      if (row == nullptr) continue;
      __builtin_prefetch(row);
      __builtin_prefetch(row->bytes() + 40);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Cell key = keys[first + i];
      found[first + i] = key.is_null() ? nullptr : row_at(probe(places[i], hashes[i], key));
    }
  }
}

}  // namespace xmlmap
