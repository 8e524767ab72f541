#include <bit>
#include <cstdint>
#include <cstring>

#include "io/simd.hpp"
#include "io/text/scan.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/text/scan_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t stride = 64;

/// A bit for each of the `stride` bytes at `text` that equals `byte`.
HWY_INLINE std::uint64_t bits_of(const char* text, char byte) {
  const hn::CappedTag<std::uint8_t, stride> tag;
  const auto wanted = hn::Set(tag, static_cast<std::uint8_t>(byte));
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (std::size_t at = 0; at < stride; at += hn::Lanes(tag)) {
    std::uint64_t part = 0;
    const auto bytes = hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text) + at);
    hn::StoreMaskBits(tag, hn::Eq(bytes, wanted), reinterpret_cast<std::uint8_t*>(&part));
    bits |= part << at;
  }
  return bits;
}

HWY_INLINE std::uint64_t first_bits(std::size_t count) {
  return count >= stride ? ~std::uint64_t{0} : (std::uint64_t{1} << count) - 1;
}

/// Each bit says whether an odd number of bits is set up to and including it.
HWY_INLINE std::uint64_t running_parity(std::uint64_t bits) {
#pragma GCC unroll 6
  for (std::size_t shift = 1; shift < stride; shift *= 2) bits ^= bits << shift;
  return bits;
}

std::size_t count_lines_in(std::string_view text) {
  std::size_t count = 0;
  std::uint64_t after_return = 0;
  for (std::size_t at = 0; at < text.size(); at += stride) {
    const std::uint64_t returns = bits_of(text.data() + at, '\r');
    const std::uint64_t feeds = bits_of(text.data() + at, '\n') & ~(returns << 1 | after_return);
    count += hwy::PopCount((returns | feeds) & first_bits(text.size() - at));
    after_return = returns >> (stride - 1);
  }
  return count;
}

void mark_bytes_in(std::string_view text, std::string_view wanted, char* marks) {
  for (std::size_t at = 0; at < text.size(); at += stride) {
    const char* bytes = text.data() + at;
    std::uint64_t bits = bits_of(bytes, '\n') | bits_of(bytes, '\r') | ~first_bits(text.size() - at);
    for (const char byte : wanted) bits |= bits_of(bytes, byte);
    std::memcpy(marks + at / 8, &bits, sizeof bits);
  }
}

/// SIZE_MAX for a quote inside a bare field.
std::size_t end_of_last_row_in(std::string_view text, char delimiter, char quote) {
  std::size_t end = 0;
  std::uint64_t was_inside = 0;
  std::uint64_t may_open = 1;
  for (std::size_t at = 0; at < text.size(); at += stride) {
    const char* bytes = text.data() + at;
    const std::uint64_t valid = first_bits(text.size() - at);
    const std::uint64_t quotes = bits_of(bytes, quote) & valid;
    const std::uint64_t line_ends = (bits_of(bytes, '\n') | bits_of(bytes, '\r')) & valid;
    const std::uint64_t openers = quotes | line_ends | bits_of(bytes, delimiter);
    const std::uint64_t inside = running_parity(quotes) ^ was_inside;
    if ((quotes & inside & ~(openers << 1 | may_open)) != 0) return SIZE_MAX;
    const std::uint64_t row_ends = line_ends & ~inside;
    end = row_ends != 0 ? at + std::bit_width(row_ends) : end;
    was_inside = 0 - (inside >> (stride - 1));
    may_open = openers >> (stride - 1);
  }
  return end;
}

}  // namespace
}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(count_lines_in);
XMLMAP_SIMD_EXPORT(mark_bytes_in);
XMLMAP_SIMD_EXPORT(end_of_last_row_in);

std::size_t count_lines(std::string_view text) { return XMLMAP_SIMD_CALL(count_lines_in)(text); }

void mark_bytes(std::string_view text, std::string_view wanted, ByteBuffer& marks) {
  marks.clear();
  char* bits = marks.reserve(text.size() / 8);
  std::memset(bits + text.size() / 8, 0xFF, padding);
  XMLMAP_SIMD_CALL(mark_bytes_in)(text, wanted, bits);
}

std::optional<std::size_t> end_of_last_row(std::string_view text, char delimiter, char quote) {
  const std::size_t end = XMLMAP_SIMD_CALL(end_of_last_row_in)(text, delimiter, quote);
  return end == SIZE_MAX ? std::nullopt : std::optional(end);
}

}  // namespace xmlmap
#endif
