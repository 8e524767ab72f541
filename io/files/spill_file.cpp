#include "io/files/spill_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "model/error.hpp"

namespace xmlmap {
namespace {

constexpr const char* other_temp_folder = "name a folder with room for temporary files: --temp-dir DIR";

std::string system_temp_folder() {
  const char* const stated = std::getenv("TMPDIR");
  return stated != nullptr && *stated != '\0' ? stated : "/tmp";
}

}  // namespace

SpillFile::SpillFile(const std::filesystem::path& folder)
    : folder_(folder.empty() ? system_temp_folder() : folder.string()) {}

int SpillFile::descriptor() {
  if (!file_) file_ = Descriptor(::open(folder_.c_str(), O_TMPFILE | O_RDWR | O_APPEND | O_CLOEXEC, 0600));
  if (file_) return file_.get();
  // Network file systems have no unnamed files.
  std::string name = folder_ + "/xmlmap-XXXXXX";
  file_ = Descriptor(::mkostemp(name.data(), O_APPEND | O_CLOEXEC));
  if (!file_) throw system_error(folder_, "cannot create a temporary file", other_temp_folder);
  ::unlink(name.c_str());
  return file_.get();
}

SpillFile::Extent SpillFile::append(std::string_view bytes) {
  write_all(descriptor(), bytes, folder_, other_temp_folder);
  return {.offset = std::exchange(size_, size_ + bytes.size()), .size = bytes.size()};
}

std::string_view SpillFile::read(Extent extent, ByteBuffer& buffer) const {
  buffer.clear();
  read(extent.offset, {buffer.reserve(extent.size), extent.size});
  buffer.extend(extent.size);
  return buffer.view();
}

void SpillFile::read(std::uint64_t offset, std::span<char> room) const {
  while (!room.empty()) {
    const ssize_t got = ::pread(file_.get(), room.data(), room.size(), static_cast<off_t>(offset));
    if (got < 0 && errno == EINTR) continue;
    if (got == 0) errno = ENODATA;
    if (got <= 0) throw system_error(folder_, "cannot read a temporary file back");
    offset += got;
    room = room.subspan(got);
  }
}

void SpillFile::clear() {
  if (size_ > 0 && ::ftruncate(file_.get(), 0) != 0) throw system_error(folder_, "cannot empty a temporary file");
  size_ = 0;
}

}  // namespace xmlmap
