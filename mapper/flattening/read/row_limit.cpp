#include "mapper/flattening/read/row_limit.hpp"

#include <algorithm>

namespace xmlmap::flattening {

void RowLimit::apply(RowBlock& block, const RowLevel& loop, std::span<const std::uint32_t> rows) {
  const auto is_other_output = [&](const TablePlan& table) {
    return table.loops[0] == &loop && !table.is_own && table.output;
  };
  const bool filtered_rows_count = std::ranges::any_of(outputs_.tables, is_other_output);
  std::uint64_t& left = left_[loop.index];
  for (const std::uint32_t index : rows) {
    Row& row = block.rows[index];
    if (index < block.inherited || row.fate == Fate::absent || block.row_around(row.parent, &loop) != Row::none)
      continue;
    if (left == 0) {
      row.fate = Fate::left_out;
    } else if (row.fate == Fate::live || (row.fate == Fate::filtered && filtered_rows_count)) {
      --left;
    }
  }
}

bool RowLimit::is_reached_after(const RowBlock& block) const {
  for (std::size_t level = 0; level < left_.size(); ++level) {
    if (outputs_.levels[level].counts_toward_limit && left_[level] > 0) return false;
  }
  return std::ranges::none_of(block.links, [&](const RowBlock::Link& link) {
    const Row& row = block.rows[link.row];
    return link.goes_on && row.level->is_loop() && is_available(row.fate) && outputs_.levels[row.level->index].matters;
  });
}

}  // namespace xmlmap::flattening
