#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mapper/building/append/survey/outline.hpp"
#include "mapper/building/settle/frame.hpp"

namespace xmlmap::building {

/// Finds the rows of a `$sequence` that would read back as part of the row before them. One thread.
class SequenceRows {
 public:
  SequenceRows(const Plan& plan, const Routes& routes);

  /// For the last of the open `frames`, a new row of a `$sequence` that is otherwise ready to be written.
  [[nodiscard]] std::optional<BadRow> check(std::span<Frame> frames);

 private:
  [[nodiscard]] bool is_written(const Item& child, const Frame& row) const;
  /// The order of the last element that the sequence has so far in the row's parent.
  [[nodiscard]] std::optional<std::size_t> order_before(std::span<const Frame> frames) const;

  const Plan& plan_;
  std::optional<OutlinePlan> outline_;  ///< for an append
  std::vector<Cell> values_;            ///< by slot
};

}  // namespace xmlmap::building
