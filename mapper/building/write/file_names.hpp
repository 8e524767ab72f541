#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "mapper/building/write/xml_chunk.hpp"

namespace xmlmap::building {

/// Names the files of a pattern such as out/{id}.xml, or of a folder. No value can lead out of the pattern's folder.
class FileNames {
 public:
  [[nodiscard]] static bool is_pattern(const std::string& location);
  /// Throws a usage error for a name in braces that is no document-level column.
  FileNames(const Plan& plan, const std::string& pattern);

  [[nodiscard]] const std::vector<Slot>& columns() const { return columns_; }
  [[nodiscard]] bool is_numbered() const;
  /// Throws a data error at `place` if the document's values make no name, or the name of an earlier one.
  [[nodiscard]] std::string next(const DocumentStart& start, const Place& place);
  /// After the last document: the files that an earlier run with more parts has left among this one's.
  [[nodiscard]] std::vector<std::string> surplus_parts() const;

 private:
  struct Part {
    std::string text;                   ///< what comes before the braces
    std::optional<std::size_t> column;  ///< unset for {n}
  };
  void add_part(std::string text, const std::string& name);
  void use_file_column(const std::string& folder);

  const Plan& plan_;
  std::vector<Part> parts_;
  std::string ending_;
  std::vector<Slot> columns_;
  bool is_folder_ = false;
  std::uint64_t documents_ = 0;
  std::unordered_set<std::string> used_;
  std::unordered_set<std::string> unnumbered_;  ///< the same, with a null character for {n}
};

}  // namespace xmlmap::building
