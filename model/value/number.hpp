#pragma once

#include <optional>
#include <string_view>

#include "model/value/convert.hpp"

// The numbers' part of the converter.

namespace xmlmap {

/// True if `cell` is a number of that type in plain form, but with `mark` for its point. It may say false for a
/// rare one that is.
[[nodiscard]] bool is_plain_number(Cell cell, const Type& type, char mark = '.');

/// A copy of a number with another decimal mark.
[[nodiscard]] Cell with_decimal_mark(Cell number, char old_mark, char new_mark, Arena& arena);

/// The plain form of a number in any spelling. `text` is not blank, and has no outer white space.
[[nodiscard]] std::optional<Cell> read_number(std::string_view text, const Type& type, const Spelling& spelling,
                                              Arena& arena);
[[nodiscard]] Cell write_number(Cell plain, const Spelling& spelling, Arena& arena);

/// Between any number's plain form and the machine's doubles, which are written as briefly as reads back the same.
[[nodiscard]] double parse_double(std::string_view plain);
[[nodiscard]] Cell write_double(double number, Arena& arena);

}  // namespace xmlmap
