#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <string_view>
#include <vector>

namespace xmlmap {

/// This many bytes can be read past the end of every cell and buffer, so that vector loops need no scalar tail.
inline constexpr std::size_t padding = 64;

/// Copies bytes where both sides are padded, without a call for the short runs that most are.
[[gnu::always_inline]] inline char* copy_padded(char* to, std::string_view from) {
  constexpr std::size_t usual = 32;
  std::memcpy(to, from.data(), usual);
  if (from.size() > usual) {
    std::memcpy(to + usual, from.data() + usual, usual);
    if (from.size() > 2 * usual) std::memcpy(to + 2 * usual, from.data() + 2 * usual, from.size() - 2 * usual);
  }
  return to + from.size();
}

/// A value or null. It views UTF-8 that someone else owns; a typed value is in its plain form (see `ValueReader`).
class Cell {
 public:
  /// Null.
  constexpr Cell() = default;

  /// `text` must lie in an `Arena`, a `ByteBuffer` or another cell, all of which are padded.
  static Cell padded(std::string_view text) { return {text.data(), text.size()}; }
  static Cell empty() { return {nothing, 0}; }

  [[nodiscard]] bool is_null() const { return data_ == nullptr; }
  /// Empty for null.
  [[nodiscard]] std::string_view text() const { return {data_, size_}; }
  [[nodiscard]] const char* data() const { return data_; }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// By spelling; null equals null.
  friend bool operator==(Cell a, Cell b) { return a.is_null() == b.is_null() && a.text() == b.text(); }

 private:
  Cell(const char* data, std::size_t size) : data_(data), size_(size) {}

  static constexpr char nothing[padding] = {};
  const char* data_ = nullptr;
  std::size_t size_ = 0;
};

/// Padded storage for cells. They never move, also when the arena does, and last until `clear()`. One thread.
class Arena {
 public:
  /// Room for `size` bytes and `padding` more, all writable. `keep` says how many were used.
  [[nodiscard]] char* reserve(std::size_t size) {
    if (size + padding > room_) grow(size);
    return next_;
  }
  Cell keep(std::size_t size) {
    const Cell cell = Cell::padded({next_, size});
    next_ += size;
    room_ -= size;
    return cell;
  }

  Cell copy(std::string_view text) {
    if (text.empty()) return Cell::empty();
    std::memcpy(reserve(text.size()), text.data(), text.size());
    return keep(text.size());
  }
  Cell copy(Cell cell) { return cell.is_null() ? cell : copy(cell.text()); }

  /// Ends all cells, and keeps the memory for the next ones.
  void clear();
  /// The memory held.
  [[nodiscard]] std::size_t capacity() const;

 private:
  struct Page {
    std::unique_ptr<char[]> bytes;
    std::size_t size = 0;
  };
  void grow(std::size_t size);

  std::vector<Page> pages_;
  std::size_t pages_used_ = 0;
  char* next_ = nullptr;
  std::size_t room_ = 0;
};

}  // namespace xmlmap
