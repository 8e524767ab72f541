#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <memory>
#include <string_view>
#include <vector>

namespace xmlmap::xpath {

/// Holds the texts that an evaluation makes. They never move. Unlike an `Arena`, it can drop the latest ones alone, so
/// that a predicate over a million nodes takes no more memory than over one.
class TextStore {
 public:
  struct Mark {
    std::size_t page = 0;
    std::size_t used = 0;
  };

  /// Throws `XPathError` for more than a value may have.
  [[nodiscard]] char* allocate(std::size_t size) {
    if (size >= room_ - top_.used) turn_page(size);
    char* const start = page_ + top_.used;
    top_.used += size;
    return start;
  }
  [[nodiscard]] std::string_view copy(std::string_view text) {
    char* const start = allocate(text.size());
    std::ranges::copy(text, start);
    return {start, text.size()};
  }

  [[nodiscard]] Mark mark() const { return top_; }
  /// Ends the texts made since the mark, but none made before the last `pin`.
  void rewind(Mark mark) {
    if (mark.page != top_.page) return rewind_pages(mark);
    top_.used = floor_.page == top_.page ? std::max(mark.used, floor_.used) : mark.used;
  }
  void pin() { floor_ = top_; }
  /// Ends all texts, and keeps the memory.
  void clear() {
    floor_ = {};
    rewind({});
  }

  /// Throws `XPathError` if a text of that size is more than a value may have.
  static void check_size(std::size_t size);

 private:
  struct Page {
    std::unique_ptr<char[]> bytes;
    std::size_t size = 0;
  };
  void turn_page(std::size_t size);
  void rewind_pages(Mark mark);

  std::vector<Page> pages_;
  char* page_ = nullptr;
  std::size_t room_ = 0;
  Mark top_;
  Mark floor_;
};

}  // namespace xmlmap::xpath
