#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/rows.hpp"
#include "io/xml/input.hpp"
#include "mapper/matching/xpath/projection.hpp"

namespace xmlmap::flattening {

/// What a thread takes of the input at a time: one of four things.
struct Load {
  /// A piece of a document, or what went wrong in place of it.
  std::shared_ptr<const Prolog> prolog;
  Piece piece;
  std::exception_ptr failure;
  bool is_whole = false;    ///< the piece is all of its document, and the ordered reader need not read it
  bool ends_part = false;   ///< the piece is the last of a `Part`, but not of its document
  Projections projections;  ///< for the XPath in the piece
  /// Why they are incomplete. It counts once the piece is read, which may show an earlier fault.
  std::exception_ptr projection_failure;

  /// Small files, not yet opened.
  std::vector<Document> files;

  /// Small documents that follow the first in a file, if the options allow that.
  FollowingDocuments following;

  /// Rows, not yet decoded, that each hold a document and then the columns to keep.
  const TableSource* table = nullptr;
  RowBatch rows;

  void clear();
  [[nodiscard]] bool is_piece() const { return prolog && !is_whole; }
  /// Decodes `rows`, and gives each that is not blank to `take`, until that returns false, or else to `refuse`.
  void for_each_embedded(
      const std::function<void(const BadRow&)>& refuse,
      const std::function<bool(std::string_view document, std::uint64_t line, std::span<const Cell> kept)>& take);
};

/// Cuts the input of a run into loads. One thread at a time.
class Feed {
 public:
  virtual ~Feed() = default;
  /// False at the end. `next_start` is as for `XmlInput::next`.
  [[nodiscard]] virtual bool next(Load& load, std::string_view next_start) = 0;
  /// Asks for loads of about this size from now on.
  virtual void set_load_bytes(std::size_t /*bytes*/) {}
  [[nodiscard]] virtual std::vector<std::string> notes() const = 0;
};

/// The arguments must outlive the feed. Without `allow_whole`, even a small document comes as pieces.
[[nodiscard]] std::unique_ptr<Feed> document_feed(DocumentSource& documents, const XmlOptions& options,
                                                  bool allow_whole);

}  // namespace xmlmap::flattening
