#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "io/files/descriptor.hpp"
#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// The right to rewrite one document, which appenders take in turn. It is a lock on a hidden file beside the document,
/// since the document itself may not exist yet and is replaced. The system ends the turn of a killed process, and the
/// next turn removes its file.
class AppendLock {
 public:
  /// Waits for it, unless the run is cancelled.
  AppendLock(const std::string& document, const Plan& plan);
  ~AppendLock();
  AppendLock(const AppendLock&) = delete;
  AppendLock& operator=(const AppendLock&) = delete;

 private:
  /// The folders that the lock needed. They go again unless the document is in them.
  struct MadeFolders {
    ~MadeFolders();
    /// Makes it and those above it. False, with `errno`, if that fails.
    [[nodiscard]] bool make(const std::filesystem::path& folder);
    std::vector<std::filesystem::path> paths;
  };

  [[nodiscard]] bool try_to_take(const std::string& document, const Plan& plan);

  MadeFolders folders_;
  std::filesystem::path path_;
  Descriptor lock_;
  int misses_ = 0;
};

}  // namespace xmlmap::building
