#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "studio/server/json.hpp"

namespace xmlmap::studio {

enum class FileKind { sample, schema, rules, table };

/// The files that the studio may read: those that it was given, and those that the user picks. Picking reaches the
/// working folder and the folders of the given files, with all below them that is not hidden.
class OpenFiles {
 public:
  OpenFiles();

  /// From the command line. A folder of tables stands for its files.
  void add_given(const std::string& path);
  void allow_picking_beside(const std::filesystem::path& file);

  /// What can be picked in `folder`; "" is the working folder.
  [[nodiscard]] Json browse(const std::string& folder) const;
  /// The name under which it is opened. Throws if it cannot be picked.
  [[nodiscard]] std::string picked(const std::string& path) const;
  void pick(const std::string& path) { add(picked(path)); }
  void close(const std::string& path);

  [[nodiscard]] std::vector<std::string> of_kind(FileKind kind) const;
  /// Throws if it is not open.
  [[nodiscard]] FileKind kind_of_open(const std::string& path) const;
  /// A mapping in `mapping_folder` names each by its "fromMapping".
  [[nodiscard]] Json list(const std::filesystem::path& mapping_folder) const;

 private:
  struct File {
    std::string path;
    FileKind kind;
  };
  void add(const std::string& path);
  [[nodiscard]] bool can_pick(const std::filesystem::path& path) const;
  void require_pickable(const std::filesystem::path& path) const;

  std::vector<File> files_;
  std::vector<std::filesystem::path> roots_;
};

}  // namespace xmlmap::studio
