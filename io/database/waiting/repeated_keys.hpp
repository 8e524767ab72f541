#pragma once

#include <map>
#include <span>
#include <vector>

#include "io/database/waiting/incoming.hpp"
#include "io/database/waiting/key_log.hpp"

namespace xmlmap {

/// Settles what it means that a key stands several times in one load. The database could not tell where the rows stand,
/// and some take two nulls, or 1.5 and 1.50, for different keys.
///
/// Within an input, the second row is bad, unless a deletion between them takes the first. An append then goes in
/// steps, each with as many inputs as have no key in common, which gives what one load for each input would give.
/// Any other load counts as one input.
class RepeatedKeys {
 public:
  RepeatedKeys(Incoming& incoming, SpillFile& file, bool appends);

  /// Before the batch is added to `incoming`.
  void add(const RowBatch& batch);
  /// After the last batch: rejects and leaves out rows.
  void settle();
  /// `is_loaded` has an entry for each input.
  [[nodiscard]] std::vector<Stretch> steps(const std::vector<bool>& is_loaded) const;

 private:
  using Use = KeyLog::Use;

  void key_of(std::size_t table, std::span<const Cell> row, std::string& key) const;
  void add_deletions(const RowBatch& batch);
  [[nodiscard]] std::uint64_t input_of(const Use& use) const;
  void settle_table(std::size_t table);
  void compare_keys(std::size_t table, std::vector<Use>& uses);

  Incoming& incoming_;
  bool appends_;
  std::map<std::size_t, KeyLog> logs_;  ///< by table
  /// By input: how many inputs must be loaded before it, since the last of these has a key that it uses.
  std::vector<std::uint64_t> waits_for_;
  std::string key_;
};

}  // namespace xmlmap
