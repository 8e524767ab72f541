#pragma once

#include <cstdint>
#include <string>

#include "studio/server/files/open_files.hpp"

namespace xmlmap::studio {

/// A stretch of a file's text that has `line` in it, as UTF-8. Of several documents it is the first one's.
[[nodiscard]] Json text_around(const std::string& path, FileKind kind, std::uint64_t line);

}  // namespace xmlmap::studio
