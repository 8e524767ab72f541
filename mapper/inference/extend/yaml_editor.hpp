#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "model/load/yaml.hpp"

namespace xmlmap::inference {

/// Adds keys to a YAML text, and leaves all that is there as it is.
class YamlEditor {
 public:
  explicit YamlEditor(std::string_view text);

  /// A map that has a line for each key.
  struct BlockMap {
    std::size_t indent = 0;
    std::size_t last_line = 0;  ///< comments after it aside
  };
  /// Nothing if the entry's value is no such map, but one in braces, an alias or anything else.
  [[nodiscard]] std::optional<BlockMap> block_of(const YamlEntry& entry) const;

  /// Where blocks end together, the lines of the inner one come first.
  void append(const BlockMap& block, std::string lines);
  /// Puts `lines`, a key each, at the start of a map in braces. False if it is no such map.
  [[nodiscard]] bool prepend_in_braces(const Yaml& map, std::string_view lines);
  /// Puts texts around a scalar. False if it is quoted, or not all on its line.
  [[nodiscard]] bool surround(const Yaml& scalar, const std::string& before, const std::string& after);
  /// Adds a last item to a list of scalars, or makes a list of a scalar. False if that is not all on its line.
  [[nodiscard]] bool add_to_list(const Yaml& list, const std::string& item);
  [[nodiscard]] std::string text() const;

 private:
  [[nodiscard]] bool starts_with(const Place& place, std::string_view text) const;

  std::vector<std::string> lines_;  ///< with their ends
  std::vector<std::pair<BlockMap, std::string>> additions_;
  std::map<std::pair<std::size_t, std::size_t>, std::string> insertions_;  ///< by line and byte, from 0
};

}  // namespace xmlmap::inference
