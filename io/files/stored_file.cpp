#include "io/files/stored_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

#include "io/cancel.hpp"
#include "io/files/names.hpp"
#include "io/files/spill_file.hpp"
#include "io/files/store.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

Error shrank(const std::string& name, std::uint64_t offset, std::uint64_t size) {
  return {ErrorCode::io,
          {name},
          fmt::format("shrank while it was read: it ended after {} of {} bytes", offset, size),
          changed_while_read(name).hint()};
}

class FileRange final : public ByteSource {
 public:
  FileRange(const std::string& path, std::uint64_t begin, std::uint64_t end)
      : file_(StoredFile(path, nullptr)), at_(begin), end_(end) {}

  std::size_t read(std::span<char> room) override {
    const std::size_t count =
        at_ == end_ ? 0 : file_.read(at_, room.first(std::min<std::uint64_t>(room.size(), end_ - at_)));
    at_ += count;
    return count;
  }

 private:
  SeekableFile file_;
  std::uint64_t at_;
  std::uint64_t end_;
};

}  // namespace

StoredFile::StoredFile(const std::string& path, ReadProgress* progress, const std::atomic<bool>* cancel)
    : is_standard_input_(path == "-"), name_(input_name(path)), progress_(progress), cancel_(cancel) {
  const std::shared_ptr<const Store> store = store_of(path);
  if (!store) {
    open_file(path);
    return;
  }
  std::unique_ptr<Download> object = store->open(path, {.cancel = cancel});
  size_ = object->status().size;
  stream_ = std::move(object);
}

StoredFile::StoredFile(const std::string& path, std::unique_ptr<Download> object, ReadProgress* progress)
    : is_standard_input_(false), name_(input_name(path)), progress_(progress), size_(object->status().size) {
  stream_ = std::move(object);
}

void StoredFile::open_file(const std::string& path) {
  file_ = path == "-" ? Descriptor::copy_of(STDIN_FILENO) : Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file_ || ::fstat(file_.get(), &status) != 0) throw cannot_open(name_);
  if (S_ISDIR(status.st_mode)) throw Error(ErrorCode::io, {name_}, "is a folder", "name a file in it");
  opened_as_.emplace(status);
  if (S_ISFIFO(status.st_mode)) widen_pipe(file_.get());
  if (S_ISREG(status.st_mode)) size_ = status.st_size - (path == "-" ? ::lseek(file_.get(), 0, SEEK_CUR) : 0);
}

StoredFile::StoredFile(std::shared_ptr<ByteSource> stream, std::string name, ReadProgress* progress)
    : is_standard_input_(false), name_(std::move(name)), stream_(std::move(stream)), progress_(progress) {}

std::size_t StoredFile::read(std::span<char> room) {
  if (ended_) return 0;
  const std::size_t count = stream_ ? stream_->read(room) : read_file(room);
  offset_ += count;
  if (progress_ != nullptr) progress_->done += count;
  if (count == 0 && offset_ < size_.value_or(0)) throw shrank(name_, offset_, size_.value_or(0));
  // A short read that reaches the known size is the end; asking again would double the reads of a small file.
  ended_ = count == 0 || (count < room.size() && offset_ == size_);
  // A file that came in one read had no time to change.
  if (ended_ && size_ && file_ && offset_ > count) check_unchanged();
  return count;
}

std::size_t StoredFile::read_file(std::span<char> room) {
  if (!size_ && cancel_ != nullptr) wait_for_bytes();
  ssize_t got = 0;
  while ((got = ::read(file_.get(), room.data(), room.size())) < 0) {
    if (errno != EINTR && errno != EAGAIN) throw system_error(name_, "cannot read");
    wait_for_bytes();
  }
  return got;
}

void StoredFile::wait_for_bytes() const {
  constexpr int milliseconds_between_looks = 50;
  pollfd ready{file_.get(), POLLIN, 0};
  while (::poll(&ready, 1, milliseconds_between_looks) == 0) stop_if_cancelled(cancel_);
  stop_if_cancelled(cancel_);
}

/// A program that writes the file anew may have overtaken us, so that it never seemed to end early.
void StoredFile::check_unchanged() const {
  struct stat status {};
  if (::fstat(file_.get(), &status) != 0) throw system_error(name_, "cannot read");
  if (FileStatus(status) != opened_as_) throw changed_while_read(name_);
}

SeekableFile::SeekableFile(const StoredFile& file)
    : name_(file.name_),
      file_(Descriptor::copy_of(file.file_.get())),
      size_(file.size_.value_or(0)),
      progress_(file.progress_),
      bytes_read_(file.offset_) {
  if (!file_) throw cannot_open(name_);
}

SeekableFile::SeekableFile(ByteSource& stream, std::string name, const std::filesystem::path& folder)
    : name_(std::move(name)) {
  SpillFile copy(folder);
  std::vector<char> buffer(256 << 10);
  while (const std::size_t got = stream.read(buffer)) copy.append({buffer.data(), got});
  file_ = Descriptor::copy_of(copy.descriptor());
  if (!file_) throw cannot_open(name_);
  size_ = copy.size();
}

std::size_t SeekableFile::read(std::uint64_t offset, std::span<char> room) const {
  if (offset >= size_) return 0;
  ssize_t got = 0;
  while ((got = ::pread(file_.get(), room.data(), room.size(), static_cast<off_t>(offset))) < 0) {
    if (errno != EINTR) throw system_error(name_, "cannot read");
  }
  if (got == 0) throw shrank(name_, offset, size_);
  // Parts are read more than once, but progress stops at the size.
  const std::uint64_t before = bytes_read_.fetch_add(got);
  if (progress_ != nullptr && before < size_) progress_->done += std::min<std::uint64_t>(got, size_ - before);
  return got;
}

std::unique_ptr<ByteSource> open_range(const std::string& path, const FileStatus& status, std::uint64_t begin,
                                       std::uint64_t end) {
  if (const auto store = store_of(path)) {
    std::unique_ptr<Download> range = store->open(path, {.begin = begin, .end = end});
    if (range->status() != status) throw changed_while_read(path);
    return range;
  }
  auto range = std::make_unique<FileRange>(path, begin, end);
  if (status_of(path) != status) throw changed_while_read(path);
  return range;
}

Error cannot_open(const std::string& path) {
  if (const auto store = store_of(path)) {
    try {
      static_cast<void>(store->open(path, {}));
    } catch (const Error& error) {
      return error;
    }
    return changed_while_read(path);
  }
  if (path.find("://") != std::string::npos) {
    return {
        ErrorCode::usage,
        {without_password(path)},
        "is no file",
        "name a path or s3://BUCKET/KEY, or pipe it in as -; a database needs `embedded` in the mapping, and --query"};
  }
  if (errno != ENOENT) return system_error(path, "cannot open");
  const std::filesystem::path file(path);
  const std::filesystem::path folder = file.parent_path() / ".";
  std::string hint = "check the name, and the folder that you are in";
  if (::access(folder.c_str(), R_OK) == 0) {
    if (const auto nearest = nearest_word(file.filename().native(), list_folder(folder))) {
      hint = fmt::format("did you mean {}?", (file.parent_path() / *nearest).native());
    }
  }
  if (path.starts_with("s3:/")) hint = "write s3://BUCKET/KEY; in Python pass a str, since a Path drops a slash";
  errno = ENOENT;
  return system_error(path, "cannot open", hint);
}

}  // namespace xmlmap
