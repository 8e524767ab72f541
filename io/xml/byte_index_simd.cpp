#include <algorithm>

#include "io/encoding.hpp"
#include "io/xml/byte_index.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/xml/byte_index_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<std::uint8_t, 64>;

HWY_INLINE std::uint64_t bits_of(hn::Mask<Bytes> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// A bit for each of the 64 bytes at `at` that equals `byte`.
HWY_INLINE std::uint64_t equal_to(const std::uint8_t* at, std::uint8_t byte) {
  std::uint64_t bits = 0;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(Bytes())) {
    bits |= bits_of(hn::Eq(hn::LoadU(Bytes(), at + lane), hn::Set(Bytes(), byte))) << lane;
  }
  return bits;
}

/// The same for those below `limit` when read as signed, which bytes beyond ASCII always are.
HWY_INLINE std::uint64_t signed_below(const std::uint8_t* at, std::int8_t limit) {
  const hn::RebindToSigned<Bytes> as_signed;
  std::uint64_t bits = 0;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(Bytes())) {
    const auto below = hn::Lt(hn::BitCast(as_signed, hn::LoadU(Bytes(), at + lane)), hn::Set(as_signed, limit));
    bits |= bits_of(hn::RebindMask(Bytes(), below)) << lane;
  }
  return bits;
}

/// Returns the offset of the first forbidden character, else the size.
std::size_t index_xml_bytes(std::string_view text, std::uint64_t* HWY_RESTRICT text_stops,
                            std::uint64_t* HWY_RESTRICT value_stops, std::uint64_t* HWY_RESTRICT newlines,
                            std::uint32_t* HWY_RESTRICT newlines_before, bool& is_ascii) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t first_forbidden = text.size();
  std::uint64_t all_high = 0;
  std::uint32_t lines = 0;
  for (std::size_t word = 0; word <= text.size() / 64; ++word) {
    const std::uint8_t* at = bytes + word * 64;
    const std::uint64_t high = signed_below(at, 0);
    const std::uint64_t controls = signed_below(at, ' ') & ~high;
    const std::uint64_t markup = equal_to(at, '<') | equal_to(at, '&');
    const std::uint64_t returns = equal_to(at, '\r');
    const std::uint64_t feeds = equal_to(at, '\n');
    text_stops[word] = markup | returns;
    value_stops[word] = markup | controls | equal_to(at, '"') | equal_to(at, '\'');
    newlines[word] = feeds;
    newlines_before[word] = lines;
    lines += hwy::PopCount(feeds);
    all_high |= high;

    std::uint64_t forbidden = controls & ~(returns | feeds | equal_to(at, '\t'));
    if (word * 64 + 1 < text.size()) {
      text_stops[word] |= equal_to(at, ']') & equal_to(at + 1, ']') & equal_to(at + 2, '>');
      const std::uint64_t top_of_plane = equal_to(at, 0xEF) & equal_to(at + 1, 0xBF);
      if (HWY_UNLIKELY(top_of_plane)) forbidden |= top_of_plane & (equal_to(at + 2, 0xBE) | equal_to(at + 2, 0xBF));
    }
    if (HWY_UNLIKELY(forbidden)) first_forbidden = std::min(first_forbidden, word * 64 + std::countr_zero(forbidden));
  }
  is_ascii = all_high == 0;
  return first_forbidden;
}

std::size_t count_line_feeds(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t count = 0;
  std::size_t offset = 0;
  for (; offset + 64 <= text.size(); offset += 64) count += hwy::PopCount(equal_to(bytes + offset, '\n'));
  return count + std::count(text.begin() + offset, text.end(), '\n');
}

}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

HWY_EXPORT(index_xml_bytes);
HWY_EXPORT(count_line_feeds);

void ByteIndex::build(std::string_view text) {
  // One word for the mark at the end, and one that an unaligned read of that word reaches into.
  const std::size_t words = text.size() / 64 + 2;
  if (words > text_stops_.size()) {
    for (auto* marks : {&text_stops_, &value_stops_, &newlines_}) marks->resize(words);
    newlines_before_word_.resize(words);
  }
  bool is_ascii = true;
  std::size_t forbidden = HWY_DYNAMIC_DISPATCH(index_xml_bytes)(
      text, text_stops_.data(), value_stops_.data(), newlines_.data(), newlines_before_word_.data(), is_ascii);
  for (auto* marks : {&text_stops_, &value_stops_}) (*marks)[text.size() / 64] |= std::uint64_t{1} << text.size() % 64;

  if (!is_ascii) forbidden = std::min(forbidden, find_invalid_utf8(text).value_or(forbidden));
  first_forbidden_ = forbidden < text.size() ? std::optional(forbidden) : std::nullopt;
}

std::size_t count_newlines(std::string_view text) { return HWY_DYNAMIC_DISPATCH(count_line_feeds)(text); }

}  // namespace xmlmap
#endif
