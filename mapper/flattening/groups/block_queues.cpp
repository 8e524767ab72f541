#include "mapper/flattening/groups/block_queues.hpp"

#include <algorithm>

namespace xmlmap::flattening {

BlockQueues::BlockQueues(const Outputs& outputs, const RunOptions& options, const TableSink& sink,
                         const std::vector<std::uint64_t>& last_numbers) {
  queues_.emplace_back(outputs, options, last_numbers);
  const auto add_pass = [&](GroupPass::Purpose purpose, std::vector<bool> waits) {
    passes_.emplace_back(outputs, purpose, sink, last_numbers);
    queues_.emplace_back(outputs, options,
                         PendingBlocks::AfterPass{.passes = passes_.size(), .waits = std::move(waits)});
  };
  if (!outputs.groups) return;
  std::vector<bool> waits(outputs.levels.size());
  if (outputs.groups->has_table_joins) {
    waits.front() = true;
    add_pass(GroupPass::Purpose::index, waits);
  }
  for (std::size_t level = 0; level < waits.size(); ++level) waits[level] = outputs.levels[level].waits_for_totals;
  add_pass(GroupPass::Purpose::total, waits);
}

std::unique_ptr<RowBlock> BlockQueues::take_ready(RowBlockPool& pool) {
  constexpr int most_steps = 16;
  for (int step = 0; step < most_steps && !queues_.back().has_ready(); ++step) {
    std::size_t pass = passes_.size();
    while (pass > 0 && !queues_[pass - 1].has_ready()) --pass;
    if (pass-- == 0) return nullptr;
    std::unique_ptr<RowBlock> block = queues_[pass].take_ready(pool);
    passes_[pass].run(*block);
    queues_[pass + 1].add(std::move(block));
  }
  return queues_.back().take_ready(pool);
}

bool BlockQueues::has_ready() const { return std::ranges::any_of(queues_, &PendingBlocks::has_ready); }

void BlockQueues::put_away(RowBlockPool& pool) {
  for (PendingBlocks& queue : queues_) queue.put_away(pool);
}

}  // namespace xmlmap::flattening
