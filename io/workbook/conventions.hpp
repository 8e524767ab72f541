#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// What writing and reading a workbook must agree on.

namespace xmlmap {

inline constexpr std::size_t most_sheet_rows = 1'048'576;
inline constexpr std::size_t most_sheet_columns = 16'384;
/// In UTF-16 units.
inline constexpr std::size_t most_cell_characters = 32'767;

/// The hidden sheet that keeps a mapping: a line in each row, and the rest of a long line in further cells.
/// No table has a space in its name.
inline constexpr std::string_view mapping_sheet = "xmlmap mapping";

/// A date is a number of days. This is that of 1970-01-01, unless the workbook counts from 1904.
inline constexpr std::int64_t serial_of_1970 = 25'569;
/// That of 1900-03-01. Before it, Excel counts a 29 February that never was, and other programs do not.
inline constexpr std::int64_t first_safe_serial = 61;
inline constexpr std::int64_t seconds_a_day = 86'400;

/// The table's own name, unless that is too long or is reserved.
[[nodiscard]] std::string sheet_name_of(const std::string& table);

/// The place from 0 that `TableLayout::sheet` gives by a number. No workbook is taken to have a sheet 2027.
[[nodiscard]] std::optional<std::size_t> sheet_place_of(const std::string& sheet);

/// A workbook spells a character that XML cannot hold as _xHHHH_, so text that looks like that is escaped as well.
/// The result replaces `out`.
void escape_sheet_text(std::string_view text, std::string& out);
void unescape_sheet_text(std::string& text);

}  // namespace xmlmap
