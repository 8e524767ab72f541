#include "model/load/mapping_files.hpp"

namespace xmlmap {

std::filesystem::path located(const std::string& name, const std::filesystem::path& folder) {
  if (name.find("://") != std::string::npos) return name;
  const std::size_t root = folder.native().find(copied_root);
  if (root == std::string::npos || !name.starts_with('/')) return folder / name;
  return folder.native().substr(0, root + copied_root.size()) + name;
}

}  // namespace xmlmap
