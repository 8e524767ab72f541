#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace xmlmap::s3 {

/// An element of the XML that the store answers with.
struct Reply {
  std::string name;
  std::string text;
  std::vector<Reply> children;

  /// The root, or an element with no name if `xml` is not well-formed.
  [[nodiscard]] static Reply parse(std::string_view xml);
  /// The text of the first child of that name, or "".
  [[nodiscard]] std::string operator[](std::string_view child) const;
};

}  // namespace xmlmap::s3
