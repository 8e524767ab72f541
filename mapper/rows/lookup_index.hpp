#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "model/table.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// The rows of a lookup by their key, which is any bytes. Rows are added, then indexed, and then threads share it.
/// Memory: the keys and cells, and about 50 bytes for each row.
class LookupIndex {
 public:
  /// A row. The ends of its key and cells follow it in memory, and then their bytes.
  class Row {
   public:
    /// The next row of the lookup that has the same key.
    [[nodiscard]] const Row* next() const { return next_; }
    [[nodiscard]] std::uint32_t line() const { return line_; }
    [[nodiscard]] Cell cell(std::size_t column) const {
      const std::uint32_t start = ends()[column] & ~null_mark;
      const std::uint32_t end = ends()[column + 1];
      return (end & null_mark) != 0 ? Cell() : Cell::padded({bytes() + start, end - start});
    }

   private:
    friend class LookupIndex;
    static constexpr std::uint32_t null_mark = 1U << 31;

    [[nodiscard]] const std::uint32_t* ends() const { return reinterpret_cast<const std::uint32_t*>(this + 1); }
    [[nodiscard]] const char* bytes() const { return reinterpret_cast<const char*>(this); }
    [[nodiscard]] std::string_view key(std::size_t columns) const {
      return {reinterpret_cast<const char*>(ends() + columns + 1), bytes() + ends()[0]};
    }

    const Row* next_;
    std::uint32_t hash_;
    std::uint32_t line_;
  };

  /// Some neighbouring rows, which one thread fills.
  class Block {
   public:
    void add(std::string_view key, std::span<const Cell> cells, std::uint64_t line);

   private:
    friend class LookupIndex;
    Arena arena_;
    std::vector<Row*> rows_;
  };

  /// `blocks` are in the lookup's order, and each row has `columns` cells. `match` says which rows with one key
  /// to keep: the first, the last, or else all.
  LookupIndex(std::vector<Block> blocks, std::size_t columns, Join::Match match);

  /// For each key, the first row that has it, or none. Asking for many at once hides the wait for memory.
  void find(std::span<const Cell> keys, std::span<const Row*> found) const;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    const Row* row = nullptr;
  };

  [[nodiscard]] std::size_t home_of(std::uint32_t hash) const { return std::uint64_t{hash} * slots_.size() >> 32; }
  /// The first slot from `at` that is empty or has the hash, and then also the key.
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint32_t hash) const;
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint32_t hash, std::string_view key) const;

  std::vector<Arena> memory_;
  std::size_t columns_;
  std::vector<Slot> slots_;
};

}  // namespace xmlmap
