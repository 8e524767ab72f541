#include "fuzz/samples.hpp"

#include <algorithm>
#include <set>

#include "io/files/input.hpp"

namespace xmlmap::fuzz {
namespace {

/// Takes the literal that `code` starts with, from its opening quote on.
std::string take_literal(std::string_view& code, bool is_raw) {
  if (is_raw) {
    const std::size_t start = code.find('(') + 1;
    const std::string closing = ')' + std::string(code.substr(1, start - 2)) + '"';
    std::string text(code.substr(start, code.find(closing) - start));
    code.remove_prefix(std::min(start + text.size() + closing.size(), code.size()));
    return text;
  }
  std::string text;
  for (code.remove_prefix(1); code.size() > 3 && code[0] != '"' && code[0] != '\n'; code.remove_prefix(1)) {
    if (code[0] != '\\') {
      text += code[0];
    } else if (code[1] == 'x') {
      text += static_cast<char>(std::strtol(std::string(code.substr(2, 2)).c_str(), nullptr, 16));
      code.remove_prefix(3);
    } else {
      text += code[1] == 'n' ? '\n' : code[1] == 'r' ? '\r' : code[1] == 't' ? '\t' : code[1];
      code.remove_prefix(1);
    }
  }
  code.remove_prefix(std::min<std::size_t>(1, code.size()));
  return text;
}

}  // namespace

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder, std::string_view extension) {
  std::vector<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(settings().project / folder)) {
    if (entry.is_regular_file() && entry.path().string().ends_with(extension)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

Texts contents_in(const std::filesystem::path& folder, std::string_view extension) {
  Texts contents;
  for (const std::filesystem::path& file : files_in(folder, extension)) contents.push_back(read_whole(file));
  return contents;
}

Texts literals_in(const std::filesystem::path& folder, std::string_view part) {
  std::set<std::string> literals;
  for (const std::string& file : contents_in(folder, ".cpp")) {
    std::string_view code = file;
    for (std::size_t quote = 0; (quote = code.find('"')) != code.npos;) {
      const bool is_raw = code.substr(0, quote).ends_with('R');
      code.remove_prefix(quote);
      std::string text = take_literal(code, is_raw);
      const bool is_header = text.ends_with(".hpp");
      if (!text.empty() && !is_header && text.find(part) != text.npos) literals.insert(std::move(text));
    }
  }
  return {literals.begin(), literals.end()};
}

Texts operator+(Texts first, const Texts& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace xmlmap::fuzz
