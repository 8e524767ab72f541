#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "fuzz/target.hpp"

// Seeds come from the project's own examples and tests. Folders are relative to the project, and results are sorted.

namespace xmlmap::fuzz {

[[nodiscard]] std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder,
                                                          std::string_view extension);
[[nodiscard]] Texts contents_in(const std::filesystem::path& folder, std::string_view extension);

/// The distinct string literals in the folder's C++ files that have `part` in them.
[[nodiscard]] Texts literals_in(const std::filesystem::path& folder, std::string_view part = "");

[[nodiscard]] Texts operator+(Texts first, const Texts& second);

}  // namespace xmlmap::fuzz
