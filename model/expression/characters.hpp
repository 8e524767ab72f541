#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "model/expression/kernel.hpp"
#include "model/limits.hpp"
#include "model/support/utf8.hpp"

// How a function makes the text that it gives.

namespace xmlmap {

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
