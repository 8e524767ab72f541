#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"

namespace xmlmap {

/// Compresses what goes to `file` as the ending of `path` says, if it does: .gz, .zst, .bz2, .xz or .zip.
[[nodiscard]] std::unique_ptr<ByteSink> compress_by_name(std::unique_ptr<ByteSink> file, const std::string& path);

}  // namespace xmlmap
