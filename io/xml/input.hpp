#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "io/xml/declaration.hpp"
#include "io/xml/dtd.hpp"
#include "io/xml/events.hpp"
#include "io/xml/options.hpp"
#include "io/xml/piece.hpp"

namespace xmlmap {

/// What stands before the root element, and is read ahead of the scanner.
struct Prolog {
  std::string source;  ///< the document's name
  std::uint64_t first_line = 1;
  XmlStorage storage;
  std::uint64_t declaration_end = 0;
  XmlPosition::Extent doctype;     ///< empty if there is none
  std::shared_ptr<const Dtd> dtd;  ///< null if there is nothing that changes content
  bool needs_libxml2 = false;
};

/// Turns the bytes of one document after another into pieces. One thread at a time.
class XmlInput {
 public:
  /// `options` must outlive it.
  explicit XmlInput(const XmlOptions& options) : options_(options) {}

  /// Starts on a document, and reads its prolog.
  [[nodiscard]] Prolog open(std::unique_ptr<ByteSource> source, const std::string& name);
  /// The same for a document that is UTF-8 whatever it declares, such as one from a column that starts at `line`.
  [[nodiscard]] Prolog open_text(std::string_view text, const std::string& name, std::uint64_t line);

  /// After `open`, for a document in UTF-8: goes on with `source`, which has the bytes from `offset` on.
  void jump(std::unique_ptr<ByteSource> source, std::uint64_t offset, std::uint64_t line);

  /// Refills `piece` with about `size` bytes, not yet prepared; not to be called after the last piece. If `next_start`
  /// is a start tag's beginning, such as "<order", the piece ends before one of those where it can.
  void next(Piece& piece, std::size_t size, std::string_view next_start = {});

 private:
  void start(const std::string& name, std::uint64_t line);
  bool has(std::size_t size);
  std::size_t find(std::string_view text, std::size_t from);
  void decode_from(const std::string& encoding);
  XmlDeclaration read_declaration();
  XmlStorage read_storage();
  XmlPosition::Extent find_doctype(std::size_t from);
  Prolog read_prolog(XmlStorage storage);
  std::size_t check_lengths(std::string_view text) const;

  const XmlOptions& options_;
  std::string name_;
  std::unique_ptr<ByteSource> source_;  ///< null once it has ended
  ByteBuffer ahead_;
  std::size_t given_ = 0;  ///< of `ahead_`
  std::uint64_t offset_ = 0;
  std::uint64_t line_ = 1;
};

/// The offset of the first or last start tag that begins with `start`, judging by its look alone; else npos.
/// `start` may have indentation before its `<`.
[[nodiscard]] std::size_t find_start_tag(std::string_view text, std::string_view start, std::size_t from);
[[nodiscard]] std::size_t find_last_start_tag(std::string_view text, std::string_view start);

}  // namespace xmlmap
