#pragma once

#include "mapper/flatten.hpp"

namespace xmlmap::loading {

/// Throws a usage error if `once`, `evolve` or `newer` cannot work with the rest.
void check_load_options(const Destination& destination, const RunOptions& options);

/// Makes `target` one that loads a database: it works out the `LoadRules`, and adds the columns that these need.
/// Moves and a gap in `destination.rules` are kept. `mapping` must outlive the target.
void aim_at_database(FlattenTarget& target, Destination destination, const Mapping& mapping, const RunOptions& options);

}  // namespace xmlmap::loading
