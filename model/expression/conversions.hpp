#pragma once

#include "model/expression/kernel.hpp"

// The kernels that turn one type into another.

namespace xmlmap {

/// From any text to the plain form, with the operation's `ValueReader`.
void read_cells(const Batch& batch);
/// From the plain form to the operation's type, and back from the operand's.
void parse_cells(const Batch& batch);
void write_cells(const Batch& batch);
/// Changes nothing.
void pass_values(const Batch& batch);
/// Among numbers and booleans, and among dates and times. With the option set, a number that is not whole is no
/// integer.
void convert_values(const Batch& batch);

[[nodiscard]] bool can_convert(const Type& from, const Type& to);
[[nodiscard]] inline bool is_exact(TypeKind kind) { return kind == TypeKind::integer || kind == TypeKind::decimal; }
/// True if values of the type are held as cells.
[[nodiscard]] inline bool is_held_as_cell(const Type& type) {
  return type.is_verbatim() || type.is_temporal() || type.kind == TypeKind::binary;
}

}  // namespace xmlmap
