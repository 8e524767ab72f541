#include <algorithm>
#include <bit>

#include "io/simd.hpp"
#include "io/xml/repair/landmarks.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "io/xml/repair/landmarks_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace xmlmap::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using LandmarkBytes = hn::CappedTag<std::uint8_t, 64>;

HWY_INLINE std::uint64_t landmark_bits(hn::Mask<LandmarkBytes> mask) {
  std::uint64_t bits = 0;
  hn::StoreMaskBits(LandmarkBytes(), mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

HWY_INLINE hn::Mask<LandmarkBytes> are_bytes(const std::uint8_t* at, char byte) {
  return hn::Eq(hn::LoadU(LandmarkBytes(), at), hn::Set(LandmarkBytes(), static_cast<std::uint8_t>(byte)));
}

/// Goes through whole vectors only. True if it stops at a landmark.
template <bool passes_cdata>
HWY_INLINE bool find_in_vectors(LandmarkSearch& search, std::string_view text, std::size_t until, std::size_t& stop) {
  const std::size_t lanes = hn::Lanes(LandmarkBytes());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto [first, second] = search.probes;
  const char first_byte = search.root[first];
  const char second_byte = search.root[second];
  const std::size_t loadable = std::min(until, text.size() - std::min(text.size(), search.root.size() + 1));
  std::uint64_t lines = 0;
  std::uint64_t last_cdata_bits = 0;
  std::size_t last_cdata_vector = 0;
  std::size_t at = 0;
  std::uint64_t found = 0;
  for (; found == 0 && at + lanes <= loadable; at += lanes) {
    const std::uint8_t* const here = bytes + at;
    const auto brackets = are_bytes(here, '<');
    const auto sections = hn::And(brackets, hn::Or(are_bytes(here + 1, '!'), are_bytes(here + 1, '?')));
    const auto names =
        hn::And(hn::Or(brackets, are_bytes(here, '/')),
                hn::And(are_bytes(here + 1 + first, first_byte), are_bytes(here + 1 + second, second_byte)));
    std::uint64_t feeds = landmark_bits(are_bytes(here, '\n'));
    std::uint64_t cdata = 0;
    if constexpr (passes_cdata) {
      cdata = landmark_bits(hn::And(hn::And(brackets, are_bytes(here + 1, '!')), are_bytes(here + 2, '[')));
    }
    found = landmark_bits(hn::Or(sections, names)) & ~cdata;
    if (HWY_UNLIKELY(found != 0)) {
      const std::uint64_t before = (found & -found) - 1;
      feeds &= before;
      cdata &= before;
      stop = at + std::countr_zero(found);
    }
    lines += hwy::PopCount(feeds);
    // Sections come at no regular distance, so a branch here would often be mispredicted.
    const std::uint64_t has_cdata = -static_cast<std::uint64_t>(cdata != 0);
    last_cdata_vector = std::max<std::size_t>(last_cdata_vector, at & has_cdata);
    last_cdata_bits = (last_cdata_bits & ~has_cdata) | cdata;
  }
  search.newlines += lines;
  if (last_cdata_bits != 0) search.last_cdata = &text[last_cdata_vector + std::bit_width(last_cdata_bits) - 1];
  if (found == 0) stop = at;
  return found != 0;
}

std::size_t next_landmark(LandmarkSearch& search, std::string_view text, std::size_t until) {
  std::size_t at = 0;
  if (search.passes_cdata ? find_in_vectors<true>(search, text, until, at)
                          : find_in_vectors<false>(search, text, until, at)) {
    return at;
  }
  std::uint64_t lines = 0;
  for (; at < until; ++at) {
    const char c = text[at];
    lines += c == '\n' ? 1 : 0;
    if ((c != '<' && c != '/') || at + 1 == text.size()) continue;
    if (text[at + 1] == search.root.front() || (c == '<' && (text[at + 1] == '!' || text[at + 1] == '?'))) break;
  }
  search.newlines += lines;
  return at;
}

}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(next_landmark);

std::size_t LandmarkSearch::next(std::string_view text, std::size_t until) {
  return XMLMAP_SIMD_CALL(next_landmark)(*this, text, until);
}

}  // namespace xmlmap
#endif
