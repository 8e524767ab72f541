#pragma once

#include <string_view>

// Files that the build puts into the program.

namespace xmlmap::studio::embedded {

[[nodiscard]] std::string_view page();
[[nodiscard]] std::string_view script();
[[nodiscard]] std::string_view styles();

}  // namespace xmlmap::studio::embedded
