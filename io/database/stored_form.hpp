#pragma once

#include <string>
#include <string_view>

#include "io/database/connection.hpp"

// A database's types keep a value but not all of its spelling: they drop an offset, digits past the microsecond,
// trailing zeros, or digits past those of a double. Where that happens, the value as it was written goes in a second
// column, NAME$written.

namespace xmlmap {

/// A double gives back any decimal of this many digits.
inline constexpr std::size_t double_digits = 15;

/// The name of the column that keeps the spelling of `column`.
[[nodiscard]] std::string written_column_name(const SqlDialect& dialect, const std::string& column);

/// True if `column` may give a value of `type` back in another spelling.
[[nodiscard]] bool respells(const StoredColumn& column, const Type& type);

/// What a column that `respells` gives back for `plain`, which is not null.
[[nodiscard]] Cell stored_form(Cell plain, const StoredColumn& column, Arena& arena);

/// True if a decimal of `type` that is stored as a double comes back with other digits. A `decimal(N)` gets its
/// trailing zeros again when it is read.
[[nodiscard]] bool double_loses_digits(Cell plain, const Type& type, Arena& arena);

/// What the database holds for a column of `type`: `written` as long as no one has changed `value`, and else `value`.
[[nodiscard]] Cell restored(Cell value, Cell written, const StoredColumn& column, const Type& type, Arena& arena);

/// True if a date or time in plain form ends in Z or an offset.
[[nodiscard]] bool has_offset(std::string_view plain);

/// The digits after the point of a decimal, without trailing zeros.
[[nodiscard]] std::size_t places_of(std::string_view decimal);

}  // namespace xmlmap
