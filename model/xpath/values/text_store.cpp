#include "model/xpath/values/text_store.hpp"

#include <fmt/core.h>

#include "model/limits.hpp"
#include "model/xpath/error.hpp"

namespace xmlmap::xpath {

void TextStore::check_size(std::size_t size) {
  if (size <= Limits().value_bytes) return;
  throw XPathError("XPDY0130", fmt::format("a string would be longer than {} MB", Limits().value_bytes >> 20));
}

void TextStore::turn_page(std::size_t size) {
  check_size(size);
  const std::size_t next = pages_.empty() ? 0 : top_.page + 1;
  if (next == pages_.size()) pages_.emplace_back();
  Page& page = pages_[next];
  if (page.size <= size) {
    const std::size_t wanted = std::max(size + 1, std::size_t{256} << std::min<std::size_t>(2 * next, 12));
    page = {.bytes = std::make_unique_for_overwrite<char[]>(wanted), .size = wanted};
  }
  page_ = page.bytes.get();
  room_ = page.size;
  top_ = {.page = next};
}

void TextStore::rewind_pages(Mark mark) {
  const bool is_pinned = floor_.page > mark.page || (floor_.page == mark.page && floor_.used > mark.used);
  top_ = is_pinned ? floor_ : mark;
  page_ = pages_[top_.page].bytes.get();
  room_ = pages_[top_.page].size;
}

}  // namespace xmlmap::xpath
