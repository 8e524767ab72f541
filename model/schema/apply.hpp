#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// The last step of loading a mapping; it does nothing without `schema_files`. Loads the schema, refuses names that it
/// lacks, binds names to namespaces and prefixes, puts children in its order, and adds what it requires and can supply.
/// It moves nodes, but adds no field or scope.
///
/// The path of a value predicate becomes nodes too, with a constant, so that it has its place in the order.
void apply_schema(Mapping& mapping);

/// The pairs of indexes into `parent.children` that stand in different branches of a choice, so that no element may
/// hold both. Empty without a schema.
[[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> exclusive_children(const Node& parent);

/// True if the schema wants `child`, one of `parent.children`, before a sibling with this name, mapped or not. False if
/// it wants it after, or leaves the order open, or `parent.content` is null.
[[nodiscard]] bool goes_before(const Node& parent, const Node& child, std::string_view uri, std::string_view qualified);

}  // namespace xmlmap
