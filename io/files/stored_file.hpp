#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/files/descriptor.hpp"
#include "io/files/input.hpp"
#include "model/error.hpp"

namespace xmlmap {

/// A file, pipe or "-", byte for byte as it is stored. It reads straight into the caller's buffer.
class StoredFile final : public ByteSource {
 public:
  /// Counts what it reads in `progress->done`.
  StoredFile(const std::string& path, ReadProgress* progress);

  /// Throws if a file ends short of the size that it had when it was opened.
  std::size_t read(std::span<char> room) override;

  /// Unset for a pipe or device.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return size_; }

 private:
  std::string name_;
  Descriptor file_;
  ReadProgress* progress_;
  std::optional<std::uint64_t> size_;
  std::uint64_t offset_ = 0;
  bool ended_ = false;
};

/// The error for a path that `errno` says cannot be opened, with the nearest name in its folder.
[[nodiscard]] Error cannot_open(const std::string& path);

}  // namespace xmlmap
