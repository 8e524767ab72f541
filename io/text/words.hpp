#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/value/words.hpp"

// Tests on one short, padded text, eight bytes at a time. A flag is the high bit of a byte.

namespace xmlmap::words {

inline constexpr std::size_t size = sizeof(Word);

/// All bits of those bytes of the word at `at` that belong to `text`.
[[nodiscard]] inline Word within(std::string_view text, std::size_t at) {
  return first_bytes(std::min(text.size() - at, size));
}

[[nodiscard]] inline std::uint64_t flag_others(std::uint64_t word, char byte) {
  const std::uint64_t differences = word ^ repeated(byte);
  return (((differences & ~top_bits) + ~top_bits) | differences) & top_bits;
}

/// True if `flags_of(word)` flags a byte of `text`.
template <class Flags>
[[nodiscard]] bool any(std::string_view text, Flags flags_of) {
  std::uint64_t found = 0;
  for (std::size_t at = 0; at < text.size(); at += size) {
    found |= flags_of(load(text.data() + at)) & within(text, at);
  }
  return (found & top_bits) != 0;
}

/// Its time depends on the size alone, so that the processor can foresee it in a column of one width.
[[nodiscard]] inline std::string_view without_trailing(std::string_view text, char byte) {
  std::size_t end = 0;
  for (std::size_t at = 0; at < text.size(); at += size) {
    const std::uint64_t others = flag_others(load(text.data() + at), byte) & within(text, at);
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
