#include "model/write/prefixes.hpp"

#include <algorithm>
#include <cctype>

#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

using Binding = Namespaces::Binding;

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

}  // namespace

void Prefixes::offer(const std::string& prefix, const std::string& uri) {
  if (!is_bound(prefix)) namespaces_.bindings.push_back({.prefix = prefix, .uri = uri});
}

bool Prefixes::is_bound(const std::string& prefix) const {
  return prefix == "xml" || prefix == "xsi" || prefix == "default" ||
         std::ranges::count(namespaces_.bindings, prefix, &Binding::prefix) != 0;
}

std::string Prefixes::new_prefix(const Name& name) const {
  const std::string stem = name.prefix.empty() ? last_word_of(name.uri) : name.prefix;
  std::string prefix = stem;
  for (int number = 2; is_bound(prefix); ++number) prefix = stem + std::to_string(number);
  return prefix;
}

std::string Prefixes::spell(const Name& name) {
  std::vector<Binding>& bindings = namespaces_.bindings;
  if (namespaces_.by_prefix) return NameTest{.prefix = name.prefix, .local = name.local}.text();
  if (name.uri.empty() || (namespaces_.ignore && name.uri != xsi_namespace)) return name.local;
  if (name.uri == xml_namespace) return "xml:" + name.local;
  if (name.uri == xsi_namespace) return "xsi:" + name.local;

  const auto serves = [&](const Binding& binding) {
    return binding.uri == name.uri && (!name.is_attribute || !binding.prefix.empty());
  };
  const bool may_be_plain = !name.is_attribute && name.uri == root_uri_ && name.prefix.empty() && !is_bound("");
  if (may_be_plain && std::ranges::none_of(std::span(bindings).first(known_), serves)) return name.local;

  // The default is the first choice, and then the name's own prefix.
  auto binding =
      std::ranges::find_if(bindings, [&](const Binding& one) { return serves(one) && one.prefix == name.prefix; });
  if (binding == bindings.end() || (serves(bindings.front()) && bindings.front().prefix.empty())) {
    binding = std::ranges::find_if(bindings, serves);
  }
  if (binding == bindings.end()) binding = bindings.insert(bindings.end(), {new_prefix(name), name.uri});
  return binding->prefix.empty() ? name.local : binding->prefix + ':' + name.local;
}

YamlDraft Prefixes::draft() const {
  YamlDraft entries;
  for (const Binding& binding : added()) {
    const std::vector<std::string>* const list = namespaces_.list_with(binding.uri);
    entries[binding.prefix.empty() ? "default" : binding.prefix] = list ? YamlDraft(*list) : YamlDraft(binding.uri);
  }
  entries.layout = YamlDraft::Layout::lines;
  return entries;
}

}  // namespace xmlmap
