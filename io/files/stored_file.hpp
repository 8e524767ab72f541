#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/files/descriptor.hpp"
#include "io/files/input.hpp"
#include "model/error.hpp"

namespace xmlmap {

class Download;

/// A file, object, pipe or "-", byte for byte as it is stored. It reads straight into the caller's buffer.
class StoredFile final : public ByteSource {
 public:
  /// Counts what it reads in `progress->done`. Stops waiting for a pipe once `*cancel` is set.
  StoredFile(const std::string& path, ReadProgress* progress, const std::atomic<bool>* cancel = nullptr);
  /// An object whose download has begun.
  StoredFile(const std::string& path, std::unique_ptr<Download> object, ReadProgress* progress);
  /// A stream of the caller's, which counts as a pipe.
  StoredFile(std::shared_ptr<ByteSource> stream, std::string name, ReadProgress* progress);

  /// Throws at the end of a file that was written to since it was opened.
  std::size_t read(std::span<char> room) override;

  /// Unset for a pipe or device.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_seekable() const { return size_ && file_ && !is_standard_input_; }

 private:
  friend class SeekableFile;

  void open_file(const std::string& path);
  [[nodiscard]] std::size_t read_file(std::span<char> room);
  void wait_for_bytes() const;
  void check_unchanged() const;

  bool is_standard_input_;
  std::string name_;
  Descriptor file_;
  std::shared_ptr<ByteSource> stream_;
  ReadProgress* progress_;
  const std::atomic<bool>* cancel_ = nullptr;
  std::optional<FileStatus> opened_as_;
  std::optional<std::uint64_t> size_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

/// A file to read at any offset, on any thread.
class SeekableFile {
 public:
  /// Shares a file that `is_seekable`.
  explicit SeekableFile(const StoredFile& file);
  /// Copies all of `stream` to a temporary file in `folder`.
  SeekableFile(ByteSource& stream, std::string name, const std::filesystem::path& folder);

  /// Reads at least one byte; 0 at the end. Throws if the file has shrunk.
  [[nodiscard]] std::size_t read(std::uint64_t offset, std::span<char> room) const;
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::string name_;
  Descriptor file_;
  std::uint64_t size_ = 0;
  ReadProgress* progress_ = nullptr;
  mutable std::atomic<std::uint64_t> bytes_read_ = 0;
};

/// The bytes of a file or object from `begin` up to `end`. Throws unless it is still as `status` says.
[[nodiscard]] std::unique_ptr<ByteSource> open_range(const std::string& path, const FileStatus& status,
                                                     std::uint64_t begin, std::uint64_t end);

/// The error for a path that `errno` says cannot be opened, with the nearest name in its folder.
[[nodiscard]] Error cannot_open(const std::string& path);

}  // namespace xmlmap
