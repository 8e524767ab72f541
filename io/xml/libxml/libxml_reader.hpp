#pragma once

#include <memory>

#include "io/xml/events.hpp"
#include "io/xml/input.hpp"

namespace xmlmap {

/// Reads one document with libxml2, and gives a handler the same events as the scanner would.
class LibxmlReader {
 public:
  /// `prolog` and `handler` must outlive it.
  LibxmlReader(const Prolog& prolog, const Limits& limits, XmlHandler& handler);
  ~LibxmlReader();

  /// Reads the next prepared piece.
  void read(Piece& piece);

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
};

}  // namespace xmlmap
