#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

#include "io/bytes.hpp"
#include "model/limits.hpp"

namespace xmlmap {

/// Cuts a stream of UTF-8 into blocks of whole lines, without any byte-order mark. One thread.
class LineBlocks {
 public:
  LineBlocks(std::unique_ptr<ByteSource> stream, std::string name, const Limits& limits);

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The first block, which is padded. Valid until `next`.
  [[nodiscard]] std::string_view head() const { return ahead_.view().substr(0, head_size_); }
  /// Refills `block`, and returns the number of its first line. The block is empty only at the end.
  std::uint64_t next(ByteBuffer& block);

 private:
  /// Reads on until `buffer` has a block, and returns its size.
  std::size_t fill(ByteBuffer& buffer);

  std::unique_ptr<ByteSource> stream_;
  std::string name_;
  std::size_t longest_line_;
  ByteBuffer ahead_;
  std::size_t head_size_ = 0;
  bool ended_ = false;
  std::uint64_t line_ = 1;
};

/// Takes the first line off `text`, without its end.
[[nodiscard]] inline std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

[[nodiscard]] inline bool is_blank_line(std::string_view line) {
  return !line.starts_with('{') && line.find_first_not_of(" \t\r") == std::string_view::npos;
}

}  // namespace xmlmap
