#include "model/load/mapping_files.hpp"

namespace xmlmap {

std::filesystem::path located(const std::string& name, const std::filesystem::path& folder) {
  if (name.find("://") != std::string::npos) return name;
  if (const std::size_t scheme = folder.native().find("://"); scheme != std::string::npos && !name.starts_with('/')) {
    // A store does not know what .. means.
    const std::filesystem::path below = folder.native().substr(scheme + 2);
    return folder.native().substr(0, scheme + 2) + (below / name).lexically_normal().native();
  }
  const std::size_t root = folder.native().find(copied_root);
  if (root == std::string::npos || !name.starts_with('/')) return folder / name;
  return folder.native().substr(0, root + copied_root.size()) + name;
}

}  // namespace xmlmap
