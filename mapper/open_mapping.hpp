#pragma once

#include <string>

#include "model/load/load.hpp"

namespace xmlmap {

/// As `load_mapping`, but `location` may also be an object, such as s3://BUCKET/orders.yaml.
[[nodiscard]] Mapping open_mapping(const std::string& location, const MappingOverrides& overrides = {});

}  // namespace xmlmap
