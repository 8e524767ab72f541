#include "io/files/file_choice.hpp"

#include <fnmatch.h>

#include <algorithm>

#include "io/files/names.hpp"

namespace xmlmap {
namespace {

/// Without one ending of compression or of a signature. A name that has none stays.
std::string_view unwrapped_once(std::string_view path) {
  return extension_of(path) == ".p7m" ? path.substr(0, path.size() - 4) : without_compression(path);
}

bool ends_like(const std::string& path, const std::string& pattern) {
  const bool has_folder = pattern.find('/') != std::string::npos;
  for (std::size_t start = has_folder ? 0 : path.rfind('/') + 1;; ++start) {
    if (::fnmatch(pattern.c_str(), path.c_str() + start, FNM_CASEFOLD) == 0) return true;
    if ((start = path.find('/', start)) == std::string::npos) return false;
  }
}

bool matches_any(std::string_view path, const std::vector<std::string>& patterns) {
  for (std::size_t size = SIZE_MAX; path.size() < size; path = unwrapped_once(path)) {
    const std::string name(path);
    if (std::ranges::any_of(patterns, [&](const std::string& pattern) { return ends_like(name, pattern); }))
      return true;
    size = path.size();
  }
  return false;
}

}  // namespace

FileChoice::FileChoice(std::span<const std::string> patterns) {
  for (std::string pattern : patterns) {
    if (pattern.starts_with("./")) pattern.erase(0, 2);
    patterns_.push_back(pattern);
    // It also stands for no folder at all.
    for (std::size_t at = 0; (at = pattern.find("**/")) != std::string::npos;)
      patterns_.push_back(pattern.erase(at, 3));
    if (const std::size_t slash = pattern.rfind('/'); slash != pattern.npos)
      folders_.push_back(pattern.substr(0, slash));
  }
}

bool FileChoice::picks(std::string_view path) const { return matches_any(path, patterns_); }

bool FileChoice::looks_into(std::string_view path) const { return matches_any(path, folders_); }

NamedAs named_as(std::string_view path) {
  constexpr std::string_view archives[] = {".zip", ".tar", ".tgz", ".tbz2", ".txz"};
  constexpr std::string_view beside_data[] = {".xsd", ".xsl",  ".xslt",  ".dtd", ".sch",
                                              ".htm", ".html", ".xhtml", ".svg", ".rels"};
  bool is_signed = false;
  for (std::size_t size = SIZE_MAX; path.size() < size; path = unwrapped_once(path)) {
    const std::string extension = extension_of(path);
    if (extension == ".xml") return NamedAs::xml;
    if (extension == ".pdf") return NamedAs::pdf;
    if (std::ranges::count(archives, extension) > 0) return NamedAs::archive;
    if (std::ranges::count(beside_data, extension) > 0) return NamedAs::beside_data;
    is_signed |= extension == ".p7m";
    size = path.size();
  }
  return is_signed ? NamedAs::signed_file : NamedAs::other;
}

}  // namespace xmlmap
