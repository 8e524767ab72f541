#pragma once

#include <memory>
#include <string>

#include "io/bytes.hpp"

namespace xmlmap {

enum class Packing { none, gzip, bzip2, xz, zstd, zip, tar };

/// What the ending of `path` asks for: .gz, .zst, .bz2, .xz or .zip. Throws a usage error for a tar archive.
[[nodiscard]] Packing packing_by_name(const std::string& path);

/// Packs what goes to `file`; a zip gets one member. `path` names that, and the file in messages.
[[nodiscard]] std::unique_ptr<ByteSink> packed(std::unique_ptr<ByteSink> file, Packing packing,
                                               const std::string& path);

}  // namespace xmlmap
