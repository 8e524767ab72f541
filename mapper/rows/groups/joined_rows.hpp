#pragma once

#include <deque>
#include <span>
#include <string_view>

#include "mapper/rows/lookup.hpp"

namespace xmlmap {

/// A join with the rows of the same document. The last part of each key is the document's id.
struct TableJoin {
  TableId table = 0;  ///< whose work it is
  const Join* join = nullptr;
  KeyMaker keys;
};

/// The rows that such joins find, of one or more whole documents. Rows are added, then indexed, and then threads
/// share it. Memory: as for a lookup.
class JoinedRows {
 public:
  explicit JoinedRows(std::span<const TableJoin> joins);

  /// Appends a row for the join `index` to `packed`, where it waits until the rows around it are known to be written.
  /// `values` are by field.
  void pack(std::size_t index, const Cell* values, Cell document_id, std::uint64_t line, ByteBuffer& packed);
  void add(std::string_view packed);
  void finish();

  [[nodiscard]] const LookupIndex& operator[](std::size_t index) const { return indexes_[index]; }

 private:
  std::span<const TableJoin> joins_;
  std::deque<LookupIndex> indexes_;
  std::deque<LookupIndex::Batch> batches_;
  std::vector<Cell> cells_;
  Arena arena_;
};

}  // namespace xmlmap
