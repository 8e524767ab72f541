#include <bit>
#include <cstdint>
#include <cstring>

#include "io/simd.hpp"
#include "io/text/writing/csv_encoder.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text/writing/csv_encoder_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Most cells are shorter than this, and wider stores would only overlap more.
using Tag = hn::CappedTag<std::uint8_t, 32>;
using Bytes = hn::Vec<Tag>;

HWY_INLINE Bytes copy_vector(const char* from, char* to) {
  const Bytes bytes = hn::LoadU(Tag(), reinterpret_cast<const std::uint8_t*>(from));
  hn::StoreU(bytes, Tag(), reinterpret_cast<std::uint8_t*>(to));
  return bytes;
}

HWY_INLINE std::uint64_t bits_of(hn::Mask<Tag> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Tag(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE std::uint64_t special_bits(Bytes bytes, Bytes delimiters, Bytes quotes) {
  const auto line_ends = hn::Or(hn::Eq(bytes, hn::Set(Tag(), '\n')), hn::Eq(bytes, hn::Set(Tag(), '\r')));
  return bits_of(hn::Or(line_ends, hn::Or(hn::Eq(bytes, delimiters), hn::Eq(bytes, quotes))));
}

/// `count` is at most the size of a vector.
HWY_INLINE std::uint64_t first_bits(std::size_t count) { return (std::uint64_t{1} << count) - 1; }

/// False as soon as the text turns out to need quotes.
HWY_INLINE bool copy_bare(const char* text, std::size_t size, char* out, Bytes delimiters, Bytes quotes) {
  std::size_t at = 0;
  for (; size - at > hn::Lanes(Tag()); at += hn::Lanes(Tag())) {
    if (special_bits(copy_vector(text + at, out + at), delimiters, quotes) != 0) return false;
  }
  return (special_bits(copy_vector(text + at, out + at), delimiters, quotes) & first_bits(size - at)) == 0;
}

/// Doubles the quotes at `bits` of a vector that was just copied, by copying again from each, a byte further on.
HWY_INLINE char* double_quotes(const char* text, std::uint64_t bits, char* out) {
  for (; bits != 0; bits &= bits - 1) {
    const int at = std::countr_zero(bits);
    copy_vector(text + at, ++out + at);
  }
  return out;
}

HWY_INLINE char* copy_quoted(const char* text, std::size_t size, char* out, char quote, Bytes quotes) {
  const std::size_t lanes = hn::Lanes(Tag());
  *out++ = quote;
  for (; size > lanes; text += lanes, size -= lanes) {
    out = double_quotes(text, bits_of(hn::Eq(copy_vector(text, out), quotes)), out) + lanes;
  }
  out = double_quotes(text, bits_of(hn::Eq(copy_vector(text, out), quotes)) & first_bits(size), out) + size;
  *out++ = quote;
  return out;
}

char* encode_csv_to(std::span<const Cell> cells, std::size_t width, char delimiter, char quote,
                    std::string_view newline, char* out) {
  const Bytes delimiters = hn::Set(Tag(), static_cast<std::uint8_t>(delimiter));
  const Bytes quotes = hn::Set(Tag(), static_cast<std::uint8_t>(quote));
  const char line_start = newline.front();
  const char line_end = newline.back();
  const Cell* cell = cells.data();
  for (const Cell* const end = cell + cells.size(); cell != end;) {
    for (const Cell* const row_end = cell + width; cell != row_end; ++cell) {
      const char* const text = cell->data();
      const std::size_t size = cell->size();
      if (size == 0) {
        // A lone null would leave a blank line.
        out[0] = out[1] = quote;
        out += text != nullptr || width == 1 ? 2 : 0;
      } else if (HWY_LIKELY(copy_bare(text, size, out, delimiters, quotes))) {
        out += size;
      } else {
        out = copy_quoted(text, size, out, quote, quotes);
      }
      *out++ = delimiter;
    }
    out[-1] = line_start;
    *out = line_end;
    out += newline.size() - 1;
  }
  return out;
}

}  // namespace
}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(encode_csv_to);

void encode_csv(std::span<const Cell> cells, std::size_t width, char delimiter, char quote, std::string_view newline,
                ByteBuffer& out) {
  std::size_t text_size = 0;
  for (const Cell cell : cells) text_size += cell.size();
  // At worst every byte is a quote, and every cell has two more and a line end.
  char* const start = out.reserve(2 * text_size + 4 * cells.size());
  out.extend(XMLMAP_SIMD_CALL(encode_csv_to)(cells, width, delimiter, quote, newline, start) - start);
}

}  // namespace xmlmap
#endif
