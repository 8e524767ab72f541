#pragma once

#include <string>

#include "model/mapping.hpp"

namespace xmlmap::building {

/// The lines that `xml:` asks for before the root. Throws a mapping error if they would not be well-formed.
[[nodiscard]] std::string prolog_of(const Mapping& mapping);

}  // namespace xmlmap::building
