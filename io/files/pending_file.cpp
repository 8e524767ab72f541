#include "io/files/pending_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "model/error.hpp"

namespace xmlmap {
namespace {

/// True if the last call failed because this user or file system cannot do such a thing at all.
bool was_not_possible() {
  return errno == EPERM || errno == EACCES || errno == EINVAL || errno == EOPNOTSUPP || errno == ENOSYS;
}

}  // namespace

void PendingFile::take_over_permissions() const {
  if (!replaces) return;
  const std::string file = source();
  const auto check = [&](int result) {
    if (result != 0 && !was_not_possible()) throw system_error(path, "cannot keep its permissions");
    return result == 0;
  };
  // Only root can give a file away, but anyone can keep it in a group of theirs.
  if (!check(::chown(file.c_str(), replaces->user, replaces->group))) check(::chown(file.c_str(), -1, replaces->group));
  check(::chmod(file.c_str(), replaces->mode));
}

void PendingFile::sync() const {
  if (!is_removal) sync_path(source(), path);
}

void PendingFile::get_ready(bool may_be_taken_back) {
  if (is_removal) backup = new_staging_path();
  if (!replaces || !may_replace) return;
  give_a_name();
  if (!may_be_taken_back) return;
  backup = new_staging_path();
  if (::link(path.c_str(), backup.c_str()) == 0) return;
  if (errno == ENOENT) return backup.clear();
  // FAT and many network shares have no links.
  if (was_not_possible()) {
    std::error_code failure;
    if (std::filesystem::copy_file(path, backup, failure)) return;
    errno = failure.value();
  }
  throw system_error(path, "cannot replace");
}

void PendingFile::put_in_place() {
  if (is_removal) {
    if (::rename(path.c_str(), backup.c_str()) != 0) throw system_error(path, "cannot remove");
    return;
  }
  if (!replaces && (staged.empty() || !may_replace)) {
    if (link_to(path)) return;
    if (errno != EEXIST && !was_not_possible()) throw system_error(path, "cannot create");
  }
  if (!may_replace && ::access(path.c_str(), F_OK) == 0) {
    throw Error(ErrorCode::io, {path}, "another program made this file meanwhile", "run again");
  }
  give_a_name();
  if (::rename(staged.c_str(), path.c_str()) != 0) throw system_error(path, "cannot create");
}

bool PendingFile::take_back() const {
  return (backup.empty() ? ::unlink(path.c_str()) : ::rename(backup.c_str(), path.c_str())) == 0;
}

std::string PendingFile::source() const {
  return staged.empty() ? "/proc/self/fd/" + std::to_string(unnamed.get()) : staged;
}

bool PendingFile::link_to(const std::string& name) const {
  return ::linkat(AT_FDCWD, source().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

/// A link cannot replace a file, so it takes a name to rename from.
void PendingFile::give_a_name() {
  if (!staged.empty()) return;
  std::string name = new_staging_path();
  if (!link_to(name)) throw system_error(path, "cannot create");
  staged = std::move(name);
}

void sync_path(const std::filesystem::path& path, const std::string& name) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if ((!file || ::fsync(file.get()) != 0) && !was_not_possible()) throw system_error(name, "cannot write");
}

}  // namespace xmlmap
