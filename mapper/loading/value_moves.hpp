#pragma once

#include <vector>

#include "io/database/load_rules.hpp"
#include "model/mapping.hpp"

namespace xmlmap::loading {

/// What must move in the tables of `earlier` so that `extended`, which has all of its keys and more loops, builds the
/// same documents from them. Tables are given by their places among all that `extended` writes.
[[nodiscard]] std::vector<ValueMove> find_value_moves(const Mapping& earlier, const Mapping& extended);

}  // namespace xmlmap::loading
