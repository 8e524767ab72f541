#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/bytes.hpp"
#include "mapper/spill/hash_table.hpp"
#include "model/table.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// The rows of a lookup by their key, which is any bytes. Rows are added, then indexed, and then threads share it.
/// Memory: the keys and cells, and about 30 bytes for each row and 4 for each cell.
class LookupIndex {
 public:
  /// A row. The ends of its key and cells follow it in memory, and then their bytes.
  class Row {
   public:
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
    [[nodiscard]] Cell key(std::size_t columns) const {
      return Cell::padded({reinterpret_cast<const char*>(ends() + columns + 1), bytes() + ends()[0]});
    }
    [[nodiscard]] std::size_t size(std::size_t columns) const {
      const std::size_t end = ends()[columns] & ~null_mark;
      return end + -end % alignof(Row);
    }

    std::uint32_t line_;
    std::uint32_t repeats_;  ///< indexes the index's `repeats_`
  };

  /// Some neighbouring rows on their way in, which any one thread may put together.
  class Batch {
   public:
    void add(Cell key, std::span<const Cell> cells, std::uint64_t line);

   private:
    friend class LookupIndex;
    ByteBuffer bytes_;
    std::size_t rows_ = 0;
  };

  /// Each row has `columns` cells.
  explicit LookupIndex(std::size_t columns) : columns_(columns) {}

  /// Takes the next rows, and empties the block.
  void add(Batch& block);
  /// `match` says which rows with one key to keep: the first, the last, or else all.
  void finish(Join::Match match);

  /// For each key, the first row that has it, or none. Asking for many at once hides the wait for memory.
  void find(std::span<const Cell> keys, std::span<const Row*> found) const;
  /// The later rows with the key of a row that was found.
  [[nodiscard]] std::span<const Row* const> repeats_of(const Row& row) const { return repeats_[row.repeats_]; }
  /// The most rows that one key has.
  [[nodiscard]] std::size_t most_matches() const { return 1 + most_repeats_; }

 private:
  void insert(Row& row, std::uint64_t hash, Join::Match match);
  [[nodiscard]] Row* row_at(std::size_t place) const;
  /// The first slot from `at` on that is empty or has the key.
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint64_t hash, Cell key) const;

  std::size_t columns_;
  std::size_t rows_ = 0;
  std::size_t most_repeats_ = 0;
  std::vector<ByteBuffer> blocks_;
  HashTable<48> table_;                              ///< the rows' addresses, which take no more bits
  std::vector<std::vector<const Row*>> repeats_{1};  ///< the first is empty
};

}  // namespace xmlmap
