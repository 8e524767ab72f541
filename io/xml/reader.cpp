#include "io/xml/reader.hpp"

#include "io/xml/document_reader.hpp"

namespace xmlmap {

XmlStorage read_xml(std::unique_ptr<ByteSource> source, const std::string& name, XmlHandler& handler,
                    const XmlOptions& options) {
  XmlInput input(options);
  const Prolog prolog = input.open(std::move(source), name);
  DocumentReader<XmlHandler> reader(handler, options.limits);
  reader.start(prolog);
  Piece piece;
  do {
    input.next(piece, options.piece_bytes);
    piece.prepare();
    handler.source(piece.bytes.view());
    reader.read(piece);
  } while (!piece.is_last);
  return prolog.storage;
}

}  // namespace xmlmap
