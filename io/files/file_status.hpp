#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>

#include "model/error.hpp"

namespace xmlmap {

/// Tells files apart, whatever names and links lead to them.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  bool operator==(const FileId&) const = default;
};

/// Of one file at two times, equal unless it was written to.
struct FileStatus {
  explicit FileStatus(const struct stat& status);

  FileId id;
  bool is_regular;
  bool is_folder;
  std::uint64_t size;
  std::int64_t modified_in_nanoseconds;

  bool operator==(const FileStatus&) const = default;
};

/// Follows links. Nothing if there is no such file. Throws if the system cannot tell, since a file that is taken for
/// missing would be written anew.
[[nodiscard]] std::optional<FileStatus> status_of(const std::string& path);

[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_pipe_or_device(const std::string& path);

/// Nothing for a location that is anything else. "-" is standard input.
[[nodiscard]] std::optional<FileStatus> regular_file_at(const std::string& location);

[[nodiscard]] Error changed_while_read(const std::string& name);

}  // namespace xmlmap
