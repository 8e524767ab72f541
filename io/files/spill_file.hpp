#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "io/files/descriptor.hpp"

namespace xmlmap {

/// Blocks of bytes on disk, in a temporary file that is made for the first of them. The file has no name, so not even a
/// killed run leaves it behind. One writer; any thread may read.
class SpillFile {
 public:
  /// Where a block lies.
  struct Extent {
    std::uint64_t offset = 0;
    std::size_t size = 0;
  };

  /// An empty `folder` is the system's.
  explicit SpillFile(const std::filesystem::path& folder);

  /// Nothing is buffered.
  Extent append(std::string_view bytes);
  /// Puts a block into `buffer`, in place of what that held.
  std::string_view read(Extent extent, ByteBuffer& buffer) const;
  /// Fills all of `room`.
  void read(std::uint64_t offset, std::span<char> room) const;
  void clear();
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  /// Makes the file if need be.
  int descriptor();

 private:
  std::string folder_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace xmlmap
