#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mapper/flattening/finish/outputs.hpp"
#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {

/// Counts the rows of the outermost loops, for `--limit`. Blocks must come in order, on one thread.
class RowLimit {
 public:
  RowLimit(const Outputs& outputs, std::uint64_t limit) : outputs_(outputs), left_(outputs.levels.size(), limit) {}

  /// Leaves out those of the loop's `rows` that start in this block when there are enough.
  void apply(RowBlock& block, const RowLevel& loop, std::span<const std::uint32_t> rows);
  /// True if nothing after this block can be wanted.
  [[nodiscard]] bool is_reached_after(const RowBlock& block) const;

 private:
  const Outputs& outputs_;
  std::vector<std::uint64_t> left_;  ///< by level
};

}  // namespace xmlmap::flattening
