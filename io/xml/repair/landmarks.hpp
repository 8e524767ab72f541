#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace xmlmap {

/// The first offset in `text` of `<!` or `<?`, or of a `<` or `/` that `root` may follow, judging by its first and last
/// bytes; else `until`. It looks no further than `until`, and adds the line ends that it passes to `newlines`.
[[nodiscard]] std::size_t find_landmark(std::string_view text, std::size_t until, std::string_view root,
                                        std::uint64_t& newlines);

}  // namespace xmlmap
