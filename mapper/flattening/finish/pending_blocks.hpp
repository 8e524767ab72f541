#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "io/files/spill_file.hpp"
#include "mapper/flattening/finish/outputs.hpp"
#include "mapper/matching/block.hpp"

namespace xmlmap::flattening {

/// Keeps blocks in order until all that their rows carry is known, and numbers the rows as they leave.
/// Memory: an eighth of `--memory`; the rest waits on disk. One thread at a time.
class PendingBlocks {
 public:
  /// `last_numbers` has, by level, the generated key to go on from.
  PendingBlocks(const Outputs& outputs, const RunOptions& options, std::vector<std::uint64_t> last_numbers);
  /// For blocks that have been through some `GroupPass`es, and so are numbered. They wait until the last of those
  /// has seen the end of their open rows, at the levels that `waits` picks.
  struct AfterPass {
    std::size_t passes = 0;
    std::vector<bool> waits;
  };
  PendingBlocks(const Outputs& outputs, const RunOptions& options, AfterPass after);

  void add(std::unique_ptr<RowBlock> block);
  /// The first block, if it is ready to be finished.
  [[nodiscard]] std::unique_ptr<RowBlock> take_ready(RowBlockPool& pool);
  [[nodiscard]] bool has_ready() const;
  /// Makes the blocks that stay independent of their input, which is about to go.
  void put_away(RowBlockPool& pool);

  /// Drops the blocks of the last document, whose row is `document`. What they matched counts for `instead`.
  void discard(const SharedRow* document, RowBlock& instead);
  /// Calls `visit` with an up-to-date copy of each block that `wanted` picks, until it returns false.
  void rehearse(const std::function<bool(const RowBlock&)>& wanted, const std::function<bool(RowBlock&)>& visit);
  /// True once no later match can change what the rows inside this one carry from it.
  [[nodiscard]] bool has_carried_values(const SharedRow& row) const;

 private:
  struct Entry {
    std::unique_ptr<RowBlock> block;
    bool is_put_away = false;
    std::size_t memory = 0;
    std::optional<SpillFile::Extent> spilled;
  };

  [[nodiscard]] bool is_known(const SharedRow& row) const;
  [[nodiscard]] bool ends_inside_undivided(const RowBlock& block) const;
  void load(const Entry& entry, RowBlock& block) const;
  std::unique_ptr<RowBlock> take_first(RowBlockPool& pool);
  void bring_up_to_date(RowBlock& block, std::vector<std::uint64_t>& last_numbers) const;

  const Outputs& outputs_;
  std::size_t most_memory_;
  SpillFile spill_;
  std::optional<AfterPass> after_;
  bool must_number_ = false;
  std::vector<std::uint64_t> last_numbers_;

  std::deque<Entry> entries_;
  std::size_t memory_ = 0;
  ByteBuffer packed_;
};

}  // namespace xmlmap::flattening
