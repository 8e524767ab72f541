#pragma once

#include <memory>
#include <utility>

#include "io/xml/input.hpp"
#include "io/xml/libxml/libxml_reader.hpp"
#include "io/xml/scanner/scanner.hpp"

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
    prolog_ = &prolog;
    open_repairs_ = prolog.repairs;
  }

  /// Reads the next prepared piece; the scanner can be told to pass over its start.
  void read(Piece& piece, std::size_t from = 0) {
    if (libxml_) {
      libxml_->read(piece);
    } else {
      scanner_.scan(piece, from, piece.bytes.size());
      scanner_.finish_piece();
      piece.repairs.add(scanner_.take_repairs());
    }
    open_repairs_.add(piece.repairs);
    if (!piece.is_last) return;
    if (prolog_->follows_another) repairs_.append(RepairKind::following_document, prolog_->source, prolog_->first_line);
    if (!open_repairs_.empty()) repairs_.append(open_repairs_, prolog_->source);
    open_repairs_.clear();
  }

  /// Those of the documents that were read to their end since the last call. How much was mended in a document that
  /// failed would depend on where its pieces were cut.
  [[nodiscard]] Repairs take_repairs() { return std::exchange(repairs_, {}); }
  /// For a run that ends early: those made so far in the present document.
  [[nodiscard]] Repairs unfinished_repairs() const {
    Repairs named;
    if (!open_repairs_.empty()) named.append(open_repairs_, prolog_->source);
    return named;
  }

  /// Null while libxml2 does the reading.
  [[nodiscard]] Scanner<Handler>* scanner() { return libxml_ ? nullptr : &scanner_; }

 private:
  Handler& handler_;
  Limits limits_;
  Scanner<Handler> scanner_;
  std::unique_ptr<LibxmlReader> libxml_;
  const Prolog* prolog_ = nullptr;
  Repairs open_repairs_;
  Repairs repairs_;
};

}  // namespace xmlmap
