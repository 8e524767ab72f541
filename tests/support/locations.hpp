#pragma once

#include <filesystem>

namespace xmlmap::test {

[[nodiscard]] std::filesystem::path project_folder();
/// Where the xmlmap binary of this build is.
[[nodiscard]] std::filesystem::path binary_folder();

}  // namespace xmlmap::test
