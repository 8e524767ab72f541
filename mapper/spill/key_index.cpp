#include "mapper/spill/key_index.hpp"

#include <algorithm>
#include <bit>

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

std::size_t KeyIndex::slot_of(std::string_view key, std::uint32_t hash) const {
  return addresses_.find(addresses_.home_of(hash), hash,
                         [&](std::uint32_t address) { return entry_at(address)->key() == key; });
}

const KeyIndex::Entry* KeyIndex::find(std::string_view key, std::uint32_t hash) const {
  const std::uint32_t address = addresses_.value(slot_of(key, hash));
  return address == 0 ? nullptr : entry_at(address);
}

void KeyIndex::set(std::string_view key, std::uint32_t hash, std::string_view value) {
  if (4 * (count_ + 1) > 3 * addresses_.slots()) {
    account(static_cast<std::ptrdiff_t>(addresses_.memory()));
    addresses_.resize(2 * addresses_.slots());
  }
  const std::size_t slot = slot_of(key, hash);
  std::uint32_t address = addresses_.value(slot);
  if (address == 0) ++count_;
  std::size_t room = address == 0 ? 0 : entry_at(address)->room_;
  if (address == 0 || room < value.size()) {
    room = address == 0 ? value.size() : room_for(value.size());
    address = allocate(aligned(sizeof(Entry) + key.size() + room));
    addresses_.set(slot, hash, address);
  }
  Entry* const entry = new (entry_at(address)) Entry;
  entry->key_size_ = key.size();
  entry->value_size_ = value.size();
  entry->room_ = room;
  std::memcpy(std::copy(key.begin(), key.end(), reinterpret_cast<char*>(entry + 1)), value.data(), value.size());

  const bool must_grow = 4 * (count_ + 2) > 3 * addresses_.slots();
  const std::size_t needed = memory_ + (must_grow ? 2 * addresses_.memory() : 0);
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

void KeyIndex::account(std::ptrdiff_t bytes) {
  memory_ += bytes;
  workspace_.account(bytes);
}

void KeyIndex::prefetch(std::span<const std::uint32_t> hashes) const {
  for (const std::uint32_t hash : hashes) addresses_.prefetch(addresses_.home_of(hash));
  for (const std::uint32_t hash : hashes) {
    const std::uint32_t address = addresses_.value(addresses_.find(hash));
    if (address != 0) Record(reinterpret_cast<const char*>(entry_at(address))).prefetch();
  }
}

std::vector<std::pair<std::uint32_t, const KeyIndex::Entry*>> KeyIndex::entries() const {
  std::vector<std::pair<std::uint32_t, const Entry*>> all;
  addresses_.for_each([&](std::uint32_t hash, std::uint32_t address) { all.emplace_back(hash, entry_at(address)); });
  return all;
}

}  // namespace xmlmap::building
