#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "model/expression/kernel.hpp"
#include "model/limits.hpp"

// Expressions count in characters, and cells are valid UTF-8.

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

/// A part of an operand's text, which is padded as the operand is.
[[nodiscard]] inline Value part_of_text(std::string_view part) { return Value(Cell::padded(part)); }

/// The text that `parts` hands to its argument piece by piece. It is called twice, first to learn the size.
template <class Parts>
[[nodiscard]] Value assembled(const Operands& in, const Parts& parts) {
  std::size_t size = 0;
  parts([&](std::string_view part) { size += part.size(); });
  if (size > Limits().value_bytes) return in.fault("the text would be longer than a value may be");
  char* out = in.arena().reserve(size);
  parts([&](std::string_view part) { out = std::ranges::copy(part, out).out; });
  return Value(in.arena().keep(size));
}

}  // namespace xmlmap
