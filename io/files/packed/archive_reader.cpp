#include "io/files/packed/archive_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <vector>

#include "io/files/names.hpp"
#include "io/files/packed/gzip.hpp"
#include "io/files/packed/libarchive.hpp"

namespace xmlmap {
namespace {

class LibarchiveReader final : public ArchiveReader {
 public:
  enum class Kind { compressed, tar, zip };

  /// It reads `file` for a zip, and else `stream`.
  LibarchiveReader(Kind kind, std::unique_ptr<ByteSource> stream, std::shared_ptr<const SeekableFile> file,
                   std::string name)
      : kind_(kind), stream_(std::move(stream)), file_(std::move(file)), name_(std::move(name)) {
    archive* const handle = handle_.get();
    if (kind == Kind::compressed) {
      library_.archive_read_support_filter_bzip2(handle);
      library_.archive_read_support_filter_xz(handle);
      library_.archive_read_support_filter_zstd(handle);
      library_.archive_read_support_format_empty(handle);
      library_.archive_read_support_format_raw(handle);
    } else if (kind == Kind::tar) {
      library_.archive_read_support_format_tar(handle);
    } else {
      library_.archive_read_support_format_zip_seekable(handle);
      library_.archive_read_set_seek_callback(handle, on_seek);
    }
    if (library_.archive_read_open(handle, this, nullptr, on_read, nullptr) != ARCHIVE_OK) {
      fail(kind == Kind::zip ? "it is cut off: the list of members at its end is missing" : nullptr);
    }
  }

  std::optional<Member> next() override {
    const Utf8Locale locale;
    while (!ended_) {
      archive_entry* entry = nullptr;
      const int status = library_.archive_read_next_header(handle_.get(), &entry);
      if (status == ARCHIVE_EOF) {
        end();
        break;
      }
      // A warning is about what we do not use, such as an owner's name.
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail();
      const char* const path = library_.archive_entry_pathname(entry);
      if (path == nullptr) fail();
      const mode_t type = library_.archive_entry_filetype(entry);
      if (type == AE_IFDIR) continue;
      is_encrypted_ = library_.archive_entry_is_encrypted(entry) != 0;
      return Member{as_utf8_name(path), type != AE_IFREG || library_.archive_entry_hardlink(entry) != nullptr};
    }
    return std::nullopt;
  }

  std::size_t read(std::span<char> room) override {
    if (ended_) return 0;
    if (is_encrypted_) throw Error(ErrorCode::data, {name_}, "is encrypted", "unpack it first, with its password");
    const la_ssize_t got = library_.archive_read_data(handle_.get(), room.data(), room.size());
    if (got < 0) fail();
    if (got == 0 && kind_ == Kind::compressed) end();
    return got;
  }

 private:
  void end() {
    ended_ = true;
    if (kind_ == Kind::zip) return;
    // libarchive accepts a tar that stops between two members, without the block of zeros that ends it.
    const la_int64_t used = library_.archive_filter_bytes(handle_.get(), -1);
    if (kind_ == Kind::tar && used == library_.archive_read_header_position(handle_.get())) {
      fail("it is cut off");
    }
    // It also ends without a word at a later bzip2 stream that it does not recognise, and at a tar's first block of
    // zeros. Reading on checks the sum at the end of a compressed tar too.
    while (data_end_ <= used && fill_buffer() > 0) continue;
    if (data_end_ > used) {
      throw cannot_unpack(name_, kind_ == Kind::tar ? "other bytes follow the end of the archive"
                                                    : "other bytes follow the compressed data");
    }
  }

  std::size_t fill_buffer() {
    const std::size_t got = file_ ? file_->read(offset_, buffer_) : stream_->read(buffer_);
    const std::size_t last = std::string_view(buffer_.data(), got).find_last_not_of('\0');
    if (last != std::string_view::npos) data_end_ = offset_ + static_cast<la_int64_t>(last) + 1;
    offset_ += static_cast<la_int64_t>(got);
    input_ended_ = got == 0;
    return got;
  }

  [[noreturn]] void fail(const char* cause = nullptr) const {
    if (failure_) std::rethrow_exception(failure_);
    if (cause == nullptr && input_ended_) cause = "it is cut off";
    if (cause == nullptr) cause = library_.archive_error_string(handle_.get());
    throw cannot_unpack(name_, cause == nullptr ? "it is damaged" : cause);
  }

  static la_ssize_t on_read(archive* /*handle*/, void* context, const void** bytes) noexcept {
    auto& self = *static_cast<LibarchiveReader*>(context);
    try {
      *bytes = self.buffer_.data();
      return static_cast<la_ssize_t>(self.fill_buffer());
    } catch (...) {
      self.failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  }

  static la_int64_t on_seek(archive* /*handle*/, void* context, la_int64_t offset, int whence) noexcept {
    auto& self = *static_cast<LibarchiveReader*>(context);
    if (whence == SEEK_CUR) offset += self.offset_;
    if (whence == SEEK_END) offset += static_cast<la_int64_t>(self.file_->size());
    return self.offset_ = std::max<la_int64_t>(offset, 0);
  }

  const Libarchive& library_ = loaded<Libarchive>();
  Kind kind_;
  std::unique_ptr<ByteSource> stream_;
  std::shared_ptr<const SeekableFile> file_;
  std::string name_;
  std::vector<char> buffer_ = std::vector<char>(64 << 10);
  la_int64_t offset_ = 0;
  la_int64_t data_end_ = 0;  ///< of what was read, without the zeros that may pad a file
  bool input_ended_ = false;
  bool ended_ = false;
  bool is_encrypted_ = false;
  std::exception_ptr failure_;
  ArchiveHandle handle_{library_.archive_read_new()};
};

}  // namespace

std::unique_ptr<ArchiveReader> tar_reader(std::unique_ptr<ByteSource> stream, std::string name) {
  return std::make_unique<LibarchiveReader>(LibarchiveReader::Kind::tar, std::move(stream), nullptr, std::move(name));
}

std::unique_ptr<ArchiveReader> zip_reader(std::shared_ptr<const SeekableFile> file, std::string name) {
  return std::make_unique<LibarchiveReader>(LibarchiveReader::Kind::zip, nullptr, std::move(file), std::move(name));
}

std::unique_ptr<ByteSource> decompressing_source(std::unique_ptr<ByteSource> stream, std::string name) {
  auto reader = std::make_unique<LibarchiveReader>(LibarchiveReader::Kind::compressed, std::move(stream), nullptr,
                                                   std::move(name));
  reader->next();
  return reader;
}

}  // namespace xmlmap
