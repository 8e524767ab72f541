#include "io/files/stored_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "io/files/names.hpp"
#include "model/nearest.hpp"

namespace xmlmap {

StoredFile::StoredFile(const std::string& path, ReadProgress* progress)
    : name_(input_name(path)),
      file_(path == "-" ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : ::open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      progress_(progress) {
  struct stat status {};
  if (!file_ || ::fstat(file_.get(), &status) != 0) throw cannot_open(name_);
  if (S_ISDIR(status.st_mode)) throw Error(ErrorCode::io, {name_}, "is a folder", "name a file in it");
  if (S_ISFIFO(status.st_mode)) widen_pipe(file_.get());
  if (S_ISREG(status.st_mode)) size_ = status.st_size - (path == "-" ? ::lseek(file_.get(), 0, SEEK_CUR) : 0);
}

std::size_t StoredFile::read(std::span<char> room) {
  if (ended_) return 0;
  ssize_t got = 0;
  while ((got = ::read(file_.get(), room.data(), room.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) throw system_error(name_, "cannot read");
    pollfd ready{file_.get(), POLLIN, 0};
    ::poll(&ready, 1, -1);
  }
  const auto count = static_cast<std::size_t>(got);
  offset_ += count;
  if (progress_ != nullptr) progress_->done += count;
  if (count == 0 && offset_ < size_.value_or(0)) {
    throw Error(ErrorCode::io, {name_},
                fmt::format("shrank while it was read: it ended after {} of {} bytes", offset_, size_.value_or(0)),
                "run again once nothing writes to it");
  }
  // A short read that reaches the known size is the end; asking again would double the reads of a small file.
  ended_ = count == 0 || (count < room.size() && offset_ == size_);
  return count;
}

Error cannot_open(const std::string& path) {
  if (errno != ENOENT) return system_error(path, "cannot open");
  std::string hint = path.find("://") == std::string::npos ? "check the name, and the folder that you are in"
                                                           : "nothing is fetched; download it, or pipe it in as -";
  errno = ENOENT;
  return system_error(path, "cannot open", hint);
}

}  // namespace xmlmap
