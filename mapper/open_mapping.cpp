#include "mapper/open_mapping.hpp"

#include "io/files/stored_file.hpp"
#include "model/load/mapping_files.hpp"

namespace xmlmap {

Mapping open_mapping(const std::string& location, const MappingOverrides& overrides) {
  if (!is_in_store(location)) return load_mapping(location, overrides);
  ByteBuffer yaml;
  if (StoredFile(location, nullptr).read_more(yaml, longest_mapping + 1)) {
    throw Error(ErrorCode::mapping, {location},
                "a mapping can have " + std::to_string(longest_mapping >> 20) + " MB at most");
  }
  return parse_mapping(std::string(yaml.view()), location, overrides);
}

}  // namespace xmlmap
