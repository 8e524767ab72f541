#pragma once

#include <string>
#include <vector>

#include "mapper/inference/shape.hpp"
#include "model/load/load.hpp"

namespace xmlmap::inference {

/// Where a root under `top` is a root of the mapping in another namespace, lists that URI beside the old one and gives
/// the root a `$namespace`. The shapes then get the old URI. `mapping` must be as written.
[[nodiscard]] Mapping with_new_versions(Mapping mapping, Shape& top, const MappingOverrides& overrides,
                                        std::vector<std::string>& notes);

}  // namespace xmlmap::inference
