#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

namespace xmlmap {

/// A temporary file with no name, so that not even a killed run leaves it behind. One writer; any thread may read.
class SpillFile {
 public:
  /// An empty `folder` is the system's.
  explicit SpillFile(const std::filesystem::path& folder);
  ~SpillFile();
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  /// Returns the offset of `bytes`. Nothing is buffered.
  std::uint64_t append(std::string_view bytes);
  /// Fills all of `room`.
  void read(std::uint64_t offset, std::span<char> room) const;
  void clear();
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::filesystem::path folder_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
};

}  // namespace xmlmap
