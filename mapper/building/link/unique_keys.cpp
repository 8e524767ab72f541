#include "mapper/building/link/unique_keys.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace xmlmap::building {

bool UniqueKeys::add(std::string_view key) {
  const std::uint64_t hash = hash_of(key);
  ++count_;
  if (are_rising() && (count_ == 1 || key > last_)) {
    last_ = key;
    if (count_ <= most_) risen_.push_back(hash);
    return true;
  }
  if (count_ > most_) return false;
  if (3 * count_ > 2 * table_.slots()) {
    table_.resize(std::bit_ceil(3 * count_ / 2 + 8));
    if (!std::ranges::all_of(std::exchange(risen_, {}), [&](std::uint64_t risen) { return insert(risen); }))
      return false;
  }
  return insert(hash);
}

void UniqueKeys::clear() {
  count_ = 0;
  risen_.clear();
  table_.clear();
}

bool UniqueKeys::insert(std::uint64_t hash) {
  const std::uint64_t upper = hash >> 32 | 1;
  const std::size_t at = table_.find(table_.home_of(hash), hash, [&](std::uint64_t value) { return value == upper; });
  if (table_.value(at) != 0) return false;
  table_.set(at, hash, upper);
  return true;
}

}  // namespace xmlmap::building
