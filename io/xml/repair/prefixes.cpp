#include "io/xml/repair/prefixes.hpp"

#include <algorithm>
#include <set>

#include "io/xml/scanner/tag_tree.hpp"
#include "model/step.hpp"

namespace xmlmap {
namespace {

std::string assumed_namespace(std::string_view prefix, const std::vector<NamespaceDeclaration>* known) {
  if (known != nullptr) {
    const auto found = std::ranges::find(*known, prefix, &NamespaceDeclaration::prefix);
    if (found != known->end() && !found->uri.empty()) return found->uri;
  }
  return prefix == "xsi" ? std::string(xsi_namespace) : "urn:undeclared:" + std::string(prefix);
}

}  // namespace

std::size_t assume_declarations(const Tag& parent, std::span<const std::string_view> names,
                                const std::vector<NamespaceDeclaration>* known,
                                std::vector<NamespaceDeclaration>& declared) {
  std::set<std::string_view> lacking;
  for (const std::string_view name : names) {
    const std::string_view prefix = prefix_of(name);
    if (!prefix.empty() && prefix != "xmlns" && !namespace_of(parent, prefix)) lacking.insert(prefix);
  }
  for (const NamespaceDeclaration& declaration : declared) lacking.erase(declaration.prefix);
  for (const std::string_view prefix : lacking) {
    declared.push_back({std::string(prefix), assumed_namespace(prefix, known)});
  }
  return lacking.size();
}

}  // namespace xmlmap
