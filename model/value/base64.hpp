#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "model/value/cell.hpp"

// The plain form of a binary value is base64 on one line, with its padding. Equal bytes have equal plain forms.

namespace xmlmap {

/// The plain form of base64 that may hold white space or lack its padding: `text` itself, or else a text in `arena`.
/// Nothing if it is not base64.
[[nodiscard]] std::optional<Cell> read_base64(Cell text, Arena& arena);

/// The plain form of `bytes`.
[[nodiscard]] Cell encode_base64(std::string_view bytes, Arena& arena);

/// How many bytes a plain form stands for.
[[nodiscard]] std::size_t decoded_size(std::string_view plain);
/// Writes them, and returns their end.
char* decode_base64(std::string_view plain, char* out);
[[nodiscard]] std::string decode_base64(std::string_view plain);

}  // namespace xmlmap
