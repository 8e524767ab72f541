#include "model/error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include "model/support/utf8.hpp"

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
    if (shown.size() > longest && starts_character(c)) return shown + "…\"";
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

std::string counted(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string some_of(const std::vector<std::string>& names, std::size_t most) {
  const std::size_t shown = std::min(names.size(), most);
  const std::string list = fmt::format("{}", fmt::join(names.data(), names.data() + shown, ", "));
  return names.size() > shown ? fmt::format("{} and {} more", list, names.size() - shown) : list;
}

}  // namespace xmlmap
