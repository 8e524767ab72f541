#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "io/bytes.hpp"

namespace xmlmap {

/// Appends rows of `width` cells as RFC 4180 lines, with null as nothing. This is `RowWriter`'s result
/// for the dialects that most files have, with a cell copied and tested for quoting in one pass of vectors.
void encode_csv(std::span<const Cell> cells, std::size_t width, char delimiter, char quote, std::string_view newline,
                ByteBuffer& out);

}  // namespace xmlmap
