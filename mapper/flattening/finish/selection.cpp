#include "mapper/flattening/finish/selection.hpp"

#include <map>

namespace xmlmap::flattening {
namespace {

void add_combinations(std::span<const std::vector<std::uint32_t>> loops, std::vector<std::uint32_t>& chosen,
                      std::vector<std::uint32_t>& all) {
  if (loops.empty()) return static_cast<void>(all.insert(all.end(), chosen.begin(), chosen.end()));
  for (const std::uint32_t row : loops.front()) {
    chosen.push_back(row);
    add_combinations(loops.subspan(1), chosen, all);
    chosen.pop_back();
  }
}

}  // namespace

void Selection::gather(const RowBlock& block, const Columns& columns, std::vector<Cell>& cells) const {
  const std::size_t count = size();
  cells.resize(count * columns.sources.size());
  std::size_t widest = 1;
  for (const RowLevel* owner : columns.owners)
    widest = std::max<std::size_t>(widest, owner != nullptr ? owner->width : 0);
  const std::vector<Cell> nulls(widest);
  std::vector<const Cell*> owners(columns.owners.size() + 1);

  Cell* out = cells.data();
  for (std::size_t index = 0; index < count; ++index) {
    for (std::size_t owner = 0; owner < columns.owners.size(); ++owner) {
      std::uint32_t row = block.row_around(rows[index * arity], columns.owners[owner]);
      for (std::size_t i = 1; i < arity && row == Row::none; ++i) {
        row = block.row_around(rows[index * arity + i], columns.owners[owner]);
      }
      owners[owner] = row == Row::none ? nulls.data() : block.cells.begin() + block.rows[row].first_cell;
    }
    owners.back() = computed.data() + index * computed_width;
    for (const auto [owner, slot] : columns.sources) *out++ = owners[owner][slot];
  }
}

std::vector<std::uint32_t> combinations(const RowBlock& block, const TablePlan& table,
                                        const std::vector<std::vector<std::uint32_t>>& rows) {
  std::map<std::uint32_t, std::vector<std::vector<std::uint32_t>>> by_parent;
  for (std::size_t loop = 0; loop < rows.size(); ++loop) {
    for (const std::uint32_t row : rows[loop]) {
      by_parent.try_emplace(block.row_around(row, table.common_parent), rows.size()).first->second[loop].push_back(row);
    }
  }
  std::vector<std::uint32_t> all;
  std::vector<std::uint32_t> chosen;
  for (const auto& [parent, loops] : by_parent) add_combinations(loops, chosen, all);
  return all;
}

}  // namespace xmlmap::flattening
