#pragma once

#include "model/error.hpp"
#include "model/limits.hpp"

// The errors for an input past one of its limits.

namespace xmlmap {

[[nodiscard]] Error too_deep(const Limits& limits, Place place);
[[nodiscard]] Error too_many_attributes(const Limits& limits, Place place);
[[nodiscard]] Error too_long(const Limits& limits, Place place);
[[nodiscard]] Error too_much_expansion(const Limits& limits, Place place);
[[nodiscard]] Error too_many_names(const Limits& limits, Place place);
[[nodiscard]] Error too_many_tables(const Limits& limits, Place place);
[[nodiscard]] Error too_many_columns(const Limits& limits, Place place);
[[nodiscard]] Error too_many_aliases(const Limits& limits, Place place);
[[nodiscard]] Error mapping_too_deep(const Limits& limits, Place place);

}  // namespace xmlmap
