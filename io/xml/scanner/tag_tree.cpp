#include "io/xml/scanner/tag_tree.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "io/xml/characters.hpp"
#include "model/step.hpp"

namespace xmlmap {
namespace {

/// Fills in `name`; false if that cannot be done.
bool resolve_name(XmlName& name, std::string_view qualified, const Tag& scope, bool takes_default) {
  const std::size_t colon = qualified.find(':');
  const bool has_prefix = colon != std::string_view::npos;
  name.qualified = qualified;
  name.local = has_prefix ? qualified.substr(colon + 1) : qualified;
  if (!has_prefix && !takes_default) return true;
  if (colon == 0 || leading_name(name.local).empty() || name.local.find(':') != std::string::npos) return false;
  // Most names are spelt like the parent's, which saves a way up that is as long as the document is deep.
  const bool is_like_parent = takes_default && scope.declarations.empty() && scope.parent != nullptr &&
                              !scope.parent->qualified.empty() && scope.parent->prefix() == name.prefix();
  const std::optional<std::string_view> uri =
      is_like_parent ? std::optional<std::string_view>(scope.parent->uri) : namespace_of(scope, name.prefix());
  name.uri = uri.value_or("");
  return uri.has_value();
}

Cell with_spaces_collapsed(std::string_view value, Arena& arena) {
  char* out = arena.reserve(value.size());
  std::size_t size = 0;
  for (const char c : value) {
    if (c != ' ' || (size > 0 && out[size - 1] != ' ')) out[size++] = c;
  }
  return arena.keep(size > 0 && out[size - 1] == ' ' ? size - 1 : size);
}

}  // namespace

std::string start_of(const KnownTag& tag) {
  const std::string indent = tag.opening.text().substr(0, tag.opening.indent());
  return indent.substr(std::min(indent.rfind('\n'), indent.size())) + '<' + tag.qualified;
}

std::optional<std::string_view> namespace_of(const Tag& tag, std::string_view prefix) {
  for (const Tag* scope = &tag; scope != nullptr; scope = scope->parent) {
    for (const NamespaceDeclaration& declaration : scope->declarations) {
      if (declaration.prefix == prefix) return declaration.uri;
    }
  }
  if (prefix == "xml") return xml_namespace;
  return prefix.empty() ? std::optional<std::string_view>("") : std::nullopt;
}

std::vector<NamespaceDeclaration> bindings_in(const Tag& tag) {
  std::map<std::string_view, const NamespaceDeclaration*> innermost;
  for (const Tag* scope = &tag; scope != nullptr; scope = scope->parent) {
    for (const NamespaceDeclaration& declaration : scope->declarations)
      innermost.emplace(declaration.prefix, &declaration);
  }
  std::vector<NamespaceDeclaration> bindings;
  bindings.reserve(innermost.size());
  for (const auto& [prefix, declaration] : innermost) bindings.push_back(*declaration);
  return bindings;
}

void TagTree::reset(std::shared_ptr<const Dtd> dtd, std::size_t depth, std::vector<NamespaceDeclaration> bindings) {
  dtd_ = std::move(dtd);
  tags_.clear();
  attributes_.clear();
  namesakes_.clear();
  std::ranges::fill(recent_, nullptr);
  *top_ = {};
  top_->depth = depth;
  top_->declarations = std::move(bindings);
}

bool TagTree::follows(const std::shared_ptr<const Dtd>& dtd) const {
  const auto has_rules = [](const Dtd* some) { return some != nullptr && (some->external || !some->elements.empty()); };
  return dtd == dtd_ || (!has_rules(dtd.get()) && !has_rules(dtd_.get()));
}

void TagTree::start_key(const KnownTag& owner, std::string_view name) {
  const auto address = reinterpret_cast<std::uintptr_t>(&owner);
  key_.assign(reinterpret_cast<const char*>(&address), sizeof address).append(name);
}

KnownTag* TagTree::child(KnownTag& parent, std::string_view name, std::span<const NamespaceDeclaration> declared) {
  start_key(parent, name);
  for (const auto& [prefix, uri] : declared) key_.append(1, '\0').append(prefix).append(1, '\0').append(uri);
  if (tags_.size() > recent_.size() / 8) recent_.assign(4 * recent_.size(), nullptr);
  KnownTag*& recent = recent_[place_of(parent, name)];
  if (const auto known = tags_.find(key_); known != tags_.end()) return recent = known->second.get();

  auto tag = std::make_unique<KnownTag>();
  tag->outer = &parent;
  tag->parent = parent.depth > 0 ? &parent : nullptr;
  tag->depth = parent.depth + 1;
  tag->declarations.assign(declared.begin(), declared.end());
  if (!resolve_name(*tag, name, *tag, true)) return nullptr;
  if (parent.depth == 0) tag->parent = host_;
  tag->closing.learn("</" + tag->qualified + '>');
  tag->rules = dtd_ != nullptr ? dtd_->rules_of(name) : nullptr;
  tag->may_be_bare = tag->rules == nullptr && declared.empty();
  return recent = tags_.emplace(key_, std::move(tag)).first->second.get();
}

KnownAttribute* TagTree::attribute(KnownTag& tag, std::string_view name) {
  start_key(tag, name);
  if (const auto known = attributes_.find(key_); known != attributes_.end()) return known->second.get();

  auto made = std::make_unique<KnownAttribute>();
  if (!resolve_name(*made, name, tag, false)) return nullptr;
  KnownAttribute* attribute = attributes_.emplace(key_, std::move(made)).first->second.get();
  if (!attribute->uri.empty()) {
    start_key(tag, attribute->local + ' ' + attribute->uri);
    attribute->namesake = namesakes_.emplace(key_, attribute).first->second;
  }
  return attribute;
}

KnownAttribute& TagTree::declaration(KnownTag& tag, std::uint32_t number) {
  // No attribute has a number for its name.
  start_key(tag, std::to_string(number));
  std::unique_ptr<KnownAttribute>& known = attributes_[key_];
  if (!known) known = std::make_unique<KnownAttribute>();
  known->declaration = number;
  return *known;
}

std::size_t TagTree::apply_rules(KnownTag& tag, std::vector<Attribute>& attributes, Arena& arena,
                                 const std::function<void(std::string_view)>& fail) {
  std::size_t added = 0;
  const std::size_t written = attributes.size();
  for (const auto& [name, rule] : tag.rules->attributes) {
    std::size_t index = 0;
    while (index < written && attributes[index].name->qualified != name) ++index;
    if (index < written) {
      std::string_view& value = attributes[index].value;
      if (rule.is_tokens && value.find(' ') != std::string_view::npos)
        value = with_spaces_collapsed(value, arena).text();
    } else if (rule.default_value) {
      const KnownAttribute* known = attribute(tag, name);
      if (known == nullptr) fail(name);
      attributes.push_back({known, arena.copy(*rule.default_value).text()});
      added += name.size() + rule.default_value->size();
    }
  }
  return added;
}

void TagTree::trim(KnownTag& open) {
  constexpr std::size_t most_names = 20'000;
  if (tags_.size() + attributes_.size() <= most_names + open.depth) return;
  std::unordered_set<const KnownTag*> kept;
  for (KnownTag* tag = &open; tag != nullptr; tag = tag->outer) {
    tag->first_child = tag->next_sibling = {};
    tag->first_attribute = {};
    kept.insert(tag);
  }
  std::erase_if(tags_, [&](const auto& entry) { return !kept.contains(entry.second.get()); });
  attributes_.clear();
  namesakes_.clear();
  std::ranges::fill(recent_, nullptr);
}

}  // namespace xmlmap
