#include "model/value/cell.hpp"

#include <algorithm>

namespace xmlmap {

void Arena::grow(std::size_t size) {
  // Pages start small, since many arenas hold only a few constants.
  const std::size_t usual = std::size_t{1024} << std::min<std::size_t>(2 * pages_used_, 6);
  if (pages_used_ == pages_.size()) pages_.emplace_back();
  Page& page = pages_[pages_used_++];
  if (page.size < size + padding) {
    page.size = std::max(usual, size + padding);
    page.bytes = std::make_unique_for_overwrite<char[]>(page.size);
  }
  next_ = page.bytes.get();
  room_ = page.size;
}

void Arena::clear() {
  pages_.resize(pages_used_);
  pages_used_ = 0;
  next_ = nullptr;
  room_ = 0;
}

std::size_t Arena::capacity() const {
  std::size_t total = 0;
  for (const Page& page : pages_) total += page.size;
  return total;
}

}  // namespace xmlmap
