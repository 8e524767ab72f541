#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

/// The ending of a file's name in lower case, such as ".gz"; "" if it has none.
[[nodiscard]] std::string extension_of(std::string_view path);
/// "a.csv" for "a.csv.gz" and the like; any other path as it is.
[[nodiscard]] std::string_view without_compression(std::string_view path);
/// The ending that tells the format: ".csv" for "a.CSV.gz".
[[nodiscard]] inline std::string format_extension(std::string_view path) {
  return extension_of(without_compression(path));
}

/// With each byte that is no UTF-8 spelt as %XX, since a name may end up in a cell.
[[nodiscard]] std::string as_utf8_name(std::string_view name);

/// A location for messages: a database's address with *** for any password, and without its ?settings.
[[nodiscard]] std::string without_password(std::string_view location);

/// Throws for an address, whose file would otherwise be made in a folder that is named like its scheme.
void refuse_address_as_path(const std::string& location);

/// The names in a folder, sorted, without hidden ones.
[[nodiscard]] std::vector<std::string> list_folder(const std::string& folder);
/// The paths of the files in a folder that `open_documents` reads, in its order. Throws if there is none.
[[nodiscard]] std::vector<std::string> documents_in_folder(const std::string& folder);

}  // namespace xmlmap
