#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mapper/build/plan.hpp"
#include "mapper/build/record_store.hpp"

namespace xmlmap::building {

/// Some records in document order, with what a thread needs to write their share of the XML by itself: before them
/// the records that they are inside, and after them the next one, at which that share ends.
struct Chunk {
  ByteBuffer records;  ///< they end with a head whose `parent_size` is `end_mark`
  std::size_t first = 0;
  std::optional<std::size_t> next;

  static constexpr std::uint16_t end_mark = UINT16_MAX;
};

/// Cuts a store into chunks, passing over records that write nothing. One thread at a time.
class ChunkCutter {
 public:
  ChunkCutter(const Plan& plan, RecordStore& records);

  /// False at the end.
  [[nodiscard]] bool fill(Chunk& chunk);

  /// For each level, how many records were new.
  [[nodiscard]] const std::vector<std::uint64_t>& added() const { return added_; }
  /// How many rows matched an existing element.
  [[nodiscard]] std::uint64_t matched() const { return matched_; }

 private:
  [[nodiscard]] bool take(Record record, Chunk& chunk);

  const Plan& plan_;
  RecordCursor cursor_;
  std::vector<std::size_t> open_;  ///< where the last record and those around it are in the chunk
  ByteBuffer carried_;             ///< those records, for the next chunk
  std::vector<std::uint64_t> added_;
  std::uint64_t matched_ = 0;
};

}  // namespace xmlmap::building
