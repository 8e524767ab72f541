#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"

namespace xmlmap {

/// Takes well-formed XML as UTF-8 and writes it to `sink` in `encoding`, with a character reference for whatever the
/// encoding lacks. In a name, comment or processing instruction that is an error at `name`.
/// A write may end anywhere but inside a character or the delimiter of a comment or CDATA section.
[[nodiscard]] std::unique_ptr<ByteSink> encode_xml(std::unique_ptr<ByteSink> sink, const std::string& encoding,
                                                   const std::string& name);

}  // namespace xmlmap
