#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/mapping.hpp"

namespace xmlmap {

/// What the caller says instead of the mapping.
struct MappingOverrides {
  std::map<std::string, std::string> parameters;
  std::vector<std::filesystem::path> schema_files;
  std::optional<std::string> delimiter;
  std::optional<std::string> encoding;
  std::optional<std::string> decimal;
  bool as_written = false;  ///< the schema is not loaded, so the tree and namespaces are those of the text
  Limits limits;            ///< on the mapping itself, and on its schema
  RuleFiles rules;
};

/// Reads and checks a mapping, or throws an `Error` with the place of its first mistake.
[[nodiscard]] Mapping load_mapping(const std::filesystem::path& file, const MappingOverrides& overrides = {});

/// The same from text. `file` names it in messages, and the files that it names are relative to that.
[[nodiscard]] Mapping parse_mapping(std::string yaml, const std::filesystem::path& file = "mapping.yaml",
                                    const MappingOverrides& overrides = {});

}  // namespace xmlmap
