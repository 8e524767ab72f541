#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

// For settings and names. The values in rows go through `ValueReader`.

namespace xmlmap {

/// Nothing unless all of `text` is such a number.
template <class Number = std::int64_t>
[[nodiscard]] std::optional<Number> whole_number(std::string_view text) {
  Number number = 0;
  const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
  return fault == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

[[nodiscard]] inline std::string_view without_outer_space(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  const std::size_t first = text.find_first_not_of(space);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(space) - first + 1);
}

}  // namespace xmlmap
