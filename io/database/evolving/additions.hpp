#pragma once

#include <string>
#include <vector>

#include "io/database/planning/load_plan.hpp"

// The first stage of --evolve: the columns that the mapping has gained, and the tables of one that was extended.

namespace xmlmap {

/// True if the plan cannot be carried out before that.
[[nodiscard]] bool needs_additions(const LoadPlan& plan);

/// The statements that do it; the plan is of no further use. All that define something come before all that change
/// rows, since MySQL commits at each of the former. Throws if a column is missing for which old rows can have no value.
[[nodiscard]] std::vector<std::string> additions(Connection& connection, LoadPlan& plan, const LoadRules& rules);

/// For a load that may not evolve: says what is missing, and shows the statements.
[[nodiscard]] Error missing_additions(Connection& connection, LoadPlan& plan, const LoadRules& rules);

}  // namespace xmlmap
