#pragma once

#include <string>
#include <vector>

#include "model/schema/schema.hpp"

namespace xmlmap {

/// The files that it was read from: those that were named, and what they include, import or take in as modules.
[[nodiscard]] std::vector<std::string> files_of(const Schema& schema);

}  // namespace xmlmap
