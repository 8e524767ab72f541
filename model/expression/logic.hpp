#pragma once

#include "model/expression/kernel.hpp"

namespace xmlmap {

/// The kernel of `case`: conditions and results by turns, and then the result if none is true.
void choose_branches(const Batch& batch);

/// -1, 0 or 1, for two values in plain form that are not null.
[[nodiscard]] int order_of_cells(Cell a, Cell b, TypeKind kind);

/// True if two texts are numbers whose order as texts is another, as with 10 and 9.
[[nodiscard]] bool differ_in_order_as_numbers(Cell a, Cell b, Arena& arena);

}  // namespace xmlmap
