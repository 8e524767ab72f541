#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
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

    [[nodiscard]] std::size_t size(std::size_t columns) const {
      const std::size_t end = ends()[columns] & ~null_mark;
      return end + -end % alignof(Row);
    }

    Row* next_;
    std::uint32_t hash_;
    std::uint32_t line_;
  };

  /// Some neighbouring rows on their way in, which any one thread may put together.
  class Block {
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
  void add(Block& block);
  /// `match` says which rows with one key to keep: the first, the last, or else all.
  void finish(Join::Match match);

  /// For each key, the first row that has it, or none. Asking for many at once hides the wait for memory.
  void find(std::span<const Cell> keys, std::span<const Row*> found) const;

 private:
  struct Slot {
    std::uint32_t hash;
    Row* row;
  };
  /// Zeroed memory, in huge pages if it is large: the index is read at random.
  struct Region {
    explicit Region(std::size_t size);
    struct Unmap {
      std::size_t size;
      void operator()(char* start) const;
    };
    std::unique_ptr<char, Unmap> bytes;
    std::size_t used = 0;
  };

  /// True if the row's key was there already.
  bool insert(Row& row, Join::Match match);
  [[nodiscard]] std::size_t home_of(std::uint32_t hash) const { return std::uint64_t{hash} * slots_.size() >> 32; }
  /// The first slot from `at` that is empty or has the hash, and then also the key.
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint32_t hash) const;
  [[nodiscard]] std::size_t probe(std::size_t at, std::uint32_t hash, std::string_view key) const;

  std::size_t columns_;
  std::size_t rows_ = 0;
  std::vector<Region> regions_;
  std::span<Slot> slots_;  ///< in the last region
};

}  // namespace xmlmap
