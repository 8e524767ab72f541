#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/bytes.hpp"
#include "mapper/matching/block.hpp"
#include "mapper/spill/packing.hpp"

namespace xmlmap::flattening {

/// A place in a document from which another process can go on reading.
struct Bookmark {
  std::uint64_t offset = 0;  ///< in the document
  std::uint64_t line = 1;
  ByteBuffer reading;  ///< the open elements, their matches, and their rows so far; empty at the document's start
  std::vector<std::uint64_t> last_numbers;  ///< by level
  /// The rows that are open there. Once the whole document is read, they have the values that come later too.
  std::vector<std::shared_ptr<SharedRow>> rows;

  void pack(Packer& packer) const;
  void unpack(Unpacker& unpacker, const Plan& plan);
};

/// The stretch between two bookmarks. It has the rows that start in it.
struct Part {
  Bookmark from;
  Bookmark to;  ///< has no rows if the part ends with the document
};

}  // namespace xmlmap::flattening
