#pragma once

#include <string>

#include "model/mapping.hpp"

namespace xmlmap {

/// One web page for the people who approve a mapping: a diagram of its linked tables, each XML path with its column,
/// and the work on rows. The page needs no other file, has no script, and does not list the parameters.
[[nodiscard]] std::string sign_off_page(const Mapping& mapping);

}  // namespace xmlmap
