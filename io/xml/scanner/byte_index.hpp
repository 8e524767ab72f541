#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>
#include <vector>

namespace xmlmap {

/// One bit for each byte of a text. The bit after its last byte is set, so that every search ends.
class ByteMarks {
 public:
  explicit ByteMarks(const std::uint64_t* words = nullptr) : bytes_(reinterpret_cast<const char*>(words)) {}

  /// The first marked offset from `offset` on.
  [[nodiscard, gnu::always_inline]] std::size_t next(std::size_t offset) const {
    static_assert(std::endian::native == std::endian::little);
    while (true) {
      std::uint64_t bits = 0;
      std::memcpy(&bits, bytes_ + offset / 8, sizeof bits);
      bits >>= offset % 8;
      if (bits != 0) [[likely]] {
        return offset + static_cast<unsigned>(std::countr_zero(bits));
      }
      offset = offset / 8 * 8 + 64;
    }
  }

 private:
  const char* bytes_;
};

/// The scanner's vector pass: where the bytes are that need a closer look. Memory: half of the text's size.
class ByteIndex {
 public:
  /// `text` must be followed by twice `padding` zeros, and be shorter than 4 GiB.
  void build(std::string_view text);

  /// `<`, `&`, a carriage return, and the start of `]]>`.
  [[nodiscard]] ByteMarks text_stops() const { return ByteMarks(text_stops_.data()); }
  /// `<`, `&`, both quotes, and white space other than a space.
  [[nodiscard]] ByteMarks value_stops() const { return ByteMarks(value_stops_.data()); }

  [[nodiscard]] std::size_t newlines_before(std::size_t offset) const {
    std::size_t count = newlines_before_word_[offset / 64];
    // Not every x86-64 can count bits, so std::popcount would be a library call.
    std::uint64_t bits = newlines_[offset / 64] & ((std::uint64_t{1} << offset % 64) - 1);
    bits -= bits >> 1 & 0x5555'5555'5555'5555;
    bits = (bits & 0x3333'3333'3333'3333) + (bits >> 2 & 0x3333'3333'3333'3333);
    return count + (((bits + (bits >> 4)) & 0x0F0F'0F0F'0F0F'0F0F) * 0x0101'0101'0101'0101 >> 56);
  }

  /// The offset of the first byte that is not UTF-8, or that starts a character which XML forbids.
  [[nodiscard]] std::optional<std::size_t> first_forbidden() const { return first_forbidden_; }

 private:
  std::vector<std::uint64_t> text_stops_;
  std::vector<std::uint64_t> value_stops_;
  std::vector<std::uint64_t> newlines_;
  std::vector<std::uint32_t> newlines_before_word_;
  std::optional<std::size_t> first_forbidden_;
};

/// The first offset from `from` on of a character that XML forbids; else the size. `text` is valid UTF-8, and twice
/// `padding` bytes after it can be read.
[[nodiscard]] std::size_t find_forbidden_character(std::string_view text, std::size_t from);

[[nodiscard]] std::size_t count_newlines(std::string_view text);

}  // namespace xmlmap
