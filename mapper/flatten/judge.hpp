#pragma once

#include <optional>
#include <vector>

#include "mapper/flatten/block.hpp"
#include "mapper/flatten/outputs.hpp"
#include "mapper/flatten/row_limit.hpp"
#include "mapper/flatten/selection.hpp"

namespace xmlmap::flattening {

/// Completes the rows of a block, runs the tables' programs, and decides each row's fate. One thread.
class Judge {
 public:
  /// `limit` may be null.
  Judge(const Outputs& outputs, RowLimit* limit);

  /// The block's copies of open rows must be up to date.
  void judge(Block& block);
  /// For the last block judged, by `Outputs::tables`: the rows to write.
  [[nodiscard]] const std::vector<Selection>& selections() const { return selections_; }

  /// Makes a row of that block bad after all; `settle` then draws the consequences.
  void reject(Block& block, std::uint32_t row, BadRow bad);
  void settle(Block& block);

 private:
  void complete(Block& block);
  void apply_rules(Block& block, std::uint32_t index);
  void set_fate(Block& block, std::uint32_t row, Fate fate);
  void spread(Block& block);
  void spoil_wholes(Block& block);
  void select(Block& block, std::size_t table);
  void leave_to_others(const Block& block, const TablePlan& table, Selection& selection) const;
  void run_program(Block& block, const TablePlan& table, Selection& selection);
  void record_own_results(Block& block, const TablePlan& table, const Selection& kept);

  const Outputs& outputs_;
  RowLimit* limit_;
  std::optional<RowPrograms::Runner> runner_;
  RowPrograms::Result result_;
  std::vector<Cell> inputs_;
  std::vector<std::uint32_t> given_;  ///< the rows that went into the last program
  std::vector<std::vector<std::uint32_t>> rows_by_level_;
  std::vector<Selection> selections_;
  bool all_live_ = true;
  bool must_spread_ = false;
};

}  // namespace xmlmap::flattening
