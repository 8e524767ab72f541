#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace xmlmap {

/// libxlsxwriter does not notice when a temporary file cannot be written or read, and packs what it has. So this tells
/// whether each part of the workbook `file` is well-formed, and each sheet has as many bytes of rows as it was given.
[[nodiscard]] bool reads_back_whole(const std::filesystem::path& file, const std::string& name,
                                    std::span<const std::uint64_t> row_bytes);

}  // namespace xmlmap
