#pragma once

#include <string>
#include <string_view>

namespace xmlmap {

/// Appends UTF-8 `text` to `out` in ASCII, as ICU spells it: ß is ss, Ł is L, Ж is Z. Stops at a character that has no
/// such spelling, and returns that; else an empty text. Any thread.
[[nodiscard]] std::string append_in_ascii(std::string_view text, std::string& out);

}  // namespace xmlmap
