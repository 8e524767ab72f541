#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "model/value/cell.hpp"

// Text on its way into XML.

namespace xmlmap {

enum class TextPlace { content, attribute };

/// Appends `text` so that a parser reads the same characters back, line breaks and tabs included.
void append_escaped(ByteBuffer& out, Cell text, TextPlace place);

/// The same as CDATA. What a section cannot hold stands between two of them.
void append_cdata(ByteBuffer& out, std::string_view text);

/// Names the first character of `text` that XML 1.0 has no way to write.
[[nodiscard]] std::optional<std::string> why_not_xml_text(std::string_view text);

/// True for an element or attribute name without a prefix.
[[nodiscard]] bool is_local_name(std::string_view name);

/// A cell, and whether it is known to be text that XML can hold as it stands.
struct ScannedCell {
  Cell cell;
  bool plain = false;
};

/// Appends the `picked` cells in a compact form, scanning them as they are copied. True if all are plain.
bool pack_cells(ByteBuffer& out, const Cell* cells, std::span<const std::size_t> picked);

/// A packed cell starts with 0 for null, or else with this bit and its size plus one; the largest size is followed by
/// the real one in four bytes.
inline constexpr unsigned packed_plain_bit = 0x80;
inline constexpr unsigned packed_long_size = 0x7F;

/// Reads the packed cell at `at`, which must be padded, and moves `at` past it.
inline ScannedCell unpack_cell(const char*& at) {
  const unsigned lead = static_cast<unsigned char>(*at++);
  if (lead == 0) return {};
  std::uint32_t size = (lead & packed_long_size) - 1;
  if ((lead & packed_long_size) == packed_long_size) {
    std::memcpy(&size, at, sizeof size);
    at += sizeof size;
  }
  const Cell cell = Cell::padded({at, size});
  at += size;
  return {cell, (lead & packed_plain_bit) != 0};
}

}  // namespace xmlmap
