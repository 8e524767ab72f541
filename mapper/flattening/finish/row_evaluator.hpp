#pragma once

#include <optional>
#include <vector>

#include "mapper/flattening/finish/outputs.hpp"
#include "mapper/flattening/finish/selection.hpp"
#include "mapper/flattening/read/row_limit.hpp"
#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {

/// Completes the rows of a block, runs the tables' programs, and decides each row's fate. One thread.
class RowEvaluator {
 public:
  /// `limit` may be null.
  RowEvaluator(const Outputs& outputs, RowLimit* limit);

  /// The block's copies of open rows must be up to date. Work that needs more than is `known` is passed over.
  void evaluate(RowBlock& block, Needs known);
  /// For the last block evaluated, by `Outputs::tables`: the rows to write.
  [[nodiscard]] const std::vector<Selection>& selections() const { return selections_; }

  /// Makes a row of that block bad after all; `settle` then draws the consequences.
  void reject(RowBlock& block, std::uint32_t row, BadRow bad);
  void settle(RowBlock& block);

 private:
  void complete(RowBlock& block);
  void apply_rules(RowBlock& block, std::uint32_t index);
  void set_fate(RowBlock& block, std::uint32_t row, Fate fate);
  void spread(RowBlock& block);
  void spoil_wholes(RowBlock& block);
  void select(RowBlock& block, std::size_t table);
  void leave_to_others(const RowBlock& block, const TablePlan& table, Selection& selection) const;
  void run_program(RowBlock& block, const TablePlan& table, Selection& selection);
  void record_own_results(RowBlock& block, const TablePlan& table, const Selection& kept);

  const Outputs& outputs_;
  RowLimit* limit_;
  std::optional<RowPrograms::Runner> runner_;
  RowPrograms::Result result_;
  std::vector<Cell> inputs_;
  std::vector<std::uint32_t> given_;  ///< the rows that went into the last program
  std::vector<std::vector<std::uint32_t>> rows_by_level_;
  std::vector<Selection> selections_;
  Needs known_ = Needs::everything;
  bool all_live_ = true;
  bool must_spread_ = false;
};

}  // namespace xmlmap::flattening
