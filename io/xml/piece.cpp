#include "io/xml/piece.hpp"

#include <fmt/core.h>

#include "model/error.hpp"

namespace xmlmap {
namespace {

Piece::Flaw flaw_at(std::string_view rest, std::uint64_t line) {
  const auto byte = static_cast<unsigned char>(rest[0]);
  const bool is_noncharacter = rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF");
  if (byte >= 0x80 && !is_noncharacter) {
    return {line, fmt::format("the byte 0x{:02X} is not UTF-8", byte),
            R"(state the file's encoding in its first line, as in <?xml version="1.0" encoding="windows-1252"?>)"};
  }
  const unsigned character = is_noncharacter ? 0xFFFE + (rest[2] & 1) : byte;
  return {line, fmt::format("XML does not allow the character U+{:04X}", character), "remove it from the document"};
}

}  // namespace

void Piece::prepare() {
  decoded.clear();
  flaw.reset();
  std::memset(bytes.reserve(padding), 0, 2 * padding);
  index.build(bytes.view());
  const std::optional<std::size_t> forbidden = index.first_forbidden();
  if (!forbidden) return;

  flaw = flaw_at(bytes.view().substr(*forbidden), line_at(*forbidden));
  const std::size_t markup = bytes.view().rfind('<', *forbidden);
  bytes.truncate(markup == std::string_view::npos ? 0 : markup);
  std::memset(bytes.reserve(0), 0, padding);
  is_last = false;
}

void Piece::check(const std::string& source) const {
  if (flaw) throw Error(ErrorCode::malformed, {source, flaw->line}, flaw->cause, flaw->hint);
}

}  // namespace xmlmap
