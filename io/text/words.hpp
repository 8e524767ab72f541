#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

// Tests on one short, padded text, eight bytes at a time. A flag is the high bit of a byte.

namespace xmlmap::words {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::size_t size = 8;
inline constexpr std::uint64_t each_byte = 0x0101010101010101;
inline constexpr std::uint64_t all_flags = each_byte * 0x80;

[[nodiscard]] inline std::uint64_t load(const char* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, size);
  return word;
}

/// All bits of the first `count` bytes, of which there is at least one.
[[nodiscard]] inline std::uint64_t first_bytes(std::size_t count) {
  return ~std::uint64_t{0} >> (8 * (size - std::min(count, size)));
}

[[nodiscard]] inline std::uint64_t flag_others(std::uint64_t word, char byte) {
  const std::uint64_t differences = word ^ (each_byte * static_cast<unsigned char>(byte));
  return (((differences & ~all_flags) + ~all_flags) | differences) & all_flags;
}

/// True if `flags_of(word)` flags a byte of `text`.
template <class Flags>
[[nodiscard]] bool any(std::string_view text, Flags flags_of) {
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < text.size(); at += size) {
    found |= flags_of(load(text.data() + at)) & first_bytes(text.size() - at);
  }
  return (found & all_flags) != 0;
}

/// Its time depends on the size alone, so that the processor can foresee it in a column of one width.
[[nodiscard]] inline std::string_view without_trailing(std::string_view text, char byte) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size(); at += size) {
    const std::uint64_t others = flag_others(load(text.data() + at), byte) & first_bytes(text.size() - at);
    const std::size_t word_end = at + std::bit_width(others | 1) / 8;
    end = std::max(end, word_end & (0 - std::size_t{others != 0}));
  }
  return {text.data(), end};
}

[[nodiscard]] inline std::string_view without_leading(std::string_view text, char byte) {
  std::size_t start = text.size();
  for (std::size_t at = 0; at < text.size(); at += size) {
    const std::uint64_t others = flag_others(load(text.data() + at), byte);
    const std::size_t word_start = at + std::countr_zero(others | std::uint64_t{1} << 63) / 8;
    start = std::min(start, word_start | (0 - std::size_t{others == 0}));
  }
  return {text.data() + start, text.size() - start};
}

}  // namespace xmlmap::words
