#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace xmlmap {

/// A search through content for what may matter to where the root ends.
struct LandmarkSearch {
  std::string_view root;
  std::array<std::size_t, 2> probes{};  ///< offsets in that name
  /// Once it is set, a `<![` need not count as a landmark, and the last that was passed is noted instead.
  bool passes_cdata = false;

  const char* last_cdata = nullptr;
  std::uint64_t newlines = 0;  ///< that were passed

  /// The first offset in `text` of `<!` or `<?`, or of a `<` or `/` that the root's name may follow, judging by its
  /// bytes at the `probes`; else `until`.
  [[nodiscard]] std::size_t next(std::string_view text, std::size_t until);
};

}  // namespace xmlmap
