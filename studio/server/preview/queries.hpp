#pragma once

#include <set>
#include <string>

#include "model/mapping.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// The database queries that a run of `mapping` would make, also through the mappings of its lookups, but for those
/// whose key is in `allowed`. An address or a query that is still being typed must reach no database.
[[nodiscard]] Json waiting_queries(const Mapping& mapping, Direction direction, const std::set<std::string>& allowed);

}  // namespace xmlmap::studio
