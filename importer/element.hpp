#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.hpp"

namespace xmlmap::importing {

/// An element of an item file. Names are local, since Talend's versions differ in their namespaces.
struct Element {
  std::string name;
  std::map<std::string, std::string, std::less<>> attributes;
  std::vector<Element> children;
  std::string text;

  /// Empty if there is no such attribute.
  [[nodiscard]] std::string operator[](std::string_view attribute) const;
  [[nodiscard]] bool is(std::string_view flag) const { return (*this)[flag] == "true"; }
  [[nodiscard]] std::vector<const Element*> all(std::string_view child_name) const;
  [[nodiscard]] const Element* child(std::string_view child_name) const;
};

/// The root of a document. Throws an `Error` at `source` if it is not well-formed or past a limit.
[[nodiscard]] Element read_elements(std::string_view xml, const std::string& source, const Limits& limits);

}  // namespace xmlmap::importing
