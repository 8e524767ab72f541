#include "mapper/rows/groups/key_set.hpp"

#include <algorithm>

#include "model/error.hpp"

namespace xmlmap {

std::pair<std::size_t, bool> KeySet::add(std::string_view key, std::span<const Cell> cells) {
  constexpr std::size_t fewest_slots = 16;
  if (keys_.size() == INT32_MAX / 2) throw Error(ErrorCode::limit, {}, "a total can have 2^30 distinct values at most");
  if (2 * keys_.size() >= places_.slots()) places_.resize(std::max(fewest_slots, 4 * keys_.size()));
  const std::uint64_t hash = hash_of(key);
  const std::size_t slot = slot_of(key, hash);
  if (const std::uint64_t place = places_.value(slot); place != 0) return {place - 1, false};
  keys_.push_back(arena_.copy(key));
  for (const Cell cell : cells) cells_.push_back(arena_.copy(cell));
  places_.set(slot, hash, keys_.size());
  return {keys_.size() - 1, true};
}

bool KeySet::contains(std::string_view key) const {
  return !keys_.empty() && places_.value(slot_of(key, hash_of(key))) != 0;
}

std::size_t KeySet::slot_of(std::string_view key, std::uint64_t hash) const {
  return places_.find(places_.home_of(hash), hash, [&](std::uint64_t place) { return keys_[place - 1].text() == key; });
}

void KeySet::clear() {
  if (keys_.empty()) return;
  places_.clear();
  keys_.clear();
  cells_.clear();
  arena_.clear();
}

}  // namespace xmlmap
