#include "io/files/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "model/error.hpp"

namespace xmlmap {

std::string lower_case(std::string_view name) {
  std::string lower(name);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string extension_of(std::string_view path) {
  const std::size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : lower_case(path.substr(dot));
}

std::string_view without_compression(std::string_view path) {
  const std::string ending = extension_of(path);
  const bool packed = ending == ".gz" || ending == ".zst" || ending == ".bz2" || ending == ".xz" || ending == ".zip";
  return packed ? path.substr(0, path.size() - ending.size()) : path;
}

std::vector<std::string> list_folder(const std::string& folder) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
    std::string name = entry->path().filename();
    if (!name.starts_with('.')) names.push_back(std::move(name));
  }
  if (failure) throw Error(ErrorCode::io, {folder}, "cannot list the folder: " + failure.message());
  std::ranges::sort(names);
  return names;
}

std::string some_of(const std::vector<std::string>& names, std::size_t most) {
  std::string text;
  for (std::size_t index = 0; index < std::min(names.size(), most); ++index) {
    text += (index == 0 ? "" : ", ") + names[index];
  }
  return names.size() > most ? fmt::format("{} and {} more", text, names.size() - most) : text;
}

}  // namespace xmlmap
