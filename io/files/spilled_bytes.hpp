#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "io/files/spill_file.hpp"

namespace xmlmap {

/// Reads a stretch of a file that outlives it.
class SpilledBytes final : public ByteSource {
 public:
  SpilledBytes(const SpillFile& file, std::uint64_t begin, std::uint64_t end) : file_(file), at_(begin), end_(end) {}

  std::size_t read(std::span<char> room) override {
    const std::size_t count = std::min<std::uint64_t>(room.size(), end_ - at_);
    if (count > 0) file_.read(at_, room.first(count));
    at_ += count;
    return count;
  }

 private:
  const SpillFile& file_;
  std::uint64_t at_;
  std::uint64_t end_;
};

}  // namespace xmlmap
