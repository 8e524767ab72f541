#include "io/xml/characters.hpp"

namespace xmlmap {

std::size_t copy_with_unix_newlines(std::string_view text, char* out) {
  std::size_t size = 0;
  for (std::size_t stop = 0; (stop = text.find('\r')) != std::string_view::npos;) {
    size += text.copy(out + size, stop);
    text.remove_prefix(stop + 1);
    if (!text.starts_with('\n')) out[size++] = '\n';
  }
  return size + text.copy(out + size, text.size());
}

}  // namespace xmlmap
