#include "io/json/encoder.hpp"
#include "io/simd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/json/encoder_simd.cpp"
// clang-format off
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include <algorithm>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Bytes = hn::CappedTag<std::uint8_t, 32>;

constexpr std::size_t longest_escape = 6;

HWY_INLINE auto load(const char* from) { return hn::LoadU(Bytes(), reinterpret_cast<const std::uint8_t*>(from)); }

/// Copies whole vectors, which the padding of both sides allows.
HWY_INLINE char* put_bare(Cell text, char* out) {
  std::size_t at = 0;
  do {
    hn::StoreU(load(text.data() + at), Bytes(), reinterpret_cast<std::uint8_t*>(out + at));
    at += hn::Lanes(Bytes());
  } while (at < text.size());
  return out + text.size();
}

char* put_escape(char c, char* out) {
  *out++ = '\\';
  const char letter = c == '"' || c == '\\' ? c : c == '\n' ? 'n' : c == '\t' ? 't' : c == '\r' ? 'r' : 'u';
  *out++ = letter;
  if (letter != 'u') return out;
  for (const char digit : {'0', '0', static_cast<char>('0' + c / 16), "0123456789abcdef"[c % 16]}) *out++ = digit;
  return out;
}

HWY_INLINE char* put_string(Cell text, char* out) {
  const Bytes bytes;
  const std::size_t lanes = hn::Lanes(bytes);
  *out++ = '"';
  const char* at = text.data();
  for (std::size_t left = text.size();;) {
    const auto block = load(at);
    hn::StoreU(block, bytes, reinterpret_cast<std::uint8_t*>(out));
    const auto is_control = hn::Eq(hn::And(block, hn::Set(bytes, 0xE0)), hn::Zero(bytes));
    const auto is_mark = hn::Or(hn::Eq(block, hn::Set(bytes, '"')), hn::Eq(block, hn::Set(bytes, '\\')));
    const std::intptr_t special = hn::FindFirstTrue(bytes, hn::Or(is_control, is_mark));
    const std::size_t clean = special < 0 ? lanes : special;
    if (clean >= left) {
      out[left] = '"';
      return out + left + 1;
    }
    out = special < 0 ? out + clean : put_escape(at[clean], out + clean);
    const std::size_t taken = clean + (special < 0 ? 0 : 1);
    at += taken;
    left -= taken;
  }
}

void encode_lines(const TableRows& rows, std::span<const JsonMember> members, ByteBuffer& buffer) {
  std::size_t frame = sizeof "}\n";
  for (const JsonMember& member : members) frame += member.opening.size() + sizeof "null";
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const std::span<const Cell> row = rows.row(index);
    std::size_t text_bytes = 0;
    for (const Cell cell : row) text_bytes += cell.size();
    char* const start = buffer.reserve(frame + longest_escape * text_bytes);
    char* out = start;
    for (const JsonMember& member : members) {
      out = put_bare(member.opening, out);
      const Cell cell = row[member.column];
      if (cell.is_null()) {
        out = std::copy_n("null", 4, out);
      } else if (member.value == JsonMember::Value::string ||
                 (member.value == JsonMember::Value::number_or_string && cell.text().back() > '9')) {
        out = put_string(cell, out);
      } else {
        out = put_bare(cell, out);
      }
    }
    buffer.extend(std::copy_n("}\n", 2, out) - start);
  }
}

void append_string(Cell text, ByteBuffer& buffer) {
  char* const start = buffer.reserve(2 + longest_escape * text.size());
  buffer.extend(put_string(text, start) - start);
}

}  // namespace
}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(encode_lines);
XMLMAP_SIMD_EXPORT(append_string);

void encode_json_lines(const TableRows& rows, std::span<const JsonMember> members, ByteBuffer& out) {
  XMLMAP_SIMD_CALL(encode_lines)(rows, members, out);
}

void append_json_string(Cell text, ByteBuffer& out) { XMLMAP_SIMD_CALL(append_string)(text, out); }

}  // namespace xmlmap
#endif
