#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "mapper/building/plan/plan.hpp"
#include "mapper/building/store/record_store.hpp"

namespace xmlmap::building {

/// Some records in document order, with what a thread needs to write their share of the XML by itself: before them
/// the records that they are inside, and after them the next one, at which that share ends.
struct Chunk {
  ByteBuffer records;  ///< they end with a head whose `parent_size` is `end_mark`
  std::size_t first = 0;
  std::optional<std::size_t> next;

  static constexpr std::uint16_t end_mark = UINT16_MAX;
};

/// Gathers records, in document order, into one chunk after another.
class ChunkChain {
 public:
  /// `add_at_depth` takes a depth of twice the number of levels, and this many more.
  static constexpr std::size_t most_recursions = 32;

  explicit ChunkChain(const Plan& plan) : added_(plan.levels.size()) {
    path_.append(std::string(2 * plan.levels.size() + most_recursions, '.'));
    for (const Level& level : plan.levels) {
      // A row is implied where `--split` continues it.
      const bool is_row = level.kind == Level::Kind::loop && !level.rooted;
      uncounted_.push_back(Record::existing | (is_row ? Record::implied : 0));
    }
  }

  /// Ends the open records but for the outer `count`.
  void close_all_but(std::size_t count) { open_.erase(open_.begin() + count, open_.end()); }
  [[nodiscard]] std::size_t open_count() const { return open_.size(); }
  [[nodiscard]] std::string_view open_path() const {
    return open_.empty() ? std::string_view() : Record(filling_.records.view().data() + open_.back()).key();
  }
  /// Opens a record inside the open ones.
  [[gnu::always_inline]] void add(Record::Head head, std::string_view key, std::string_view payload) {
    added_[head.level] += (head.flags & uncounted_[head.level]) == 0 ? 1 : 0;
    open_.push_back(filling_.records.size());
    const std::size_t size = sizeof head + key.size() + payload.size();
    write_record(filling_.records.reserve(size), head, key, payload);
    filling_.records.extend(size);
  }

  /// The same for a record with no key, whose `parent_size` is the number of records around it.
  [[gnu::always_inline]] void add_at_depth(Record::Head head, std::string_view payload) {
    close_all_but(head.parent_size);
    add(head, {path_.data(), head.parent_size + std::size_t{1}}, payload);
  }

  /// The bytes of the records that a cut would give, if they are more than those that it would repeat; else 0.
  [[nodiscard]] std::size_t ready() const {
    const std::size_t own = open_.empty() ? 0 : open_.back() - filling_.first;
    return own > filling_.first ? own : 0;
  }
  /// Hands over the records before the latest, or all if it `is_last`. False if that is not worth a chunk.
  [[nodiscard]] bool cut(Chunk& chunk, bool is_last);

  /// For each level, how many records were new.
  [[nodiscard]] const std::vector<std::uint64_t>& added() const { return added_; }

 private:
  Chunk filling_;
  std::vector<std::size_t> open_;  ///< where the latest record and those around it are
  std::vector<std::uint64_t> added_;
  std::vector<unsigned> uncounted_;  ///< by level: the flags of records that are not new
  ByteBuffer path_;                  ///< the writer asks only how long a path is
};

/// The rows of an append that matched an element of the document.
struct MatchedRows {
  std::uint64_t all = 0;
  std::uint64_t different = 0;
};

/// Cuts a store into chunks, passing over records that write nothing. One thread at a time.
class ChunkCutter {
 public:
  ChunkCutter(const Plan& plan, RecordStore& records) : plan_(plan), cursor_(records), chain_(plan) {}

  /// False at the end.
  [[nodiscard]] bool fill(Chunk& chunk);

  [[nodiscard]] const std::vector<std::uint64_t>& added() const { return chain_.added(); }
  [[nodiscard]] const MatchedRows& matched() const { return matched_; }

 private:
  [[nodiscard]] bool take(Record record);

  const Plan& plan_;
  RecordCursor cursor_;
  ChunkChain chain_;
  MatchedRows matched_;
};

}  // namespace xmlmap::building
