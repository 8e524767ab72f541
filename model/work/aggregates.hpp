#pragma once

#include <string>
#include <vector>

#include "model/expression/syntax.hpp"
#include "model/work/work_compiler.hpp"

namespace xmlmap {

/// The loops whose rows an aggregate in `scope` can cover: those inside it, or for a summary those that it is of.
[[nodiscard]] std::vector<ScopeId> loops_to_total(const Mapping& mapping, ScopeId scope, Direction direction);

/// The one among them that has this name. Throws a mapping error at `place`.
[[nodiscard]] ScopeId loop_to_total(const Mapping& mapping, ScopeId scope, Direction direction, std::string_view table,
                                    const Place& place);

/// The loop whose rows the call covers, if its names say so.
[[nodiscard]] std::optional<ScopeId> source_of(const Mapping& mapping, ScopeId scope, Direction direction,
                                               const Syntax& call);

/// Gives the aggregate a result in `scope`, or finds the one that is the same. `name` is as the user would write it.
[[nodiscard]] FieldId add_aggregate(WorkCompiler& compiler, ScopeId scope, Aggregate aggregate, std::string name,
                                    const Place& place);

/// Compiles the operand as work of the rows that it covers, and gives the result as a term of `unit`.
[[nodiscard]] Term compile_aggregate(WorkCompiler& compiler, WorkUnit& unit, const Syntax& call);

}  // namespace xmlmap
