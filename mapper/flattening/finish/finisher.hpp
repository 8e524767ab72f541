#pragma once

#include "io/rows.hpp"
#include "mapper/flattening/finish/row_evaluator.hpp"

namespace xmlmap::flattening {

/// Turns a block into an encoded batch and a list of bad rows. One thread.
class Finisher {
 public:
  /// `limit` may be null.
  Finisher(const Outputs& outputs, const TableSink& sink, RowLimit* limit)
      : outputs_(outputs), sink_(sink), evaluator_(outputs, limit) {}

  /// Fills the block's results. Its copies of open rows must be up to date.
  void finish(RowBlock& block);
  /// Only decides the fates of the rows and computes their cells, as far as `known` allows.
  void rehearse(RowBlock& block, Needs known);

  /// Tells the other copies of the block's open rows what became of them. No other thread may be finishing one.
  static void share_fates(const RowBlock& block);

 private:
  void encode(RowBlock& block);
  void fill_batch(RowBlock& block) const;
  void fill_order(RowBlock& block) const;
  void list_rejects(RowBlock& block) const;

  const Outputs& outputs_;
  const TableSink& sink_;
  RowEvaluator evaluator_;
};

}  // namespace xmlmap::flattening
