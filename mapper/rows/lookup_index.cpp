#include "mapper/rows/lookup_index.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <new>

#include "model/error.hpp"

namespace xmlmap {
namespace {

/// How many waits for memory overlap.
constexpr std::size_t probes_at_once = 64;

std::uint32_t hash_of(std::string_view key) { return static_cast<std::uint32_t>(std::hash<std::string_view>()(key)); }

}  // namespace

void LookupIndex::Block::add(std::string_view key, std::span<const Cell> cells, std::uint64_t line) {
  const std::size_t key_at = sizeof(Row) + (cells.size() + 1) * sizeof(std::uint32_t);
  std::size_t size = key_at + key.size();
  for (const Cell cell : cells) size += cell.size();
  if (size >= Row::null_mark) throw Error(ErrorCode::limit, {}, "a row of a lookup can have 2 GB at most");
  size += -size % alignof(Row);

  char* const start = arena_.reserve(size);
  Row* const row = rows_.emplace_back(new (start) Row());
  row->hash_ = hash_of(key);
  row->line_ = static_cast<std::uint32_t>(line);
  auto* ends = reinterpret_cast<std::uint32_t*>(row + 1);
  char* out = std::ranges::copy(key, start + key_at).out;
  *ends++ = out - start;
  for (const Cell cell : cells) {
    out = std::ranges::copy(cell.text(), out).out;
    *ends++ = (out - start) | (cell.is_null() ? Row::null_mark : 0);
  }
  arena_.keep(size);
}

LookupIndex::LookupIndex(std::vector<Block> blocks, std::size_t columns, Join::Match match) : columns_(columns) {
  std::size_t count = 0;
  for (const Block& block : blocks) count += block.rows_.size();
  slots_.resize(count + count / 2 + 1);
  // From the last row back, each goes to the front of its key's chain.
  std::ranges::reverse(blocks);
  for (Block& block : blocks) {
    std::vector<Row*>& rows = block.rows_;
    std::ranges::reverse(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (const std::size_t ahead = i + probes_at_once / 4; ahead < rows.size())
        __builtin_prefetch(&slots_[home_of(rows[ahead]->hash_)]);
      Row& row = *rows[i];
      Slot& slot = slots_[probe(home_of(row.hash_), row.hash_, row.key(columns_))];
      if (slot.row != nullptr && match == Join::Match::last) continue;
      if (match != Join::Match::first) row.next_ = slot.row;
      slot = {row.hash_, &row};
    }
    memory_.push_back(std::move(block.arena_));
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

void LookupIndex::find(std::span<const Cell> keys, std::span<const Row*> found) const {
  std::array<std::uint32_t, probes_at_once> hashes;
  std::array<std::size_t, probes_at_once> places;
  for (std::size_t first = 0; first < keys.size(); first += probes_at_once) {
    const std::size_t count = std::min(probes_at_once, keys.size() - first);
    for (std::size_t i = 0; i < count; ++i) {
      hashes[i] = hash_of(keys[first + i].text());
      __builtin_prefetch(&slots_[home_of(hashes[i])]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      places[i] = probe(home_of(hashes[i]), hashes[i]);
      const Row* const row = slots_[places[i]].row;
      if (row == nullptr) continue;
      __builtin_prefetch(row);
      __builtin_prefetch(row->bytes() + 63);
    }
    for (std::size_t i = 0; i < count; ++i) {
      const Cell key = keys[first + i];
      found[first + i] = key.is_null() ? nullptr : slots_[probe(places[i], hashes[i], key.text())].row;
    }
  }
}

}  // namespace xmlmap
