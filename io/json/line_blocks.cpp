#include "io/json/line_blocks.hpp"

#include <fmt/core.h>

#include <utility>

#include "io/encoding.hpp"
#include "io/files/packed/unpack.hpp"
#include "io/text/file_format.hpp"
#include "io/text/scan.hpp"

namespace xmlmap {

LineBlocks::LineBlocks(std::unique_ptr<ByteSource> stream, std::string name, const Limits& limits)
    : stream_(std::move(stream)), name_(std::move(name)), longest_line_(limits.value_bytes) {
  const std::string start = peek(stream_, utf8_byte_order_mark.size());
  // Windows PowerShell saves all that it redirects so.
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF"))
    stream_ = decode(std::move(stream_), "UTF-16", name_);
  if (start == utf8_byte_order_mark) stream_->read_more(ahead_, start.size());
  ahead_.clear();
  head_size_ = fill(ahead_);
}

std::size_t LineBlocks::fill(ByteBuffer& buffer) {
  constexpr std::size_t block_bytes = 128 << 10;
  for (std::size_t searched = 0;; searched = buffer.size()) {
    const bool has_enough = searched == 0 && buffer.size() >= block_bytes;
    if (!ended_ && !has_enough) ended_ = !stream_->read_more(buffer, block_bytes);
    const std::string_view fresh = buffer.view().substr(searched);
    if (searched + std::min(fresh.find('\n'), fresh.size()) > longest_line_) {
      throw Error(ErrorCode::limit, {name_, line_},
                  fmt::format("the line is longer than the limit of {} bytes", longest_line_),
                  "put each object on a line of its own: jq -c '.[]'; or raise --max-value");
    }
    if (ended_) return buffer.size();
    if (const std::size_t last = fresh.rfind('\n'); last != std::string_view::npos) return searched + last + 1;
  }
}

std::uint64_t LineBlocks::next(ByteBuffer& block) {
  std::swap(block, ahead_);
  const std::size_t size = fill(block);
  ahead_.clear();
  ahead_.append(block.view().substr(size));
  block.truncate(size);
  return std::exchange(line_, line_ + count_lines(block.view()));
}

}  // namespace xmlmap
