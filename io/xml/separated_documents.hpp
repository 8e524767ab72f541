#pragma once

#include <memory>
#include <string>

#include "io/rows.hpp"
#include "model/limits.hpp"

namespace xmlmap {

/// Reads a file of documents with `separator` between them, as a table with one column and a row for each.
/// Line ends of any kind match those of the separator. Memory: the largest document.
[[nodiscard]] std::unique_ptr<TableSource> separated_documents(std::unique_ptr<ByteSource> stream, std::string name,
                                                               std::string_view separator, const std::string& encoding,
                                                               const Limits& limits);

}  // namespace xmlmap
