#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>

#include "io/files/descriptor.hpp"

namespace xmlmap {

/// A hidden folder for files that are not yet in place; it goes, with all in it, when this does.
/// It is locked meanwhile, which tells it from one that a killed run left behind.
class StagingFolder {
 public:
  explicit StagingFolder(const std::filesystem::path& parent);
  ~StagingFolder();
  StagingFolder(const StagingFolder&) = delete;
  StagingFolder& operator=(const StagingFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// A path inside that was not handed out before.
  [[nodiscard]] std::filesystem::path new_path() { return path_ / std::to_string(paths_++); }

  /// Keeps the folder, and all in it, until the next run.
  void leave_to_a_sweep() { is_left_ = true; }

  /// Removes what this user's killed runs left in `parent`, without listing it.
  static void sweep(const std::filesystem::path& parent);
  /// Removes this process's folders. A signal handler may call it, and must then end the process.
  static void remove_all_at_exit();

 private:
  void enlist();

  std::filesystem::path path_;
  Descriptor lock_;
  std::atomic<std::size_t> paths_ = 0;
  std::atomic<StagingFolder*>* place_in_list_ = nullptr;
  bool is_left_ = false;
};

}  // namespace xmlmap
