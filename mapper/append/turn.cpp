#include "mapper/append/turn.hpp"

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

Turn::Turn(const std::string& document, const Plan& plan) {
  const std::filesystem::path path = real_path(document);
  std::error_code failure;
  std::filesystem::create_directories(path.parent_path(), failure);
  path_ = path.parent_path() / ('.' + path.filename().string() + ".lock");
  while (!try_to_take(document, plan)) continue;
}

bool Turn::try_to_take(const std::string& document, const Plan& plan) {
  constexpr mode_t for_all = 0666;
  constexpr int how = O_CREAT | O_CLOEXEC | O_NOFOLLOW;
  lock_ = Descriptor(::open(path_.c_str(), how | O_RDWR, for_all));
  // Another user's file can be locked all the same.
  if (!lock_ && errno == EACCES) lock_ = Descriptor(::open(path_.c_str(), how | O_RDONLY, for_all));
  if (!lock_) throw system_error(document, "cannot write in this folder");
  while (::flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) throw system_error(path_, "cannot lock");
    plan.stop_if_cancelled();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  // The turn before this one may have removed the file meanwhile.
  struct stat locked {};
  struct stat named {};
  return ::fstat(lock_.get(), &locked) == 0 && ::lstat(path_.c_str(), &named) == 0 && locked.st_ino == named.st_ino;
}

Turn::~Turn() { ::unlink(path_.c_str()); }

}  // namespace xmlmap::building
