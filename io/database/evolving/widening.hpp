#pragma once

#include "io/database/planning/load_plan.hpp"

// The second stage of --evolve: columns whose type is too narrow for the mapping's. A whole number may become a larger
// one or a decimal, a decimal may get more digits, and these, booleans, dates, times and short texts may become text,
// spelt as build would have written them. A column that is in a key keeps its type.

namespace xmlmap {

/// Sets the `widening` of the columns that are appended to.
void plan_widening(Connection& connection, LoadPlan& plan);

/// Runs that of one column. Throws if a value has been changed by hand, while its old spelling is still kept.
void widen(Connection& connection, const LoadTarget& target, std::size_t column);

}  // namespace xmlmap
