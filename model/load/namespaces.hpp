#pragma once

#include "model/load/yaml.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// Reads the top-level key `namespaces`.
[[nodiscard]] Namespaces read_namespaces(const Yaml& value);

/// If prefixes list several URIs, loads the schema, and moves the version that it describes to the front of each list.
/// To be called before the tree is read.
void prefer_version_of_schema(Mapping& mapping);

}  // namespace xmlmap
