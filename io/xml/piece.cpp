#include "io/xml/piece.hpp"

#include <fmt/core.h>

#include "io/encoding.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

bool starts_with_noncharacter(std::string_view text) {
  return text.starts_with("\uFFFE") || text.starts_with("\uFFFF");
}

Piece::Flaw flaw_at(std::string_view rest, std::uint64_t line, const RepairPolicy& repair) {
  const auto byte = static_cast<unsigned char>(rest[0]);
  const bool is_noncharacter = starts_with_noncharacter(rest);
  if (byte >= 0x80 && !is_noncharacter) {
    return {
        line, fmt::format("the byte 0x{:02X} is not UTF-8", byte),
        repair.is_choice
            ? "state the file's real encoding, as in --xml-encoding windows-1252"
            : R"(state the file's encoding in its first line, as in <?xml version="1.0" encoding="windows-1252"?>)"};
  }
  const unsigned character = is_noncharacter ? 0xFFFE + (rest[2] & 1) : byte;
  return {line, fmt::format("XML does not allow the character U+{:04X}", character),
          repair.hint(Repair::all, "remove it from the document")};
}

/// Drops them up to the first byte that is not UTF-8, which must stay a flaw. Returns how many there were.
std::size_t drop_forbidden_characters(ByteBuffer& bytes, std::size_t first) {
  const std::string_view text = bytes.view();
  const std::string_view valid = text.substr(0, find_invalid_utf8(text).value_or(text.size()));
  std::size_t count = 0;
  std::size_t kept = first;
  for (std::size_t at = first; at < valid.size(); ++count) {
    at += starts_with_noncharacter(valid.substr(at)) ? 3 : 1;
    const std::size_t next = find_forbidden_character(valid, at);
    const std::size_t size = (next == valid.size() ? text.size() : next) - at;
    std::memmove(bytes.data() + kept, text.data() + at, size);
    kept += size;
    at = next;
  }
  if (count > 0) bytes.truncate(kept);
  return count;
}

}  // namespace

void Piece::prepare() {
  decoded.clear();
  flaw.reset();
  const auto build_index = [&] {
    std::memset(bytes.reserve(padding), 0, 2 * padding);
    index.build(bytes.view());
    return index.first_forbidden();
  };
  std::optional<std::size_t> forbidden = build_index();
  if (forbidden && repair.allows(RepairKind::forbidden_character)) {
    if (const std::size_t count = drop_forbidden_characters(bytes, *forbidden); count > 0) {
      repairs.add(RepairKind::forbidden_character, line_at(*forbidden), count);
      forbidden = build_index();
    }
  }
  if (!forbidden) return;

  flaw = flaw_at(bytes.view().substr(*forbidden), line_at(*forbidden), repair);
  const std::size_t markup = bytes.view().rfind('<', *forbidden);
  bytes.truncate(markup == std::string_view::npos ? 0 : markup);
  std::memset(bytes.reserve(0), 0, padding);
  is_last = false;
}

void Piece::check(const std::string& source) const {
  if (flaw) throw Error(ErrorCode::malformed, {source, flaw->line}, flaw->cause, flaw->hint);
}

}  // namespace xmlmap
