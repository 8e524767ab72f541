#include "io/xml/reader.hpp"

#include "io/xml/document_reader.hpp"

namespace xmlmap {

XmlStorage read_xml(std::unique_ptr<ByteSource> source, const std::string& name, XmlHandler& handler,
                    const XmlOptions& options, Repairs* repairs) {
  XmlInput input(options);
  Prolog prolog = input.open(std::move(source), name);
  XmlStorage storage = prolog.storage;
  DocumentReader<XmlHandler> reader(handler, options.limits);
  Piece piece;
  while (true) {
    reader.start(prolog);
    do {
      input.next(piece, options.piece_bytes);
      piece.prepare();
      handler.source(piece.bytes.view());
      reader.read(piece);
    } while (!piece.is_last);
    if (!input.has_following()) break;
    prolog = input.open_following();
  }
  if (repairs != nullptr) *repairs = reader.take_repairs();
  return storage;
}

}  // namespace xmlmap
