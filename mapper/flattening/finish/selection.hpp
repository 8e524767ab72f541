#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "mapper/flattening/finish/outputs.hpp"
#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {

/// The rows of a block that one table has.
struct Selection {
  std::size_t arity = 1;            ///< rows in each entry; more than one for a combination
  std::vector<std::uint32_t> rows;  ///< entry after entry
  std::size_t computed_width = 0;
  std::vector<Cell> computed;  ///< likewise

  [[nodiscard]] std::size_t size() const { return rows.size() / arity; }
  [[nodiscard]] std::span<const std::uint32_t> entry(std::size_t index) const {
    return {rows.data() + index * arity, arity};
  }

  /// Replaces `cells` with the columns of every entry.
  void gather(const RowBlock& block, const Columns& columns, std::vector<Cell>& cells) const;

  /// Keeps the entries all of whose rows pass.
  template <class Test>
  void keep_if(Test passes) {
    std::size_t kept = 0;
    for (std::size_t index = 0, count = size(); index < count; ++index) {
      if (!std::ranges::all_of(entry(index), passes)) continue;
      for (std::size_t i = 0; i < arity; ++i) rows[kept * arity + i] = rows[index * arity + i];
      for (std::size_t i = 0; i < computed_width; ++i)
        computed[kept * computed_width + i] = computed[index * computed_width + i];
      ++kept;
    }
    rows.resize(kept * arity);
    computed.resize(kept * computed_width);
  }
};

/// Every combination of the rows of the table's loops within each common parent, the first loop's slowest.
/// `rows` has those of each loop, in order.
[[nodiscard]] std::vector<std::uint32_t> combinations(const RowBlock& block, const TablePlan& table,
                                                      const std::vector<std::vector<std::uint32_t>>& rows);

}  // namespace xmlmap::flattening
