#pragma once

#include "studio/server/files/table_inputs.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// The pairs of fields by which rows of `child` find a row of `parent`, the most likely first, each with how many do.
/// It reads the first few thousand rows of the child and two million values of the parent, and compares them as text.
[[nodiscard]] Json link_candidates(const TableInput& parent, const TableInput& child);

}  // namespace xmlmap::studio
