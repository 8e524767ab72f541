#pragma once

#include <string>

#include "model/mapping.hpp"

namespace xmlmap {

/// A mapping explained for people: its tree, its tables, which way it runs, what it holds in memory, and warnings.
/// It reads the headers of lookup files, and throws a mapping error if one lacks a column.
[[nodiscard]] std::string check(const Mapping& mapping);

}  // namespace xmlmap
