#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/spill/hash_table.hpp"

namespace xmlmap::building {

/// Proves that keys do not repeat, as cheaply as it can: rising keys need no memory, and others eight bytes or so each.
class UniqueKeys {
 public:
  explicit UniqueKeys(std::size_t memory) : most_(memory / (4 * sizeof(std::uint64_t))) {}

  /// False if the key may have come before.
  [[nodiscard]] bool add(std::string_view key);
  void clear();

  [[nodiscard]] bool are_rising() const { return table_.slots() == 0; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  [[nodiscard]] bool insert(std::uint64_t hash);

  std::size_t most_;
  std::size_t count_ = 0;
  std::string last_;
  std::vector<std::uint64_t> risen_;  ///< the hashes so far, for when the keys stop rising
  HashTable<32> table_;               ///< each value is the upper half of its hash
};

}  // namespace xmlmap::building
