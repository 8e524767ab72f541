#include "studio/embedded.hpp"

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define XMLMAP_EMBED(name, file)                                                    \
  asm(".pushsection .rodata\n"                                                      \
      "xmlmap_" #name "_begin: .incbin \"" file "\"\n"                              \
      "xmlmap_" #name "_end: .popsection");                                         \
  extern "C" [[gnu::visibility("hidden")]] const char xmlmap_##name##_begin[];      \
  extern "C" [[gnu::visibility("hidden")]] const char xmlmap_##name##_end[];        \
  std::string_view name() { return {xmlmap_##name##_begin, xmlmap_##name##_end}; }
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

namespace xmlmap::studio::embedded {

XMLMAP_EMBED(page, XMLMAP_PAGE "/index.html")
XMLMAP_EMBED(script, XMLMAP_BUILT "/main.js")
XMLMAP_EMBED(styles, XMLMAP_BUILT "/main.css")

}  // namespace xmlmap::studio::embedded
