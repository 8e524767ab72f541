#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

// A path may also be the address of an object or a prefix in a store. An object counts as a regular file, and a prefix
// as a folder.

namespace xmlmap {

/// True for s3://BUCKET/KEY, and for an address in a `MountedStore`.
[[nodiscard]] bool is_in_store(std::string_view path);

/// Tells files apart, whatever names and links lead to them.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t inode = 0;

  bool operator==(const FileId&) const = default;
};

/// Of one file at two times, equal unless it was written to.
struct FileStatus {
  explicit FileStatus(const struct stat& status);
  /// Of an object, or of a prefix if the address ends in a slash.
  explicit FileStatus(std::string_view address, std::uint64_t bytes = 0, std::string entity_tag = {});

  FileId id;
  bool is_regular;
  bool is_folder;
  std::uint64_t size;
  std::int64_t modified_in_nanoseconds = 0;  ///< of a file
  std::string version;                       ///< of an object: its ETag

  bool operator==(const FileStatus&) const = default;
};

/// Follows links. Nothing if there is no such file. Throws if the system cannot tell, since a file that is taken for
/// missing would be written anew.
[[nodiscard]] std::optional<FileStatus> status_of(const std::string& path);

[[nodiscard]] bool is_folder(const std::string& path);
[[nodiscard]] bool is_pipe_or_device(const std::string& path);
/// True for a folder, and for a name that ends in a slash, which need not exist.
[[nodiscard]] bool is_named_as_folder(const std::string& location);

struct FolderEntry {
  std::string name;
  std::string path;
  std::optional<FileStatus> listed_as;  ///< a store tells it with the name

  /// As `status_of`, but it asks no store again.
  [[nodiscard]] std::optional<FileStatus> status() const { return listed_as ? listed_as : status_of(path); }
};

/// What is in a folder, sorted by name, without hidden entries.
[[nodiscard]] std::vector<FolderEntry> folder_entries(const std::string& folder);

/// Nothing for a location that is anything else. "-" is standard input.
[[nodiscard]] std::optional<FileStatus> regular_file_at(const std::string& location);

[[nodiscard]] Error changed_while_read(const std::string& name);

}  // namespace xmlmap
