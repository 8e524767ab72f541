#pragma once

#include <algorithm>
#include <string_view>

#include "model/mapping.hpp"

// The one rule for whether a name in a mapping means a name in a document.

namespace xmlmap {

/// The name of an element or attribute as a document has it.
struct DocumentName {
  std::string_view prefix;
  std::string_view local;
  std::string_view uri;
};

/// `root_uri` is the namespace of the document's root element.
[[nodiscard]] inline bool name_matches(const NameTest& test, const DocumentName& name, const Namespaces& namespaces,
                                       std::string_view root_uri) {
  if (test.local != "*" && test.local != name.local) return false;
  if (namespaces.by_prefix) return test.prefix == name.prefix || test.text() == "*";
  if (namespaces.ignore) return true;
  if (test.uri) return *test.uri == name.uri || *test.uri == namespaces.first_listed(name.uri);
  return test.local == "*" || name.uri.empty() || name.uri == root_uri;
}

/// True if one of the step's names matches. Its predicates are not considered.
[[nodiscard]] inline bool name_matches(const Step& step, const DocumentName& name, const Namespaces& namespaces,
                                       std::string_view root_uri) {
  return std::ranges::any_of(step.names,
                             [&](const NameTest& test) { return name_matches(test, name, namespaces, root_uri); });
}

}  // namespace xmlmap
