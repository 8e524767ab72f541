#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace xmlmap {

/// A search through content for what may matter to where the root ends.
struct LandmarkSearch {
  std::string_view root;
  std::size_t local_start = 0;  ///< of the root's name, after any prefix
  /// Once it is set, a `<![` need not count as a landmark, and the last that was passed is noted instead.
  bool passes_cdata = false;

  const char* last_cdata = nullptr;
  std::uint64_t newlines = 0;  ///< that were passed

  /// The first offset in `text` of `<!` or `<?`, or of a `<` or `/` that the root's name may follow, judging by two of
  /// its bytes; else `until`.
  [[nodiscard]] std::size_t next(std::string_view text, std::size_t until);
};

}  // namespace xmlmap
