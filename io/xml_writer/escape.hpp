#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/packing.hpp"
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

/// Appends the `picked` cells as `append_cell` does, but scans them as they are copied. True if all are plain.
bool pack_cells(ByteBuffer& out, const Cell* cells, std::span<const std::size_t> picked);

}  // namespace xmlmap
