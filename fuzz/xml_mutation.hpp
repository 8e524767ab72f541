#pragma once

#include <string>

namespace xmlmap::fuzz {

using ByteMutation = std::string (*)(std::string bytes);

/// Changes a value, or drops or copies an element or attribute, so that well-formed XML mostly stays so.
/// Empty if there are no tags.
[[nodiscard]] std::string mutated_xml(std::string xml, unsigned seed, ByteMutation mutated);

}  // namespace xmlmap::fuzz
