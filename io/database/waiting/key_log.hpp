#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "io/tables/spool.hpp"

namespace xmlmap {

/// The keys that the rows of a load have in one table, or delete from it, as hashes on disk.
/// Memory: up to 1 MB, and at the end a 256th of 24 bytes for each row.
class KeyLog {
 public:
  /// A row of the table, or one that deletes from it.
  struct Use {
    std::uint64_t hash = 0;
    std::uint64_t order = 0;  ///< grows along the input
    std::uint64_t row : 44 = 0;
    std::uint64_t table : 20 = 0;  ///< that has the row
  };

  explicit KeyLog(SpillFile& file);

  /// Each call has a higher `row` than the one before.
  void add_row(std::string_view key, std::size_t table, std::uint64_t row);
  /// It stands after `rows_before` rows of the table.
  void add_deletion(std::string_view key, std::size_t table, std::uint64_t row, std::uint64_t rows_before);

  /// Calls `visit` for each hash that has several uses, with these in order. Their keys are almost surely equal.
  void for_each_repeat(const std::function<void(std::span<const Use>)>& visit) const;

 private:
  void add(const Use& use);

  std::vector<Spool> groups_;  ///< by hash, and small enough to sort
};

}  // namespace xmlmap
