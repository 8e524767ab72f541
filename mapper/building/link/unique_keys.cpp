#include "mapper/building/link/unique_keys.hpp"

#include <bit>
#include <functional>
#include <utility>

namespace xmlmap::building {

bool UniqueKeys::add(std::string_view key) {
  const std::uint64_t hash = std::hash<std::string_view>()(key) | 1;
  ++count_;
  if (are_rising() && (count_ == 1 || key > last_)) {
    last_ = key;
    if (count_ <= most_) risen_.push_back(hash);
    return true;
  }
  if (count_ > most_) return false;
  if (3 * count_ > 2 * table_.size() && !rebuild(std::exchange(are_rising() ? risen_ : table_, {}))) return false;
  return insert(hash);
}

void UniqueKeys::clear() {
  count_ = 0;
  risen_.clear();
  table_.clear();
}

bool UniqueKeys::rebuild(const std::vector<std::uint64_t>& hashes) {
  table_.assign(std::bit_ceil(3 * count_ / 2 + 8), 0);
  bool are_distinct = true;
  for (const std::uint64_t hash : hashes) are_distinct &= hash == 0 || insert(hash);
  return are_distinct;
}

bool UniqueKeys::insert(std::uint64_t hash) {
  const std::size_t mask = table_.size() - 1;
  std::size_t at = (hash >> 1) & mask;
  while (table_[at] != 0 && table_[at] != hash) at = (at + 1) & mask;
  return std::exchange(table_[at], hash) == 0;
}

}  // namespace xmlmap::building
