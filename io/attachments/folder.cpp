#include "io/attachments/folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <optional>

#include "io/files/file_status.hpp"
#include "io/files/stored_file.hpp"
#include "io/s3/address.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

std::optional<Misfit> refusal_of_name(std::string_view name) {
  const std::filesystem::path path(name);
  const bool is_inside = !name.empty() && path.is_relative() && name.find('\0') == std::string_view::npos &&
                         std::count(path.begin(), path.end(), "..") == 0;
  if (is_inside) return std::nullopt;
  return Misfit{.reason = in_quotes(name) + " is no name of a file inside the folder of attachments",
                .hint = "put the file in that folder, and give its path from there"};
}

/// Nothing for anything but a plain file.
std::optional<std::uint64_t> size_if_plain(const Descriptor& file) {
  struct stat status {};
  if (::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

}  // namespace

AttachmentFolder::AttachmentFolder(std::filesystem::path path, std::size_t most_bytes)
    : path_(std::move(path)), most_bytes_(most_bytes), is_in_store_(s3::is_address(path_.native())) {}

/// Goes step by step, so that no link is followed, even one that appears meanwhile.
std::variant<Descriptor, Misfit> AttachmentFolder::open(std::string_view name) const {
  if (std::optional<Misfit> refusal = refusal_of_name(name)) return std::move(*refusal);
  Descriptor file(::open(path_.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!file) throw system_error(path_, "cannot open the folder of attachments");
  for (const std::filesystem::path& step : std::filesystem::path(name)) {
    const int next = ::openat(file.get(), step.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (next >= 0) {
      file = Descriptor(next);
    } else if (errno == ELOOP) {
      return Misfit{.reason = in_quotes(name) + " leads through a link, which is not followed",
                    .hint = "copy the file into the folder of attachments"};
    } else if (errno == ENOENT || errno == ENOTDIR || errno == ENAMETOOLONG || errno == EACCES || errno == ENXIO) {
      return Misfit{
          .reason = system_error({}, fmt::format("cannot read {} in {}", in_quotes(name), path_.string())).cause(),
          .hint = "put the file there; if the column holds base64, leave out --attachments"};
    } else {
      throw system_error(path_ / name, "cannot read");
    }
  }
  if (size_if_plain(file)) return file;
  return Misfit{.reason = in_quotes(name) + " is no plain file", .hint = "name a file in the folder of attachments"};
}

std::uint64_t AttachmentFolder::size_of(std::string_view name) const {
  if (is_in_store_) {
    const std::optional<FileStatus> status = refusal_of_name(name) ? std::nullopt : regular_file_at(path_ / name);
    return status ? status->size : 0;
  }
  const std::variant<Descriptor, Misfit> file = open(name);
  return std::holds_alternative<Descriptor>(file) ? size_if_plain(std::get<Descriptor>(file)).value_or(0) : 0;
}

std::variant<std::string, Misfit> AttachmentFolder::read(std::string_view name) const {
  if (is_in_store_) return read_object(name);
  std::variant<Descriptor, Misfit> opened = open(name);
  if (auto* const refusal = std::get_if<Misfit>(&opened)) return std::move(*refusal);
  const Descriptor& file = std::get<Descriptor>(opened);
  const std::uint64_t size = size_if_plain(file).value_or(0);
  if (size > most_bytes_) return too_large(name);
  // The byte to spare shows a file that has grown.
  std::string bytes(size + 1, '\0');
  std::size_t filled = 0;
  for (ssize_t count = 1; count != 0 && filled < bytes.size(); filled += std::max<ssize_t>(count, 0)) {
    count = ::read(file.get(), bytes.data() + filled, bytes.size() - filled);
    if (count < 0 && errno != EINTR) throw system_error(path_ / name, "cannot read");
  }
  if (filled != size) throw changed_while_read(path_ / name);
  bytes.pop_back();
  return bytes;
}

std::variant<std::string, Misfit> AttachmentFolder::read_object(std::string_view name) const {
  if (std::optional<Misfit> refusal = refusal_of_name(name)) return std::move(*refusal);
  const std::optional<FileStatus> status = regular_file_at(path_ / name);
  if (!status)
    return Misfit{.reason = fmt::format("there is no {} in {}", in_quotes(name), path_.string()),
                  .hint = "put it there"};
  if (status->size > most_bytes_) return too_large(name);
  const std::unique_ptr<ByteSource> object = open_range(path_ / name, *status, 0, status->size);
  ByteBuffer bytes;
  while (bytes.size() < status->size && object->read_more(bytes, status->size - bytes.size())) {
  }
  return std::string(bytes.view());
}

Misfit AttachmentFolder::too_large(std::string_view name) const {
  return {.reason = fmt::format("{} has more than {}", in_quotes(name), counted(most_bytes_, "byte")),
          .hint = "raise --max-value, which counts it as base64"};
}

}  // namespace xmlmap
