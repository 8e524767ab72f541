#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace xmlmap {

/// How many threads can run at once: the cores that the process may use, or its CPU quota if that is less.
[[nodiscard]] std::size_t usable_cores();

/// The least CPU quota of the process's control group and those around it, in cores, rounded up. `root` has proc/ and
/// sys/.
[[nodiscard]] std::optional<std::size_t> cpu_quota(const std::filesystem::path& root);

}  // namespace xmlmap
