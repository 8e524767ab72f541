#include "mapper/inference/design/prefixes.hpp"

#include <algorithm>
#include <cctype>

#include "mapper/inference/design/outline.hpp"
#include "model/nearest.hpp"

namespace xmlmap::inference {
namespace {

using Binding = Namespaces::Binding;

bool has_plain_element(const Shape& shape) {
  return std::ranges::any_of(shape.children, [](const Shape& child) {
    return (child.kind == Shape::Kind::element && child.name.uri().empty()) || has_plain_element(child);
  });
}

/// "xmldsig" for http://www.w3.org/2000/09/xmldsig#
std::string last_word_of(const std::string& uri) {
  constexpr std::size_t shortest = 3;
  constexpr std::size_t longest = 12;
  std::string word;
  std::string best = "ns";
  for (const char c : uri + '/') {
    if (std::isalpha(static_cast<unsigned char>(c)) != 0) {
      word += c;
      continue;
    }
    if (word.size() >= shortest && word.size() <= longest && word != "xsd") best = lower_case(word);
    word.clear();
  }
  return best;
}

std::optional<std::string> default_namespace(const Survey& survey) {
  const auto& roots = survey.top.children;
  if (has_plain_element(survey.top)) {
    // Without this, a plain name would also match the root's namespace.
    const bool has_namespace = std::ranges::any_of(roots, [](const Shape& root) { return !root.name.uri().empty(); });
    return has_namespace ? std::optional<std::string>("") : std::nullopt;
  }
  if (roots.front().name.prefix.empty()) return roots.front().name.uri();
  const auto declared = std::ranges::find(survey.declarations, "", &NamespaceDeclaration::prefix);
  if (declared == survey.declarations.end() || survey.has_plain_elements) return std::nullopt;
  return declared->uri;
}

}  // namespace

Prefixes::Prefixes(const Survey& survey) {
  if (const auto uri = default_namespace(survey)) namespaces_.bindings.push_back({"", *uri});
  for (const auto& [prefix, uri] : survey.declarations) {
    if (!prefix.empty() && !is_bound(prefix)) namespaces_.bindings.push_back({prefix, uri});
  }
}

Prefixes::Prefixes(Namespaces namespaces, std::string root_uri)
    : namespaces_(std::move(namespaces)), root_uri_(std::move(root_uri)) {}

bool Prefixes::is_bound(const std::string& prefix) const {
  return prefix == "xml" || prefix == "xsi" || prefix == "default" ||
         std::ranges::count(namespaces_.bindings, prefix, &Binding::prefix) != 0;
}

std::string Prefixes::new_prefix(const ShapeName& name) const {
  const std::string stem = name.prefix.empty() ? last_word_of(name.uri()) : name.prefix;
  std::string prefix = stem;
  for (int number = 2; is_bound(prefix); ++number) prefix = stem + std::to_string(number);
  return prefix;
}

std::string Prefixes::spell(const ShapeName& name, Use use) {
  std::vector<Binding>& bindings = namespaces_.bindings;
  if (name.uri().empty() || (namespaces_.ignore && name.uri() != xsi_namespace)) return name.local();
  if (name.uri() == xml_namespace) return "xml:" + name.local();
  if (name.uri() == xsi_namespace) return "xsi:" + name.local();
  if (use == Use::element && name.uri() == root_uri_ && !is_bound("") && name.prefix.empty()) return name.local();

  const auto serves = [&](const Binding& binding) {
    return binding.uri == name.uri() && (use == Use::element || !binding.prefix.empty());
  };
  auto binding =
      std::ranges::find_if(bindings, [&](const Binding& one) { return serves(one) && one.prefix == name.prefix; });
  if (binding == bindings.end() || (serves(bindings.front()) && bindings.front().prefix.empty())) {
    binding = std::ranges::find_if(bindings, serves);
  }
  if (binding == bindings.end()) binding = bindings.insert(bindings.end(), {new_prefix(name), name.uri()});
  return binding->prefix.empty() ? name.local() : binding->prefix + ':' + name.local();
}

std::string Prefixes::yaml(std::size_t indent, std::size_t first) const {
  std::string lines;
  for (const Binding& binding : std::span(namespaces_.bindings).subspan(first)) {
    lines += std::string(indent, ' ') + (binding.prefix.empty() ? "default" : yaml_scalar(binding.prefix)) + ": " +
             yaml_scalar(binding.uri) + '\n';
  }
  return lines;
}

}  // namespace xmlmap::inference
