#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "io/files/spill_file.hpp"
#include "mapper/flatten/block.hpp"
#include "mapper/flatten/outputs.hpp"

namespace xmlmap::flattening {

/// Keeps blocks in order until all that their rows carry is known, and numbers the rows as they leave.
/// Memory: an eighth of `--memory`; the rest waits on disk. One thread at a time.
class Backlog {
 public:
  /// `last_numbers` has, by level, the generated key to go on from.
  Backlog(const Outputs& outputs, const RunOptions& options, std::vector<std::uint64_t> last_numbers);

  void add(std::unique_ptr<Block> block);
  /// The first block, if it is ready to be finished.
  [[nodiscard]] std::unique_ptr<Block> take_ready(BlockPool& pool);
  [[nodiscard]] bool has_ready() const;
  /// Makes the blocks that stay independent of their input, which is about to go.
  void put_away(BlockPool& pool);

  /// Drops the blocks of the last document, whose row is `document`. What they matched counts for `instead`.
  void discard(const SharedRow* document, Block& instead);
  /// Calls `visit` with an up-to-date copy of each block that `wanted` picks.
  void rehearse(const std::function<bool(const Block&)>& wanted, const std::function<void(Block&)>& visit);

 private:
  struct Entry {
    std::unique_ptr<Block> block;
    bool is_put_away = false;
    std::size_t memory = 0;
    std::uint64_t spilled_at = 0;
    std::size_t spilled_size = 0;
  };

  [[nodiscard]] bool is_known(const SharedRow& row) const;
  [[nodiscard]] bool ends_inside_undivided(const Block& block) const;
  void load(const Entry& entry, Block& block) const;
  std::unique_ptr<Block> take_first(BlockPool& pool);
  void bring_up_to_date(Block& block, std::vector<std::uint64_t>& last_numbers) const;

  const Outputs& outputs_;
  std::size_t most_memory_;
  std::filesystem::path temp_dir_;
  bool must_number_ = false;
  std::vector<std::uint64_t> last_numbers_;

  std::deque<Entry> entries_;
  std::size_t memory_ = 0;
  std::optional<SpillFile> spill_;
  ByteBuffer packed_;
};

}  // namespace xmlmap::flattening
