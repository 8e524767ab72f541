#include "mapper/building/append/append_lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <filesystem>
#include <thread>

namespace xmlmap::building {
namespace {

/// Where the document is or will be, whatever links lead there.
std::filesystem::path real_path(const std::string& document) {
  constexpr int most_links = 40;
  std::error_code failure;
  std::filesystem::path path = std::filesystem::absolute(document);
  for (int links = 0; links < most_links && std::filesystem::is_symlink(path, failure); ++links) {
    path = path.parent_path() / std::filesystem::read_symlink(path);
  }
  return path;
}

}  // namespace

AppendLock::AppendLock(const std::string& document, const Plan& plan) {
  const std::filesystem::path path = real_path(document);
  path_ = path.parent_path() / ('.' + path.filename().string() + ".lock");
  while (!try_to_take(document, plan)) continue;
}

bool AppendLock::try_to_take(const std::string& document, const Plan& plan) {
  constexpr int most_misses = 100;
  constexpr mode_t for_all = 0666;
  constexpr int how = O_CREAT | O_CLOEXEC | O_NOFOLLOW;
  const std::filesystem::path folder = path_.parent_path();
  if (!folders_.make(folder)) throw system_error(folder, "cannot create the folder");
  lock_ = Descriptor(::open(path_.c_str(), how | O_RDWR, for_all));
  // Another user's file can be locked all the same.
  if (!lock_ && errno == EACCES) lock_ = Descriptor(::open(path_.c_str(), how | O_RDONLY, for_all));
  // An appender that failed may just have removed the folder that it had made.
  if (!lock_ && errno == ENOENT && ++misses_ < most_misses) return false;
  if (!lock_) throw system_error(document, "cannot write in this folder");
  while (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) throw system_error(path_, "cannot lock");
    plan.stop_if_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  // The turn before this one may have removed the file meanwhile.
  return lock_.is_still_at(path_);
}

AppendLock::~AppendLock() { ::unlink(path_.c_str()); }

AppendLock::MadeFolders::~MadeFolders() {
  for (; !paths.empty(); paths.pop_back()) ::rmdir(paths.back().c_str());
}

bool AppendLock::MadeFolders::make(const std::filesystem::path& folder) {
  if (status_of(folder)) return true;
  if (!make(folder.parent_path())) return false;
  if (::mkdir(folder.c_str(), 0777) != 0) return errno == EEXIST;
  paths.push_back(folder);
  return true;
}

}  // namespace xmlmap::building
