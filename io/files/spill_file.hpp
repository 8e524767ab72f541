#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/files/descriptor.hpp"

namespace xmlmap {

/// A temporary file with no name, so that not even a killed run leaves it behind. One writer; any thread may read.
class SpillFile {
 public:
  /// An empty `folder` is the system's.
  explicit SpillFile(const std::filesystem::path& folder);

  /// Returns the offset of `bytes`. Nothing is buffered.
  std::uint64_t append(std::string_view bytes);
  /// Fills all of `room`.
  void read(std::uint64_t offset, std::span<char> room) const;
  void clear();
  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] int descriptor() const { return file_.get(); }

 private:
  std::string folder_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

}  // namespace xmlmap
