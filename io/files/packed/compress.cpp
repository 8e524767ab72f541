#include "io/files/packed/compress.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/files/names.hpp"
#include "io/files/packed/gzip.hpp"
#include "io/files/packed/libarchive.hpp"

namespace xmlmap {
namespace {

class LibarchiveSink final : public ByteSink {
 public:
  /// Without a `filter` it writes a zip of one member.
  LibarchiveSink(std::unique_ptr<ByteSink> file, std::string path, const char* filter)
      : file_(std::move(file)), path_(std::move(path)) {
    const Utf8Locale locale;
    archive* const handle = handle_.get();
    if (filter != nullptr) check(library_.archive_write_add_filter_by_name(handle, filter));
    check(filter != nullptr ? library_.archive_write_set_format_raw(handle)
                            : library_.archive_write_set_format_zip(handle));
    check(library_.archive_write_set_bytes_in_last_block(handle, 1));
    check(library_.archive_write_open(handle, this, nullptr, on_write, nullptr));
    const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(library_.archive_entry_new(),
                                                                         library_.archive_entry_free);
    library_.archive_entry_set_pathname(entry.get(), as_utf8_name(std::filesystem::path(path_).stem().c_str()).c_str());
    library_.archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
    check(library_.archive_write_header(handle, entry.get()));
  }
  /// Freeing the handle ends the stream, which must not make a pipe's unfinished output look whole.
  ~LibarchiveSink() override { file_.reset(); }

  void write(std::string_view bytes) override {
    while (!bytes.empty()) {
      bytes.remove_prefix(check(library_.archive_write_data(handle_.get(), bytes.data(), bytes.size())));
    }
  }

  void finish() override {
    check(library_.archive_write_close(handle_.get()));
    file_->finish();
  }

 private:
  la_ssize_t check(la_ssize_t status) const {
    if (failure_) std::rethrow_exception(failure_);
    if (status >= 0) return status;
    const char* const cause = library_.archive_error_string(handle_.get());
    throw Error(ErrorCode::io, {path_}, fmt::format("cannot compress: {}", cause == nullptr ? "failed" : cause));
  }

  static la_ssize_t on_write(archive* /*handle*/, void* context, const void* bytes, std::size_t size) noexcept {
    auto& self = *static_cast<LibarchiveSink*>(context);
    try {
      if (self.file_) self.file_->write({static_cast<const char*>(bytes), size});
    } catch (...) {
      self.failure_ = std::current_exception();
    }
    // `check` reports the failure once libarchive returns.
    return static_cast<la_ssize_t>(size);
  }

  const Libarchive& library_ = loaded<Libarchive>();
  std::unique_ptr<ByteSink> file_;
  std::string path_;
  std::exception_ptr failure_;
  ArchiveHandle handle_{library_.archive_write_new()};
};

}  // namespace

Packing packing_by_name(const std::string& path) {
  const std::string format = format_extension(path);
  if (format == ".tar" || format == ".tgz") {
    throw Error(ErrorCode::usage, {path}, "xmlmap writes no tar archives", "write to a folder, and pack that");
  }
  const std::string ending = extension_of(path);
  if (ending == ".gz") return Packing::gzip;
  if (ending == ".zst") return Packing::zstd;
  if (ending == ".bz2") return Packing::bzip2;
  if (ending == ".xz") return Packing::xz;
  return ending == ".zip" ? Packing::zip : Packing::none;
}

std::unique_ptr<ByteSink> packed(std::unique_ptr<ByteSink> file, Packing packing, const std::string& path) {
  if (packing == Packing::none) return file;
  if (packing == Packing::gzip) return gzip_sink(std::move(file));
  const char* const filter = packing == Packing::zstd    ? "zstd"
                             : packing == Packing::bzip2 ? "bzip2"
                             : packing == Packing::xz    ? "xz"
                                                         : nullptr;
  return std::make_unique<LibarchiveSink>(std::move(file), path, filter);
}

}  // namespace xmlmap
