#include "io/files/file_status.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "io/files/names.hpp"
#include "io/files/store.hpp"

namespace xmlmap {

bool is_in_store(std::string_view path) { return store_of(path) != nullptr; }

FileStatus::FileStatus(const struct stat& status)
    : id{status.st_dev, status.st_ino},
      is_regular(S_ISREG(status.st_mode)),
      is_folder(S_ISDIR(status.st_mode)),
      size(status.st_size),
      modified_in_nanoseconds(status.st_mtim.tv_sec * 1'000'000'000ULL + status.st_mtim.tv_nsec) {}

FileStatus::FileStatus(std::string_view address, std::uint64_t bytes, std::string entity_tag)
    : id{.device = UINT64_MAX, .inode = std::hash<std::string_view>()(address)},
      is_regular(!address.ends_with('/')),
      is_folder(!is_regular),
      size(bytes),
      version(std::move(entity_tag)) {}

std::optional<FileStatus> status_of(const std::string& path) {
  if (const auto store = store_of(path)) return store->status_at(path);
  struct stat status {};
  if (::stat(path.c_str(), &status) == 0) return FileStatus(status);
  if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG) return std::nullopt;
  throw system_error(without_password(path), "cannot look it up");
}

bool is_folder(const std::string& path) {
  if (const auto store = store_of(path)) return store->names_folder(path);
  const std::optional<FileStatus> status = status_of(path);
  return status && status->is_folder;
}

bool is_pipe_or_device(const std::string& path) {
  if (is_in_store(path)) return false;
  const std::optional<FileStatus> status = status_of(path);
  return status && !status->is_regular && !status->is_folder;
}

bool is_named_as_folder(const std::string& location) {
  if (const auto store = store_of(location)) return store->names_folder(location);
  std::error_code absent;
  return location.ends_with('/') || std::filesystem::is_directory(location, absent);
}

std::vector<FolderEntry> folder_entries(const std::string& folder) {
  if (const auto store = store_of(folder)) {
    std::vector<FolderEntry> entries = store->entries_below(folder);
    std::erase_if(entries, [](const FolderEntry& entry) { return entry.name.starts_with('.'); });
    std::ranges::stable_sort(entries, {}, &FolderEntry::name);
    return entries;
  }
  const std::string prefix = folder.ends_with('/') ? folder : folder + '/';
  std::vector<FolderEntry> entries;
  for (const std::string& name : list_folder(folder)) entries.push_back({.name = name, .path = prefix + name});
  return entries;
}

std::optional<FileStatus> regular_file_at(const std::string& location) {
  if (location.find("://") != std::string::npos && !is_in_store(location)) return std::nullopt;
  const std::optional<FileStatus> status = status_of(location == "-" ? "/dev/stdin" : location);
  return status && status->is_regular ? status : std::nullopt;
}

Error changed_while_read(const std::string& name) {
  return {ErrorCode::io, {name}, "changed while it was read", "run again once nothing writes to it"};
}

}  // namespace xmlmap
