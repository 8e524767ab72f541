#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/bytes.hpp"
#include "io/xml/repair/repairs.hpp"
#include "io/xml/scanner/byte_index.hpp"

namespace xmlmap {

/// A stretch of a document as UTF-8. It ends just before a `<` or with the document, so no tag, reference, character
/// or line end is ever split. Whatever a reader gives to its handler lies in here.
struct Piece {
  ByteBuffer bytes;
  std::uint64_t offset = 0;  ///< in the document
  std::uint64_t first_line = 1;
  bool is_last = false;

  RepairPolicy repair;
  Repairs repairs;  ///< made to its bytes; those that take the scanner are not among them

  ByteIndex index;
  Arena decoded;  ///< values that are not as they were written

  /// A byte or character that XML does not allow. The piece is cut short before it, so that earlier faults come first.
  struct Flaw {
    std::uint64_t line = 0;
    std::string cause;
    std::string hint;
  };
  std::optional<Flaw> flaw;

  /// Builds the index, which reading needs, and drops forbidden characters if that is allowed. Any thread.
  void prepare();
  /// Throws the flaw, if there is one.
  void check(const std::string& source) const;

  [[nodiscard]] std::uint64_t line_at(std::size_t at) const { return first_line + index.newlines_before(at); }
};

}  // namespace xmlmap
