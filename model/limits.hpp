#pragma once

#include <cstddef>

namespace xmlmap {

/// What an input may bring. Past a limit the run ends with `ErrorCode::limit` and a message that names it.
struct Limits {
  std::size_t depth = 2'000;                       ///< nested elements
  std::size_t attributes = 10'000;                 ///< on one element
  std::size_t value_bytes = std::size_t{1} << 28;  ///< one text, tag, field or line
  /// Entities and attribute defaults may add 10 MB to a document, or this many times its size so far.
  std::size_t entity_expansion = 10;
  std::size_t archive_expansion = 2'000;  ///< likewise for what is unpacked from a compressed input
  std::size_t archive_depth = 8;          ///< archives, signatures and PDFs inside each other
  /// Distinct names, where all must be remembered. Inference counts a name once for each path that leads to it.
  std::size_t names = 200'000;
  std::size_t tables = 5'000;       ///< in an inferred mapping
  std::size_t columns = 100'000;    ///< in all the tables of an inferred mapping
  std::size_t aliases = 100'000;    ///< values that the anchors and aliases of a mapping stand for
  std::size_t mapping_depth = 400;  ///< nested YAML, and steps in the tree
};

}  // namespace xmlmap
