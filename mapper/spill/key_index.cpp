#include "mapper/spill/key_index.hpp"

#include <algorithm>

namespace xmlmap::building {
namespace {

constexpr std::size_t index_block_bytes = 16 << 10;
constexpr std::size_t entry_alignment = alignof(KeyIndex::Entry);
constexpr std::size_t addresses_per_block = index_block_bytes / entry_alignment;
/// Well within what 32-bit addresses reach.
constexpr std::size_t largest_index = std::size_t{8} << 30;

std::size_t aligned(std::size_t size) { return (size + entry_alignment - 1) & ~(entry_alignment - 1); }

/// A value that outgrew its entry gets more room than it needs, so that one that keeps changing cannot fill the index.
std::size_t room_for(std::size_t value_size) { return std::bit_ceil(std::max<std::size_t>(value_size, 16)); }

}  // namespace

KeyIndex::Entry* KeyIndex::entry_at(std::uint32_t address) const {
  const std::size_t place = address - 1;
  return reinterpret_cast<Entry*>(blocks_[place / addresses_per_block].get() +
                                  place % addresses_per_block * entry_alignment);
}

std::size_t KeyIndex::bucket_of(std::string_view key, std::uint32_t hash) const {
  const std::size_t mask = buckets_.size() - 1;
  for (std::size_t at = hash & mask;; at = (at + 1) & mask) {
    const Bucket bucket = buckets_[at];
    if (bucket.address == 0 || (bucket.hash == hash && entry_at(bucket.address)->key() == key)) return at;
  }
}

const KeyIndex::Entry* KeyIndex::find(std::string_view key, std::uint32_t hash) const {
  const Bucket bucket = buckets_[bucket_of(key, hash)];
  return bucket.address == 0 ? nullptr : entry_at(bucket.address);
}

void KeyIndex::set(std::string_view key, std::uint32_t hash, std::string_view value) {
  if (4 * (count_ + 1) > 3 * buckets_.size()) grow();
  Bucket& bucket = buckets_[bucket_of(key, hash)];
  if (bucket.address == 0) ++count_;
  std::size_t room = bucket.address == 0 ? 0 : entry_at(bucket.address)->room_;
  if (bucket.address == 0 || room < value.size()) {
    room = bucket.address == 0 ? value.size() : room_for(value.size());
    bucket = {hash, allocate(aligned(sizeof(Entry) + key.size() + room))};
  }
  Entry* const entry = new (entry_at(bucket.address)) Entry;
  entry->key_size_ = key.size();
  entry->value_size_ = value.size();
  entry->room_ = room;
  std::memcpy(std::copy(key.begin(), key.end(), reinterpret_cast<char*>(entry + 1)), value.data(), value.size());

  const bool must_grow = 4 * (count_ + 2) > 3 * buckets_.size();
  const std::size_t needed = memory_ + (must_grow ? 2 * buckets_.size() * sizeof(Bucket) : 0);
  full_ |= needed > std::min(workspace_.limit() / 4 * 3, largest_index);
}

std::uint32_t KeyIndex::allocate(std::size_t size) {
  if (blocks_.empty() || block_used_ + size > index_block_bytes) {
    const std::size_t capacity = std::max(size, index_block_bytes) + padding;
    account(capacity);
    blocks_.push_back(std::make_unique_for_overwrite<char[]>(capacity));
    block_used_ = 0;
  }
  const std::size_t place = (blocks_.size() - 1) * addresses_per_block + block_used_ / entry_alignment;
  block_used_ += size;
  return place + 1;
}

void KeyIndex::grow() {
  const std::size_t old_bytes = buckets_.size() * sizeof(Bucket);
  account(2 * old_bytes);
  std::vector<Bucket> larger(2 * buckets_.size());
  const std::size_t mask = larger.size() - 1;
  for (const Bucket bucket : buckets_) {
    if (bucket.address == 0) continue;
    std::size_t at = bucket.hash & mask;
    while (larger[at].address != 0) at = (at + 1) & mask;
    larger[at] = bucket;
  }
  buckets_ = std::move(larger);
  account(-static_cast<std::ptrdiff_t>(old_bytes));
}

void KeyIndex::account(std::ptrdiff_t bytes) {
  memory_ += bytes;
  workspace_.account(bytes);
}

void KeyIndex::prefetch(std::span<const std::uint32_t> hashes) const {
  const std::size_t mask = buckets_.size() - 1;
  for (const std::uint32_t hash : hashes) __builtin_prefetch(&buckets_[hash & mask]);
  for (const std::uint32_t hash : hashes) {
    std::size_t at = hash & mask;
    while (buckets_[at].address != 0 && buckets_[at].hash != hash) at = (at + 1) & mask;
    if (buckets_[at].address != 0) Record(reinterpret_cast<const char*>(entry_at(buckets_[at].address))).prefetch();
  }
}

std::vector<std::pair<std::uint32_t, const KeyIndex::Entry*>> KeyIndex::entries() const {
  std::vector<std::pair<std::uint32_t, const Entry*>> all;
  for (const Bucket bucket : buckets_) {
    if (bucket.address != 0) all.emplace_back(bucket.hash, entry_at(bucket.address));
  }
  return all;
}

}  // namespace xmlmap::building
