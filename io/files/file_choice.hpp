#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace xmlmap {

/// The patterns of --include. One without a slash is matched against a file's name, and one with a slash against the
/// end of its path, in which archives and PDFs count as folders. Letter case is ignored, and a name also matches
/// without the endings of compression and signatures.
class FileChoice {
 public:
  explicit FileChoice(std::span<const std::string> patterns);

  [[nodiscard]] bool has_patterns() const { return !patterns_.empty(); }
  [[nodiscard]] bool picks(std::string_view path) const;
  /// True if a pattern has `path` as the folder of what it picks.
  [[nodiscard]] bool looks_into(std::string_view path) const;

 private:
  std::vector<std::string> patterns_;
  std::vector<std::string> folders_;
};

/// What a file in a folder or archive holds, going by its name.
enum class NamedAs {
  xml,
  archive,
  pdf,
  signed_file,  ///< whose name does not tell what is in it
  beside_data,  ///< schemas, style sheets and the like: XML, but not the documents that they come with
  other,
};
[[nodiscard]] NamedAs named_as(std::string_view path);

}  // namespace xmlmap
