#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>

#include "io/bytes.hpp"
#include "io/xml/events.hpp"
#include "model/limits.hpp"

namespace xmlmap {

struct XmlOptions {
  Limits limits;
  /// The DTD that the user named, read in place of the document's external one. No other file is ever read.
  std::filesystem::path dtd;
  std::size_t piece_bytes = 256 << 10;
  /// Leaves all of the work to libxml2, which is how the scanner is tested.
  bool use_libxml2 = false;
};

/// How a document was stored.
struct XmlStorage {
  std::string encoding = "UTF-8";  ///< for iconv, with the byte order if it has one
  std::string byte_order_mark;     ///< as it was found; not part of the document as UTF-8
};

/// Reads one document, on the calling thread. Memory: a piece, or the longest text or tag.
/// Throws a `malformed` or `limit` error at `name` and the line.
XmlStorage read_xml(std::unique_ptr<ByteSource> source, const std::string& name, XmlHandler& handler,
                    const XmlOptions& options = {});

}  // namespace xmlmap
