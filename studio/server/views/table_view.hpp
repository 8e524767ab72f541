#pragma once

#include <vector>

#include "model/mapping.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// The tables that a direction writes or reads, as files hold them.
[[nodiscard]] std::vector<TableShape> shown_shapes(const Mapping& mapping, Direction direction);

/// Their columns, and where in the mapping each is made.
[[nodiscard]] Json table_view(const Mapping& mapping, const std::vector<TableShape>& shapes, Direction direction);

/// The steps of each key in the tree, so that the page need not parse paths.
[[nodiscard]] Json steps_of_keys(const Mapping& mapping);

}  // namespace xmlmap::studio
