#include <algorithm>

#include "io/encoding.hpp"
#include "io/simd.hpp"
#include "io/xml/scanner/byte_index.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/xml/scanner/byte_index_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Bytes = hn::CappedTag<std::uint8_t, 64>;

using Mask = hn::Mask<Bytes>;

HWY_INLINE std::uint64_t bits_of(Mask mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(Bytes(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE Mask is(const std::uint8_t* at, std::uint8_t byte) {
  return hn::Eq(hn::LoadU(Bytes(), at), hn::Set(Bytes(), byte));
}

/// A bit for each of 64 bytes.
struct WordMarks {
  std::uint64_t text_stops = 0;
  std::uint64_t value_stops = 0;
  std::uint64_t newlines = 0;
  std::uint64_t suspects = 0;  ///< control characters that XML forbids, and what may be U+FFFE or U+FFFF
};

HWY_INLINE WordMarks marks_of_word(const std::uint8_t* word, hn::Vec<Bytes>& all_bytes) {
  WordMarks marks;
  for (std::size_t lane = 0; lane < 64; lane += hn::Lanes(Bytes())) {
    const std::uint8_t* at = word + lane;
    const hn::Vec<Bytes> bytes = hn::LoadU(Bytes(), at);
    const Mask controls = hn::Eq(hn::And(bytes, hn::Set(Bytes(), 0xE0)), hn::Zero(Bytes()));
    const Mask markup = hn::Or(is(at, '<'), is(at, '&'));
    const Mask returns = is(at, '\r');
    const Mask feeds = is(at, '\n');
    const Mask section_ends = hn::And(is(at, ']'), hn::And(is(at + 1, ']'), is(at + 2, '>')));
    const Mask forbidden = hn::AndNot(hn::Or(hn::Or(returns, feeds), is(at, '\t')), controls);
    marks.text_stops |= bits_of(hn::Or(hn::Or(markup, returns), section_ends)) << lane;
    marks.value_stops |= bits_of(hn::Or(hn::Or(markup, controls), hn::Or(is(at, '"'), is(at, '\'')))) << lane;
    marks.newlines |= bits_of(feeds) << lane;
    marks.suspects |= bits_of(hn::Or(forbidden, hn::And(is(at, 0xEF), is(at + 1, 0xBF)))) << lane;
    all_bytes = hn::Or(all_bytes, bytes);
  }
  return marks;
}

std::size_t first_forbidden_of(const std::uint8_t* bytes, std::size_t offset, std::uint64_t suspects) {
  for (; suspects != 0; suspects &= suspects - 1) {
    const std::size_t at = offset + std::countr_zero(suspects);
    if (bytes[at] != 0xEF || bytes[at + 2] == 0xBE || bytes[at + 2] == 0xBF) return at;
  }
  return SIZE_MAX;
}

/// Returns the offset of the first forbidden character, else at least the size.
std::size_t index_xml_bytes(std::string_view text, std::uint64_t* HWY_RESTRICT text_stops,
                            std::uint64_t* HWY_RESTRICT value_stops, std::uint64_t* HWY_RESTRICT newlines,
                            std::uint32_t* HWY_RESTRICT newlines_before, bool& is_ascii) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t first_forbidden = SIZE_MAX;
  hn::Vec<Bytes> all_bytes = hn::Zero(Bytes());
  std::uint32_t lines = 0;
  for (std::size_t word = 0; word <= text.size() / 64; ++word) {
    const WordMarks marks = marks_of_word(bytes + word * 64, all_bytes);
    text_stops[word] = marks.text_stops;
    value_stops[word] = marks.value_stops;
    newlines[word] = marks.newlines;
    newlines_before[word] = lines;
    lines += hwy::PopCount(marks.newlines);
    if (HWY_UNLIKELY(marks.suspects != 0)) {
      first_forbidden = std::min(first_forbidden, first_forbidden_of(bytes, word * 64, marks.suspects));
    }
  }
  is_ascii = hn::AllFalse(Bytes(), hn::TestBit(all_bytes, hn::Set(Bytes(), 0x80)));
  return first_forbidden;
}

std::size_t next_forbidden(std::string_view text, std::size_t from) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  hn::Vec<Bytes> all_bytes = hn::Zero(Bytes());
  for (; from < text.size(); from += 64) {
    const std::size_t found = first_forbidden_of(bytes, from, marks_of_word(bytes + from, all_bytes).suspects);
    if (found != SIZE_MAX) return std::min(found, text.size());
  }
  return text.size();
}

std::size_t count_line_feeds(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t count = 0;
  std::size_t offset = 0;
  for (const std::size_t lanes = hn::Lanes(Bytes()); offset + lanes <= text.size(); offset += lanes) {
    count += hn::CountTrue(Bytes(), is(bytes + offset, '\n'));
  }
  return count + std::count(text.begin() + offset, text.end(), '\n');
}

}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(index_xml_bytes);
XMLMAP_SIMD_EXPORT(next_forbidden);
XMLMAP_SIMD_EXPORT(count_line_feeds);

void ByteIndex::build(std::string_view text) {
  // One word for the mark at the end, and one that an unaligned read of that word reaches into.
  const std::size_t words = text.size() / 64 + 2;
  if (words > text_stops_.size()) {
    for (auto* marks : {&text_stops_, &value_stops_, &newlines_}) marks->resize(words);
    newlines_before_word_.resize(words);
  }
  bool is_ascii = true;
  std::size_t forbidden = XMLMAP_SIMD_CALL(index_xml_bytes)(text, text_stops_.data(), value_stops_.data(),
                                                            newlines_.data(), newlines_before_word_.data(), is_ascii);
  for (auto* marks : {&text_stops_, &value_stops_}) (*marks)[text.size() / 64] |= std::uint64_t{1} << text.size() % 64;

  if (!is_ascii) forbidden = std::min(forbidden, find_invalid_utf8(text).value_or(forbidden));
  first_forbidden_ = forbidden < text.size() ? std::optional(forbidden) : std::nullopt;
}

std::size_t find_forbidden_character(std::string_view text, std::size_t from) {
  return XMLMAP_SIMD_CALL(next_forbidden)(text, from);
}

std::size_t count_newlines(std::string_view text) { return XMLMAP_SIMD_CALL(count_line_feeds)(text); }

}  // namespace xmlmap
#endif
