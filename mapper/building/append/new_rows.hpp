#pragma once

#include <string_view>
#include <vector>

#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// The rows to append. They are read before the document is, so that a slow input keeps no other appender waiting,
/// and so that only the elements that they may match need to be noted.
class NewRows {
 public:
  /// Reads all inputs.
  explicit NewRows(Job& job);

  /// False if no row has or lies in an occurrence of `level` with these bytes for its `identity_of`.
  [[nodiscard]] bool may_match(const Level& level, std::string_view identity) const {
    const std::size_t bit = bit_of(level, identity);
    return (mentioned_[bit / 64] >> bit % 64 & 1) != 0;
  }
  void link(Linker& linker);

 private:
  [[nodiscard]] std::size_t bit_of(const Level& level, std::string_view identity) const;
  void note_keys(std::string_view packed_rows);

  Job& job_;
  RecordStore batches_;
  std::vector<std::uint64_t> mentioned_;  ///< a bit for each hash
  std::size_t keys_ = 0;
};

}  // namespace xmlmap::building
