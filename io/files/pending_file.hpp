#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "io/files/descriptor.hpp"

namespace xmlmap {

/// One of `OutputFiles`, on its way to `path`. The steps come in this order, and each throws if it fails.
struct PendingFile {
  struct Owner {
    mode_t mode;
    uid_t user;
    gid_t group;
  };

  std::string path;
  std::function<std::string()> new_staging_path;  ///< on the file system of `path`
  std::optional<Owner> replaces;
  bool may_replace = true;
  bool is_removal = false;  ///< there is no new file, and the old one is to go
  Descriptor unnamed;
  std::string staged;  ///< if it has a name
  std::string backup;  ///< a second name of the file that it replaces

  void take_over_permissions() const;
  void sync() const;
  /// Does all that takes room, so that replacing several files is a quick run of renames.
  void get_ready(bool may_be_taken_back);
  void put_in_place();
  /// False if that fails.
  [[nodiscard]] bool take_back() const;

 private:
  [[nodiscard]] std::string source() const;
  [[nodiscard]] bool link_to(const std::string& name) const;
  void give_a_name();
};

/// Waits until a file, or the list of a folder's files, is on the disk.
void sync_path(const std::filesystem::path& path, const std::string& name);

}  // namespace xmlmap
