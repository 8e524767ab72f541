#include "io/files/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/encoding.hpp"
#include "io/files/file_status.hpp"
#include "model/error.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {

std::string extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : lower_case(path.substr(dot));
}

std::string_view without_compression(std::string_view path) {
  const std::string ending = extension_of(path);
  const bool packed = ending == ".gz" || ending == ".zst" || ending == ".bz2" || ending == ".xz" || ending == ".zip";
  return packed ? path.substr(0, path.size() - ending.size()) : path;
}

std::string as_utf8_name(std::string_view name) {
  std::string spelt;
  while (const std::optional<std::size_t> bad = find_invalid_utf8(name)) {
    spelt += fmt::format("{}%{:02X}", name.substr(0, *bad), static_cast<unsigned char>(name[*bad]));
    name.remove_prefix(*bad + 1);
  }
  return spelt += name;
}

std::string without_password(std::string_view location) {
  std::string shown(location);
  // A key may hold any sign. An address with more than a bucket before it is refused.
  if (is_in_store(shown) && shown.find_first_of(":@", shown.find("://") + 1) >= shown.find('/', shown.find("://") + 3))
    return shown;
  const std::size_t scheme_end = shown.find("://");
  if (scheme_end == std::string::npos) return shown.substr(0, lower_case(shown).find("password="));
  // A password that was not percent-encoded may hold any sign, so each rule takes as much as could be one.
  const std::size_t colon = shown.find(':', scheme_end + 1);
  const std::size_t at = shown.rfind('@');
  const std::size_t settings = std::min(shown.find_first_of("?=", scheme_end), shown.size());
  shown.resize(settings);
  if (at != std::string::npos && colon < std::min(at, settings)) shown.replace(colon + 1, at - colon - 1, "***");
  return shown;
}

void refuse_address_as_path(const std::string& location) {
  if (location.starts_with("s3:/") && !is_in_store(location)) {
    throw Error(ErrorCode::usage, {without_password(location)}, "an address needs two slashes after s3:",
                "write s3://BUCKET/KEY; in Python pass a str, since a Path drops one");
  }
  if (location.find("://") != std::string::npos) {
    throw Error(ErrorCode::usage, {without_password(location)}, "no file can be written there",
                "name a path, or s3://BUCKET/KEY");
  }
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> names;
  if (is_in_store(folder)) {
    for (FolderEntry& entry : folder_entries(folder)) names.push_back(std::move(entry.name));
    return names;
  }
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
    std::string name = entry->path().filename();
    if (!name.starts_with('.')) names.push_back(std::move(name));
  }
  if (failure) throw Error(ErrorCode::io, {folder}, "cannot list the folder: " + failure.message());
  std::ranges::sort(names);
  return names;
}

}  // namespace xmlmap
