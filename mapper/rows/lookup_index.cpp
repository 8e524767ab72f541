#include "mapper/rows/lookup_index.hpp"

#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include "model/error.hpp"
#include "model/value/words.hpp"

namespace xmlmap {
namespace {

/// How many waits for memory overlap.
constexpr std::size_t probes_at_once = 64;

bool is_same_key(Cell a, Cell b) {
  constexpr std::size_t word_size = sizeof(words::Word);
  if (a.size() != b.size() || a.size() > 2 * word_size) return a.text() == b.text();
  const std::size_t first = std::min(a.size(), word_size);
  const auto difference = [&](std::size_t at) { return words::load(a.data() + at) ^ words::load(b.data() + at); };
  return ((difference(0) & words::first_bytes(first)) |
          (difference(word_size) & words::first_bytes(a.size() - first))) == 0;
}

}  // namespace

void LookupIndex::Batch::add(Cell key, std::span<const Cell> cells, std::uint64_t line) {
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

void LookupIndex::add(Batch& block) {
  const std::size_t size = block.bytes_.size();
  if (size == 0) return;
  rows_ += std::exchange(block.rows_, 0);
  std::swap(blocks_.emplace_back(), block.bytes_);
  // The next rows will take about as much, and so need not be moved as they come.
  static_cast<void>(block.bytes_.reserve(size + size / 8));
}

void LookupIndex::insert(Row& row, std::uint64_t hash, Join::Match match) {
  const std::size_t place = probe(table_.home_of(hash), hash, row.key(columns_));
  Row* const first = row_at(place);
  if (first == nullptr || match == Join::Match::last) {
    table_.set(place, hash, reinterpret_cast<std::uintptr_t>(&row));
  } else if (match != Join::Match::first) {
    if (first->repeats_ == 0) {
      first->repeats_ = static_cast<std::uint32_t>(repeats_.size());
      repeats_.emplace_back();
    }
    repeats_[first->repeats_].push_back(&row);
    most_repeats_ = std::max(most_repeats_, repeats_[first->repeats_].size());
  }
}

[[gnu::flatten]] void LookupIndex::finish(Join::Match match) {
  if (rows_ > INT32_MAX) throw Error(ErrorCode::limit, {}, "a lookup can have 2,147,483,647 rows at most");
  table_ = HashTable<48>(2 * rows_ + 1);
  std::array<Row*, probes_at_once> rows;
  std::array<std::uint64_t, probes_at_once> hashes;
  for (ByteBuffer& block : blocks_) {
    for (std::size_t at = 0; at < block.size();) {
      std::size_t count = 0;
      for (; count < rows.size() && at < block.size(); at += rows[count++]->size(columns_)) {
        rows[count] = reinterpret_cast<Row*>(block.data() + at);
        hashes[count] = hash_of(rows[count]->key(columns_).text());
        table_.prefetch(table_.home_of(hashes[count]));
      }
      for (std::size_t i = 0; i < count; ++i) insert(*rows[i], hashes[i], match);
    }
  }
}

LookupIndex::Row* LookupIndex::row_at(std::size_t place) const { return reinterpret_cast<Row*>(table_.value(place)); }

std::size_t LookupIndex::probe(std::size_t at, std::uint64_t hash, Cell key) const {
  return table_.find(at, hash,
                     [&](std::uint64_t row) { return is_same_key(reinterpret_cast<Row*>(row)->key(columns_), key); });
}

[[gnu::flatten]] void LookupIndex::find(std::span<const Cell> keys, std::span<const Row*> found) const {
  std::array<std::uint64_t, probes_at_once> hashes;
  std::array<std::size_t, probes_at_once> places;
  for (std::size_t first = 0; first < keys.size(); first += probes_at_once) {
    const std::size_t count = std::min(probes_at_once, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(keys[first + i].text());
      const std::size_t home = table_.home_of(hashes[i]);
      table_.prefetch(home);
      table_.prefetch(std::min(home + 2, table_.slots() - 1));
    }
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = table_.find(hashes[i]);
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
