#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace xmlmap {

/// The candidate that `word` is most likely a slip for, if any is close enough to suggest.
[[nodiscard]] std::optional<std::string> nearest_word(std::string_view word, std::span<const std::string> candidates);

}  // namespace xmlmap
