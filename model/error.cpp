#include "model/error.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace xmlmap {
namespace {

std::string full_message(const Place& place, const std::string& cause, const std::string& hint) {
  std::string message = place.source.empty() ? cause : place.text() + ": " + cause;
  return hint.empty() ? message : message + "\n  hint: " + hint;
}

}  // namespace

std::string Place::text() const {
  if (line == 0) return source;
  return column == 0 ? fmt::format("{}:{}", source, line) : fmt::format("{}:{}:{}", source, line, column);
}

Error::Error(ErrorCode code, Place place, std::string cause, std::string hint)
    : std::runtime_error(full_message(place, cause, hint)),
      code_(code),
      place_(std::move(place)),
      cause_(std::move(cause)),
      hint_(std::move(hint)) {}

Error system_error(std::string source, std::string_view action, std::string hint) {
  const std::string words = std::generic_category().message(errno);
  return {ErrorCode::io, {std::move(source)}, fmt::format("{}: {}", action, words), std::move(hint)};
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 80;
  std::string shown = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool starts_character = (byte & 0xC0) != 0x80;
    if (shown.size() > longest && starts_character) return shown + "…\"";
    if (c == '\n') {
      shown += "\\n";
    } else if (byte < 0x20 || byte == 0x7F) {
      shown += fmt::format("\\x{:02X}", byte);
    } else {
      shown += c;
    }
  }
  return shown + '"';
}

}  // namespace xmlmap
