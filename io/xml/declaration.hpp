#pragma once

#include <string>
#include <string_view>

#include "model/error.hpp"

namespace xmlmap {

/// `<?xml version="1.0" encoding="…" standalone="…"?>`
struct XmlDeclaration {
  std::size_t size = 0;  ///< 0 if the document has none
  std::string encoding;
};

[[nodiscard]] bool starts_with_declaration(std::string_view head);

/// `head` is the start of a document, up to its first `>` at least. Throws a `malformed` error at `place`.
[[nodiscard]] XmlDeclaration parse_declaration(std::string_view head, const Place& place);

}  // namespace xmlmap
