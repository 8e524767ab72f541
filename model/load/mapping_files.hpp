#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace xmlmap {

inline constexpr std::size_t longest_mapping = std::size_t{16} << 20;

/// A folder of this name holds copies of another machine's files, each under its whole path there. That is how Spark's
/// tasks get the files of the driver.
inline constexpr std::string_view copied_root = ".xmlmap-root";

/// Where a file lies that a mapping in `folder` names. An address, such as s3://BUCKET/KEY, stays as it is. If the
/// mapping lies in a `copied_root`, an absolute path starts there too.
[[nodiscard]] std::filesystem::path located(const std::string& name, const std::filesystem::path& folder);

}  // namespace xmlmap
