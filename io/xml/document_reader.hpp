#pragma once

#include <memory>

#include "io/xml/input.hpp"
#include "io/xml/libxml_reader.hpp"
#include "io/xml/scanner.hpp"

namespace xmlmap {

/// Reads one document after another with the scanner, or with libxml2 where the prolog calls for it.
/// `Handler` is an `XmlHandler`. One thread at a time.
template <class Handler>
class DocumentReader {
 public:
  DocumentReader(Handler& handler, const Limits& limits)
      : handler_(handler), limits_(limits), scanner_(handler, limits) {}

  /// `prolog` must last while its document is read.
  void start(const Prolog& prolog) {
    libxml_ = prolog.needs_libxml2 ? std::make_unique<LibxmlReader>(prolog, limits_, handler_) : nullptr;
    if (!libxml_) scanner_.start_document(prolog);
  }

  /// Reads the next prepared piece; the scanner can be told to pass over its start.
  void read(Piece& piece, std::size_t from = 0) {
    if (libxml_) return libxml_->read(piece);
    scanner_.scan(piece, from, piece.bytes.size());
    scanner_.finish_piece();
  }

  /// Null while libxml2 does the reading.
  [[nodiscard]] Scanner<Handler>* scanner() { return libxml_ ? nullptr : &scanner_; }

 private:
  Handler& handler_;
  Limits limits_;
  Scanner<Handler> scanner_;
  std::unique_ptr<LibxmlReader> libxml_;
};

}  // namespace xmlmap
