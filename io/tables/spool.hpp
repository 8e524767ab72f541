#pragma once

#include <cstdint>
#include <vector>

#include "io/files/spill_file.hpp"
#include "io/rows.hpp"

namespace xmlmap {

/// Bytes that wait, in blocks. Several spools can share a file. Memory: one block, and 16 bytes for each.
class Spool {
 public:
  Spool(SpillFile& file, std::size_t block_bytes) : file_(&file), block_bytes_(block_bytes) {}

  /// Append to this, and call `settle` wherever a block may end.
  [[nodiscard]] ByteBuffer& tail() { return tail_; }
  void settle() {
    if (tail_.size() < block_bytes_) return;
    extents_.push_back(file_->append(tail_.view()));
    tail_.clear();
  }

  [[nodiscard]] std::size_t blocks() const { return extents_.size() + (tail_.empty() ? 0 : 1); }
  /// The result is padded, and lies in `buffer` or in the spool.
  [[nodiscard]] std::string_view block(std::size_t index, ByteBuffer& buffer) const {
    return index == extents_.size() ? tail_.view() : file_->read(extents_[index], buffer);
  }

 private:
  SpillFile* file_;
  std::size_t block_bytes_;
  std::vector<SpillFile::Extent> extents_;
  ByteBuffer tail_;
};

/// The rows of one table, with the place that each came from. Rows count from 0.
class RowSpool {
 public:
  RowSpool(SpillFile& file, std::size_t block_bytes, std::size_t width) : bytes_(file, block_bytes), width_(width) {}

  void add(const std::string& source, const TableRows& rows);
  /// The same in two steps, of which any thread may take the first.
  static void pack(const std::string& source, const TableRows& rows, ByteBuffer& out);
  void add_packed(std::string_view packed, std::size_t rows);
  [[nodiscard]] std::uint64_t size() const { return size_; }

  [[nodiscard]] std::size_t blocks() const { return first_rows_.size(); }
  [[nodiscard]] std::uint64_t first_row_of(std::size_t block) const { return first_rows_[block]; }
  [[nodiscard]] std::size_t block_of(std::uint64_t row) const;
  /// Refills `rows`, whose cells lie in `buffer` or in the spool, and returns the source of the first. Their
  /// `later_sources` are filled only `with_sources`. Any thread, once all rows are added.
  std::string read(std::size_t block, ByteBuffer& buffer, TableRows& rows, bool with_sources = false) const;

  /// Reads the rows back, a block at a time.
  class Reader {
   public:
    explicit Reader(const RowSpool& spool) : spool_(spool) {}
    /// Null at the end. Cells last until the next call.
    [[nodiscard]] TableRows* next();

   private:
    const RowSpool& spool_;
    std::size_t block_ = 0;
    ByteBuffer buffer_;
    TableRows rows_;
  };

  struct Row {
    Place place;
    std::vector<Cell> cells;
  };
  /// For a message, since it reads a whole block. The cells lie in `arena`.
  [[nodiscard]] Row find(std::uint64_t row, Arena& arena) const;

 private:
  Spool bytes_;
  std::size_t width_;
  std::uint64_t size_ = 0;
  std::vector<std::uint64_t> first_rows_;  ///< by block
};

}  // namespace xmlmap
