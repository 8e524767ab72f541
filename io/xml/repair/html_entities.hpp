#pragma once

#include <string_view>

namespace xmlmap {

/// The one or two characters that a name stands for in HTML.
struct HtmlEntity {
  char32_t first = 0;
  char32_t second = 0;  ///< 0: none
};

/// Null if HTML has no such name. Any thread.
[[nodiscard]] const HtmlEntity* find_html_entity(std::string_view name);

}  // namespace xmlmap
