#include "model/schema/xsd/wildcards.hpp"

#include <algorithm>

#include "model/schema/types/simple_type.hpp"

namespace xmlmap {

Wildcard read_wildcard(XsdNode node) {
  const std::string check = node.token("processContents");
  const std::string words = node.attribute("namespace") ? node.token("namespace") : "##any";
  Wildcard wildcard{.all_but = words == "##any" || words == "##other",
                    .check = check == "lax"    ? Wildcard::Check::lax
                             : check == "skip" ? Wildcard::Check::skip
                                               : Wildcard::Check::strict};
  if (words == "##other") wildcard.namespaces = {"", node.file().target};
  if (wildcard.all_but) return wildcard;
  for_each_word(words, [&](std::string_view word) {
    wildcard.namespaces.emplace_back(word == "##local" ? "" : word == "##targetNamespace" ? node.file().target : word);
    return true;
  });
  return wildcard;
}

Wildcard intersection_of(Wildcard one, const Wildcard& other) {
  std::vector<std::string> named = one.namespaces;
  named.insert(named.end(), other.namespaces.begin(), other.namespaces.end());
  const bool all_but = one.all_but && other.all_but;
  std::ranges::sort(named);
  named.erase(std::unique(named.begin(), named.end()), named.end());
  if (!all_but) std::erase_if(named, [&](const std::string& uri) { return !one.allows(uri) || !other.allows(uri); });
  one.namespaces = std::move(named);
  one.all_but = all_but;
  return one;
}

Wildcard union_of(Wildcard one, Wildcard other) {
  // What either allows is what they do not both refuse.
  one.all_but = !one.all_but;
  other.all_but = !other.all_but;
  Wildcard refused = intersection_of(std::move(one), other);
  refused.all_but = !refused.all_but;
  return refused;
}

}  // namespace xmlmap
