#pragma once

#include <deque>
#include <memory>

#include "mapper/flattening/finish/pending_blocks.hpp"
#include "mapper/flattening/groups/group_pass.hpp"

namespace xmlmap::flattening {

/// The way of blocks from the reader to the finisher: a queue, and then another one after each `GroupPass`, where
/// they wait for the results that they need from later blocks. Most runs have no pass. One thread at a time.
class BlockQueues {
 public:
  /// `last_numbers` has, by level, the generated key to go on from.
  BlockQueues(const Outputs& outputs, const RunOptions& options, const TableSink& sink,
              const std::vector<std::uint64_t>& last_numbers);

  /// Where the reader adds blocks.
  [[nodiscard]] PendingBlocks& first() { return queues_.front(); }
  /// The next block to finish. Null if there is none, or if many have passed on and it is time for `put_away`.
  [[nodiscard]] std::unique_ptr<RowBlock> take_ready(RowBlockPool& pool);
  [[nodiscard]] bool has_ready() const;
  void put_away(RowBlockPool& pool);

 private:
  std::deque<PendingBlocks> queues_;
  std::deque<GroupPass> passes_;  ///< each between the queue with its index and the next
};

}  // namespace xmlmap::flattening
