#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "io/bytes.hpp"

// Vector passes over a block of text, which must be padded. A line ends with LF, CR LF or CR.

namespace xmlmap {

[[nodiscard]] constexpr bool is_line_end(char byte) { return byte == '\n' || byte == '\r'; }

/// The number of line ends.
[[nodiscard]] std::size_t count_lines(std::string_view text);

/// Fills `marks` with a bit for each byte of `text`, set for CR, LF and the bytes of `wanted`. All later bits are set.
void mark_bytes(std::string_view text, std::string_view wanted, ByteBuffer& marks);

/// The offset after the last CR or LF outside quotes, or 0, found by counting quotes. Unset if a quote stands inside a
/// bare field, where it is plain text and the count would mislead.
[[nodiscard]] std::optional<std::size_t> end_of_last_row(std::string_view text, char delimiter, char quote);

}  // namespace xmlmap
