#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

/// With the ASCII letters in lower case, for names whose case does not count.
[[nodiscard]] std::string lower_case(std::string_view name);

/// The ending of a file's name in lower case, such as ".gz"; "" if it has none.
[[nodiscard]] std::string extension_of(std::string_view path);
/// "a.csv" for "a.csv.gz" and the like; any other path as it is.
[[nodiscard]] std::string_view without_compression(std::string_view path);
/// The ending that tells the format: ".csv" for "a.CSV.gz".
[[nodiscard]] inline std::string format_extension(std::string_view path) {
  return extension_of(without_compression(path));
}

/// The names in a folder, sorted, without hidden ones.
[[nodiscard]] std::vector<std::string> list_folder(const std::string& folder);

/// "a, b, c and 4 more"
[[nodiscard]] std::string some_of(const std::vector<std::string>& names, std::size_t most = 8);

}  // namespace xmlmap
