#include "studio/server/files/cached.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace xmlmap::studio {

std::string stamp_of(const std::vector<std::string>& paths) {
  std::string stamp;
  for (const std::string& path : paths) {
    std::error_code absent;
    stamp += fmt::format("{}\n{} {}\n", path, std::filesystem::last_write_time(path, absent).time_since_epoch().count(),
                         std::filesystem::file_size(path, absent));
  }
  return stamp;
}

}  // namespace xmlmap::studio
