#include "tests/support/locations.hpp"

namespace xmlmap::test {

std::filesystem::path project_folder() { return XMLMAP_SOURCE_DIR; }
std::filesystem::path binary_folder() { return XMLMAP_BINARY_DIR; }

}  // namespace xmlmap::test
