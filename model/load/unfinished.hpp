#pragma once

#include <filesystem>
#include <string>

#include "model/mapping.hpp"

namespace xmlmap {

/// A mapping that is still being drawn, as written and for showing only: it may lack its tree, or loops.
[[nodiscard]] Mapping parse_unfinished_mapping(std::string yaml, const std::filesystem::path& file);

}  // namespace xmlmap
