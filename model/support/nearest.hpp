#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace xmlmap {

/// The candidate that `word` is most likely a slip for, if any is close enough to suggest.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

/// A hint for an unknown word: "did you mean b?", else "expected a, b or c". Empty if there are no candidates.
[[nodiscard]] std::string suggestion(std::string_view word, std::span<const std::string> candidates);

/// With its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view word);

}  // namespace xmlmap
