#pragma once

#include <set>
#include <string>
#include <vector>

#include "studio/server/json.hpp"
#include "studio/server/views/branches.hpp"

namespace xmlmap::studio {

/// The steps from the root down.
using Path = std::vector<std::string>;

/// The tables whose rows a count or a sum in `scope` can cover.
[[nodiscard]] std::vector<std::string> tables_to_total(const Mapping& mapping, ScopeId scope, Direction direction);

/// The roots, with the top of the tree, all that is mapped, the children of `wanted`, and what `search` finds.
[[nodiscard]] Json tree_view(Branches& branches, const Mapping& mapping, Direction direction, std::set<Path> wanted,
                             const std::string& search);

}  // namespace xmlmap::studio
