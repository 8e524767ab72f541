#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "mapper/spill/hash_table.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// Distinct keys in the order in which they first came, each with the cells that it first came with.
/// Memory: their bytes, and about 40 more for each key and 16 for each cell.
class KeySet {
 public:
  /// The place of the key in that order, and whether it is new. All keys have the same number of cells.
  std::pair<std::size_t, bool> add(std::string_view key, std::span<const Cell> cells);
  [[nodiscard]] bool contains(std::string_view key) const;
  void clear();

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::string_view key(std::size_t index) const { return keys_[index].text(); }
  [[nodiscard]] std::span<const Cell> cells(std::size_t index) const {
    const std::size_t width = cells_.size() / keys_.size();
    return std::span(cells_).subspan(index * width, width);
  }

 private:
  [[nodiscard]] std::size_t slot_of(std::string_view key, std::uint64_t hash) const;

  HashTable<32> places_;  ///< each plus one
  std::vector<Cell> keys_;
  std::vector<Cell> cells_;
  Arena arena_;
};

}  // namespace xmlmap
