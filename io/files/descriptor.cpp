#include "io/files/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "model/error.hpp"

namespace xmlmap {

Descriptor::~Descriptor() {
  const int pending = errno;  // the owner may be about to report it
  if (number_ >= 0) ::close(number_);
  errno = pending;
}

Descriptor Descriptor::copy_of(int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)); }

bool Descriptor::is_still_at(const std::string& path) const {
  struct stat opened {};
  struct stat named {};
  return ::fstat(number_, &opened) == 0 && ::lstat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

void write_all(int descriptor, std::string_view bytes, const std::string& name, std::string_view hint_if_full) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd ready{descriptor, POLLOUT, 0};
      ::poll(&ready, 1, -1);
    } else if (errno != EINTR) {
      throw system_error(name, "cannot write", std::string(errno == ENOSPC || errno == EDQUOT ? hint_if_full : ""));
    }
  }
}

void widen_pipe(int descriptor) {
  constexpr int most_without_privileges = 1 << 20;
  ::fcntl(descriptor, F_SETPIPE_SZ, most_without_privileges);
}

void make_room_for_descriptors(std::size_t count) {
  rlimit limit{};
  if (::getrlimit(RLIMIT_NOFILE, &limit) != 0 || count < limit.rlim_cur / 4) return;
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace xmlmap
