#pragma once

#include <string>
#include <string_view>

#include "io/database/connection.hpp"

// A server's types keep a value but not all of its spelling: they drop an offset, digits past the microsecond, and
// trailing zeros. Where that happens, the value as it was written goes in a second column, NAME$written.

namespace xmlmap {

/// The name of the column that keeps the spelling of `column`.
[[nodiscard]] std::string written_column_name(const SqlDialect& dialect, const std::string& column);

/// True if a new column of this type may give a value back in another spelling.
[[nodiscard]] bool may_respell(const SqlDialect& dialect, const Type& type);

/// What a column that `may_respell` gives back for `plain`, which is of the column's kind and not null.
[[nodiscard]] Cell stored_form(Cell plain, const StoredColumn& column, Arena& arena);

/// True if a date or time in plain form ends in Z or an offset.
[[nodiscard]] bool has_offset(std::string_view plain);

/// The digits after the point of a decimal, without trailing zeros.
[[nodiscard]] std::size_t places_of(std::string_view decimal);

}  // namespace xmlmap
