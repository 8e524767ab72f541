#include "io/files/staging_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "model/error.hpp"

namespace xmlmap {
namespace {

/// Those that exist now, for a signal handler. Any beyond these are left to a sweep.
std::array<std::atomic<StagingFolder*>, 256> live_staging_folders;

/// Runs take the lowest free number, so a sweep knows where to look.
std::filesystem::path staging_path(const std::filesystem::path& parent, int number) {
  return parent / (".xmlmap-partial-" + std::to_string(number));
}

Descriptor open_folder(const std::filesystem::path& path) {
  return Descriptor(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
}

}  // namespace

StagingFolder::StagingFolder(const std::filesystem::path& parent) {
  for (int number = 0;; ++number) {
    path_ = staging_path(parent, number);
    if (::mkdir(path_.c_str(), 0700) != 0) {
      if (errno == EEXIST) continue;
      throw system_error(parent, "cannot create a file in this folder");
    }
    lock_ = open_folder(path_);
    if (!lock_ && errno != ENOENT) throw system_error(path_, "cannot open");
    // Where the file system has no locks, no sweep gets one either.
    const bool swept = !lock_ || (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK);
    if (!swept && lock_.is_still_at(path_)) break;
  }
  enlist();
}

void StagingFolder::enlist() {
  for (std::atomic<StagingFolder*>& place : live_staging_folders) {
    StagingFolder* free = nullptr;
    if (!place.compare_exchange_strong(free, this)) continue;
    place_in_list_ = &place;
    return;
  }
}

StagingFolder::~StagingFolder() {
  std::error_code left_to_a_sweep;
  if (!is_left_ && ::rmdir(path_.c_str()) != 0) std::filesystem::remove_all(path_, left_to_a_sweep);
  StagingFolder* self = this;
  if (place_in_list_ == nullptr || place_in_list_->compare_exchange_strong(self, nullptr)) return;
  // A signal handler on another thread has taken this one, so it must last until the process ends.
  while (true) ::pause();
}

void StagingFolder::remove_all_at_exit() {
  for (std::atomic<StagingFolder*>& place : live_staging_folders) {
    const StagingFolder* const folder = place.exchange(nullptr);
    if (folder == nullptr) continue;
    for (std::size_t number = 0; number < folder->paths_; ++number) {
      std::array<char, 24> name{};
      std::to_chars(name.begin(), name.end(), number);
      ::unlinkat(folder->lock_.get(), name.data(), 0);
    }
    ::rmdir(folder->path_.c_str());
  }
}

void StagingFolder::sweep(const std::filesystem::path& parent) {
  constexpr int widest_gap = 8;
  for (int number = 0, gap = 0; gap < widest_gap; ++number) {
    const std::filesystem::path path = staging_path(parent, number);
    const Descriptor folder = open_folder(path);
    gap = folder ? 0 : gap + 1;
    struct stat status {};
    if (!folder || ::fstat(folder.get(), &status) != 0 || status.st_uid != ::geteuid()) continue;
    std::error_code left_to_the_next;
    if (::flock(folder.get(), LOCK_EX | LOCK_NB) == 0 && folder.is_still_at(path)) {
      std::filesystem::remove_all(path, left_to_the_next);
    }
  }
}

}  // namespace xmlmap
