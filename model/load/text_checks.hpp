#pragma once

#include "model/mapping.hpp"

namespace xmlmap {

/// Throws a mapping error for text settings that contradict each other, or whose files would not read back.
void check_text_layouts(const Mapping& mapping);

}  // namespace xmlmap
