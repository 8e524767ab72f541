#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

// Counting and cutting valid UTF-8.

namespace xmlmap {

[[nodiscard]] inline bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }

[[nodiscard]] inline std::int64_t count_characters(std::string_view text) {
  return std::ranges::count_if(text, starts_character);
}

/// The first `count` characters, or as many as there are.
[[nodiscard]] inline std::string_view first_characters(std::string_view text, std::int64_t count) {
  std::size_t size = 0;
  while (size < text.size() && (!starts_character(text[size]) || count-- > 0)) ++size;
  return text.substr(0, size);
}

/// As much of the start of `text` as fits.
[[nodiscard]] inline std::string_view whole_characters(std::string_view text, std::size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() && !starts_character(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

}  // namespace xmlmap
