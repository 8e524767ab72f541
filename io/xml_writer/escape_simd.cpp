#include <algorithm>

#include "io/simd.hpp"
#include "io/xml_writer/escape.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/xml_writer/escape_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Bytes are signed, so that one comparison finds both control characters and those outside ASCII.
using Bytes = hn::CappedTag<std::int8_t, 32>;

HWY_INLINE hn::Vec<Bytes> copy_vector(const char* from, char* to) {
  const auto bytes = hn::LoadU(Bytes(), reinterpret_cast<const std::int8_t*>(from));
  hn::StoreU(bytes, Bytes(), reinterpret_cast<std::int8_t*>(to));
  return bytes;
}

/// Markup characters, and all that are below a space.
HWY_INLINE hn::Mask<Bytes> special(hn::Vec<Bytes> bytes) {
  const auto is = [&](char byte) HWY_ATTR { return hn::Eq(bytes, hn::Set(Bytes(), byte)); };
  return hn::Or(hn::Or(hn::Or(is('<'), is('>')), hn::Or(is('&'), is('"'))), hn::Lt(bytes, hn::Set(Bytes(), ' ')));
}

/// The characters that are written as references at `place`.
HWY_INLINE hn::Mask<Bytes> referenced(hn::Vec<Bytes> bytes, TextPlace place) {
  const auto is = [&](char byte) HWY_ATTR { return hn::Eq(bytes, hn::Set(Bytes(), byte)); };
  const auto anywhere = hn::Or(hn::Or(is('<'), is('>')), hn::Or(is('&'), is('\r')));
  return place == TextPlace::content ? anywhere : hn::Or(hn::Or(anywhere, is('"')), hn::Or(is('\n'), is('\t')));
}

/// The size of the character of two or three bytes that `text` starts with, if XML can hold it for certain; else 0.
HWY_INLINE std::size_t common_character(const char* text) {
  const auto byte = [text](int index) { return static_cast<unsigned char>(text[index]); };
  if ((byte(1) & 0xC0) != 0x80) return 0;
  if (byte(0) >= 0xC2 && byte(0) <= 0xDF) return 2;
  return byte(0) >= 0xE1 && byte(0) <= 0xEC && (byte(2) & 0xC0) == 0x80 ? 3 : 0;
}

HWY_INLINE bool copy_if_plain(Cell cell, char* to) {
  for (std::size_t at = 0; at < cell.size();) {
    const std::intptr_t found = hn::FindFirstTrue(Bytes(), special(copy_vector(cell.data() + at, to + at)));
    if (static_cast<std::size_t>(found) >= cell.size() - at) {
      at += hn::Lanes(Bytes());
      continue;
    }
    at += found;
    const std::size_t size = common_character(cell.data() + at);
    if (size == 0 || at + size > cell.size()) {
      std::memcpy(to, cell.data(), cell.size());
      return false;
    }
    std::memcpy(to + at, cell.data() + at, 4);
    at += size;
  }
  return true;
}

bool pack(ByteBuffer& out, const Cell* cells, std::span<const std::size_t> picked) {
  std::size_t room = 0;
  for (const std::size_t index : picked) room += cells[index].size() + 1 + sizeof(std::uint32_t);
  char* const start = out.reserve(room);
  char* to = start;
  bool all_plain = true;
  for (const std::size_t index : picked) {
    const Cell cell = cells[index];
    char* const text = write_cell_size(to, cell);
    // Read back after the copy, this byte would wait for memory that another core last had.
    const char lead = *to;
    const bool plain = copy_if_plain(cell, text);
    *to = static_cast<char>(lead | (plain && !cell.is_null() ? packed_plain_bit : 0));
    all_plain &= plain;
    to = text + cell.size();
  }
  out.extend(to - start);
  return all_plain;
}

HWY_INLINE char* write_reference(char byte, char* to) {
  const auto write = [to](std::string_view text) { return std::copy(text.begin(), text.end(), to); };
  if (byte == '&') return write("&amp;");
  if (byte == '<') return write("&lt;");
  if (byte == '>') return write("&gt;");
  if (byte == '\r') return write("&#13;");
  if (byte == '"') return write("&quot;");
  return write(byte == '\n' ? "&#10;" : "&#9;");
}

char* escape(const char* from, const char* end, TextPlace place, char* to) {
  while (from < end) {
    const auto bytes = copy_vector(from, to);
    const std::intptr_t found = hn::FindFirstTrue(Bytes(), referenced(bytes, place));
    const std::size_t clean = std::min<std::size_t>(found < 0 ? hn::Lanes(Bytes()) : found, end - from);
    from += clean;
    to += clean;
    if (found >= 0 && from < end) to = write_reference(*from++, to);
  }
  return to;
}

}  // namespace
}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(pack);
XMLMAP_SIMD_EXPORT(escape);

bool pack_cells(ByteBuffer& out, const Cell* cells, std::span<const std::size_t> picked) {
  return XMLMAP_SIMD_CALL(pack)(out, cells, picked);
}

void append_escaped(ByteBuffer& out, Cell text, TextPlace place) {
  // A long text goes in slices, so that room for the worst case stays small.
  constexpr std::size_t slice = 4096;
  constexpr std::size_t longest_reference = 6;
  for (std::size_t at = 0; at < text.size(); at += slice) {
    const std::size_t size = std::min(slice, text.size() - at);
    char* const start = out.reserve(size * longest_reference);
    out.extend(XMLMAP_SIMD_CALL(escape)(text.data() + at, text.data() + at + size, place, start) - start);
  }
}

}  // namespace xmlmap
#endif
