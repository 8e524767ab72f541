#pragma once

#include <string>

#include "io/xml/input.hpp"
#include "mapper/building/append/survey/escaped_cursor.hpp"
#include "mapper/building/store/record_store.hpp"
#include "mapper/building/write/xml_chunk.hpp"

namespace xmlmap::building {

/// The edits to a document, by where they apply and then in the order in which they were made.
class Edits {
 public:
  explicit Edits(Workspace& workspace) : store_(workspace) {}

  void add(const XmlChunk& written);
  [[nodiscard]] bool empty() const { return store_.empty(); }

 private:
  friend class EditedDocument;
  RecordStore store_;
  std::uint64_t count_ = 0;
  ByteBuffer key_;
  ByteBuffer payload_;
};

/// Applies edits to the pieces of a document, which must come in order.
class EditedDocument {
 public:
  explicit EditedDocument(Edits& edits) : cursor_(edits.store_), edit_(cursor_.next()) {}

  /// Makes the next XML chunk of what `piece` becomes. False if it is the last of them.
  bool next(const Piece& piece, XmlChunk& written);

 private:
  /// False if it needs the next piece to finish.
  bool edit_escaped(const Piece& piece, std::uint64_t at, std::uint64_t erased, std::string_view text, ByteBuffer& out);

  EscapedCursor escaped_;
  bool has_inserted_ = false;  ///< the text of an edit that is not finished
  RecordCursor cursor_;
  Record edit_;
  std::uint64_t done_ = 0;  ///< the bytes of the document that are copied or erased
};

}  // namespace xmlmap::building
