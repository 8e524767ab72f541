#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"
#include "io/xml/events.hpp"
#include "io/xml/options.hpp"

namespace xmlmap {

/// Reads the document of a file, or with repairs its documents, on the calling thread. Memory: a piece, or the longest
/// text or tag. Throws a `malformed` or `limit` error at `name` and the line.
XmlStorage read_xml(std::unique_ptr<ByteSource> source, const std::string& name, XmlHandler& handler,
                    const XmlOptions& options = {}, Repairs* repairs = nullptr);

}  // namespace xmlmap
