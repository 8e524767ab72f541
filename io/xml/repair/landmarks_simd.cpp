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

std::size_t next_landmark(std::string_view text, std::size_t until, std::string_view root, std::uint64_t& newlines) {
  const LandmarkBytes tag;
  const std::size_t lanes = hn::Lanes(tag);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto first = hn::Set(tag, static_cast<std::uint8_t>(root.front()));
  const auto last = hn::Set(tag, static_cast<std::uint8_t>(root.back()));
  const std::size_t loadable = std::min(until, text.size() - std::min(text.size(), root.size()));
  std::uint64_t lines = 0;
  std::size_t at = 0;
  for (; at + lanes <= loadable; at += lanes) {
    const auto here = hn::LoadU(tag, bytes + at);
    const auto next = hn::LoadU(tag, bytes + at + 1);
    const auto brackets = hn::Eq(here, hn::Set(tag, '<'));
    const auto names = hn::And(hn::Eq(next, first), hn::Eq(hn::LoadU(tag, bytes + at + root.size()), last));
    const auto sections = hn::Or(hn::Eq(next, hn::Set(tag, '!')), hn::Eq(next, hn::Set(tag, '?')));
    const auto found =
        hn::Or(hn::And(brackets, sections), hn::And(hn::Or(brackets, hn::Eq(here, hn::Set(tag, '/'))), names));
    const std::uint64_t feeds = landmark_bits(hn::Eq(here, hn::Set(tag, '\n')));
    if (HWY_UNLIKELY(!hn::AllFalse(tag, found))) {
      const int lane = std::countr_zero(landmark_bits(found));
      newlines += lines + hwy::PopCount(feeds & ((std::uint64_t{1} << lane) - 1));
      return at + lane;
    }
    lines += hwy::PopCount(feeds);
  }
  for (; at < until; ++at) {
    const char c = text[at];
    lines += c == '\n' ? 1 : 0;
    if ((c != '<' && c != '/') || at + 1 == text.size()) continue;
    if (text[at + 1] == root.front() || (c == '<' && (text[at + 1] == '!' || text[at + 1] == '?'))) break;
  }
  newlines += lines;
  return at;
}

}  // namespace xmlmap::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace xmlmap {

XMLMAP_SIMD_EXPORT(next_landmark);

std::size_t find_landmark(std::string_view text, std::size_t until, std::string_view root, std::uint64_t& newlines) {
  return XMLMAP_SIMD_CALL(next_landmark)(text, until, root, newlines);
}

}  // namespace xmlmap
#endif
