#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/rows.hpp"
#include "io/xml/input.hpp"

namespace xmlmap::flattening {

/// What a thread takes of the input at a time: one of three things.
struct Load {
  /// A piece of a document, or what went wrong in place of it.
  std::shared_ptr<const Prolog> prolog;
  Piece piece;
  std::exception_ptr failure;

  /// Small files, not yet opened.
  std::vector<Document> files;

  /// Rows, not yet decoded, that each hold a document and then the columns to keep.
  const TableSource* table = nullptr;
  RowBatch rows;

  void clear();
  /// False if the piece is a whole document.
  [[nodiscard]] bool is_piece() const { return prolog && (failure || piece.offset > 0 || !piece.is_last); }
};

/// Cuts the input of a run into loads. One thread at a time.
class Feed {
 public:
  virtual ~Feed() = default;
  /// False at the end. `next_start` is as for `XmlInput::next`.
  [[nodiscard]] virtual bool next(Load& load, std::string_view next_start) = 0;
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
};

/// Both arguments must outlive the feed.
[[nodiscard]] std::unique_ptr<Feed> document_feed(DocumentSource& documents, const XmlOptions& options);

}  // namespace xmlmap::flattening
