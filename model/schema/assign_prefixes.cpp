#include <algorithm>

#include "model/schema/tree_passes.hpp"

namespace xmlmap {
namespace {

using Binding = Namespaces::Binding;

struct NameUse {
  NameTest* name = nullptr;
  bool is_attribute = false;
};

void list_names(Node& node, std::vector<NameUse>& uses) {
  for (NameTest& name : node.step.names) uses.push_back({&name, node.step.kind == Step::Kind::attribute});
  for (ValuePredicate& predicate : node.step.values) {
    for (NameTest& name : predicate.elements) uses.push_back({&name});
    if (predicate.attribute) uses.push_back({&*predicate.attribute, true});
  }
  for (Node& child : node.children) list_names(child, uses);
}

std::string prefix_for(const NameUse& use, const std::string& uri, const Schema& schema,
                       std::vector<Binding>& bindings) {
  if (uri.empty()) return "";
  if (uri == xml_namespace) return "xml";
  if (uri == xsi_namespace && !use.name->prefix.empty()) return use.name->prefix;
  const auto serves = [&](const Binding& binding) {
    return binding.uri == uri && !(use.is_attribute && binding.prefix.empty());
  };
  const auto is_bound = [&](const std::string& prefix) {
    return std::ranges::count(bindings, prefix, &Binding::prefix) != 0;
  };
  const auto own = std::ranges::find(bindings, use.name->prefix, &Binding::prefix);
  if (own != bindings.end() && serves(*own)) return own->prefix;
  if (const auto other = std::ranges::find_if(bindings, serves); other != bindings.end()) return other->prefix;

  std::string prefix = use.name->prefix;
  if (prefix.empty() && schema.prefixes.contains(uri)) prefix = schema.prefixes.at(uri);
  for (int number = 1; prefix.empty() || prefix == "xsi" || is_bound(prefix); ++number) {
    prefix = "ns" + std::to_string(number);
  }
  bindings.push_back({prefix, uri});
  return prefix;
}

}  // namespace

void assign_prefixes(Mapping& mapping) {
  std::vector<NameUse> uses;
  list_names(mapping.tree, uses);
  std::erase_if(uses, [](const NameUse& use) { return !use.name->uri; });
  if (uses.empty()) return;

  // All is declared on the root, so there can be no default beside elements in no namespace.
  std::vector<Binding>& bindings = mapping.namespaces.bindings;
  const NameTest& root = *uses.front().name;
  if (std::ranges::any_of(uses, [](const NameUse& use) { return !use.is_attribute && use.name->uri == ""; })) {
    std::erase_if(bindings, [](const Binding& binding) { return binding.prefix.empty() && !binding.uri.empty(); });
  } else if (root.prefix.empty() && root.uri != "" && std::ranges::count(bindings, "", &Binding::prefix) == 0) {
    bindings.insert(bindings.begin(), {"", root.uri.value_or("")});
  }
  // A DTD knows its names by their prefixes, so those must stay.
  if (mapping.schema->is_dtd()) return;
  for (const NameUse& use : uses) {
    use.name->prefix = prefix_for(use, use.name->uri.value_or(""), *mapping.schema, bindings);
  }
}

}  // namespace xmlmap
