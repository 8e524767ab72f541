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
  [[nodiscard]] std::uint64_t size() const { return size_; }

  /// Reads the rows back, a block at a time.
  class Reader {
   public:
    explicit Reader(const RowSpool& spool) : spool_(spool) { rows_.width = spool.width_; }
    /// Null at the end. Cells last until the next call.
    [[nodiscard]] TableRows* next();

   private:
    friend class RowSpool;
    const RowSpool& spool_;
    std::size_t block_ = 0;
    ByteBuffer buffer_;
    TableRows rows_;
    std::vector<std::pair<std::size_t, Cell>> sources_;  ///< each with its first row in the block
  };

  struct Row {
    Place place;
    std::vector<Cell> cells;
  };
  /// For a message, since it reads all rows before it. The cells lie in `arena`.
  [[nodiscard]] Row find(std::uint64_t row, Arena& arena) const;

 private:
  Spool bytes_;
  std::size_t width_;
  std::uint64_t size_ = 0;
};

}  // namespace xmlmap
