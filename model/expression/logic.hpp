#pragma once

#include "model/expression/kernel.hpp"

namespace xmlmap {

/// The kernel of `case`: conditions and results by turns, and then the result if none is true.
void choose_branches(const Batch& batch);

}  // namespace xmlmap
