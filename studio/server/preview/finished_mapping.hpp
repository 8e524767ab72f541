#pragma once

#include <string>
#include <vector>

#include "model/load/load.hpp"
#include "studio/server/files/loaded_schema.hpp"
#include "studio/server/json.hpp"

// From the mapping as it is drawn to the mapping as a run takes it.

namespace xmlmap::studio {

/// A parameter that only the command line gives a value is previewed as its own name. Open rules stand in for the
/// mapping's until it names some.
[[nodiscard]] MappingOverrides stand_ins_for(const Mapping& mapping, const std::vector<std::string>& open_rules);
/// Adds them to a preview's notes and command.
void mention(const MappingOverrides& stand_ins, Json& preview);

/// `schema` is the one that `drawn` names, if it names any.
[[nodiscard]] Mapping finished(const Mapping& drawn, const MappingOverrides& overrides, const LoadedSchema* schema);
/// Why the schema does not allow the tree; null if it does.
[[nodiscard]] Json misfit_with(const LoadedSchema& schema, Mapping mapping);

}  // namespace xmlmap::studio
