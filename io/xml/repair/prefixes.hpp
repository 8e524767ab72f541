#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "io/xml/events.hpp"

namespace xmlmap {

/// The prefix of a name as it is written; empty if it has none.
[[nodiscard]] inline std::string_view prefix_of(std::string_view name) {
  const std::size_t colon = name.find(':');
  return name.substr(0, colon == std::string_view::npos ? 0 : colon);
}

/// Adds to `declared`, the declarations of a start tag inside `parent`, one for each prefix of its `names` that has
/// none, in the order of the prefixes. Its namespace is that in `known`, which may be null, or else
/// urn:undeclared:PREFIX. Returns how many it added.
std::size_t assume_declarations(const Tag& parent, std::span<const std::string_view> names,
                                const std::vector<NamespaceDeclaration>* known,
                                std::vector<NamespaceDeclaration>& declared);

}  // namespace xmlmap
