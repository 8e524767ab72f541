#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// A mapping that a page edits. The studio writes no other files.
class MappingFile {
 public:
  /// It need not exist. With no path it has a name to propose, and whatever is there under that name is not read.
  explicit MappingFile(const std::optional<std::filesystem::path>& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path folder() const { return std::filesystem::absolute(path_).parent_path(); }

  /// Throws if it is not UTF-8.
  [[nodiscard]] std::string yaml() const;
  /// Its text or why that cannot be shown, and the revision to name when saving.
  [[nodiscard]] Json read() const;
  /// False, with nothing written, if the file is there but not at `revision`.
  [[nodiscard]] bool save(const std::string& yaml, const std::string& revision) const;
  /// A new file in the same folder. Throws if the name is taken.
  [[nodiscard]] MappingFile saved_as(const std::string& yaml, const std::string& name) const;

 private:
  [[nodiscard]] std::optional<std::string> text() const;

  std::filesystem::path path_;
  bool is_named_;
};

/// By its name: it ends in .yaml or .yml.
[[nodiscard]] bool is_mapping_file(const std::string& path);

}  // namespace xmlmap::studio
