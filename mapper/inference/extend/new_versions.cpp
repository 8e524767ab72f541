#include "mapper/inference/extend/new_versions.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "mapper/inference/extend/tree_text.hpp"
#include "mapper/inference/passes.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::inference {
namespace {

bool has_element_in(const Shape& shape, const std::vector<std::string>& uris) {
  return std::ranges::count(uris, shape.name.uri()) > 0 ||
         std::ranges::any_of(shape.children, [&](const Shape& child) { return has_element_in(child, uris); });
}

/// The root of the mapping that `sample` is a new version of, if any.
const Node* earlier_version_of(const Shape& sample, const Mapping& mapping) {
  const Namespaces& namespaces = mapping.namespaces;
  const std::string& uri = sample.name.uri();
  if (uri.empty() || namespaces.ignore || !mapping.schema_files.empty() || namespaces.list_with(uri) != nullptr ||
      std::ranges::count(namespaces.bindings, uri, &Namespaces::Binding::uri) > 0) {
    return nullptr;
  }
  for (const Node& root : mapping.tree.children) {
    const NameTest& name = root.step.names.front();
    if (root.step.names.size() > 1 || !name.uri || name.uri->empty()) continue;
    std::set<std::string> children;
    for (const Node& child : root.children) {
      if (child.step.is_element()) children.insert(child.step.names.front().local);
    }
    const std::vector<std::string>* const list = namespaces.list_with(*name.uri);
    if (is_version_of(sample, name.local, children) && !has_element_in(sample, list ? *list : std::vector{*name.uri}))
      return &root;
  }
  return nullptr;
}

std::string unused_column_name(const Mapping& mapping) {
  std::string name = "namespace";
  const auto is_taken = [&](const Field& field) { return lower_case(field.name) == name; };
  for (int number = 2; std::ranges::any_of(mapping.fields, is_taken); ++number)
    name = fmt::format("namespace_{}", number);
  return name;
}

/// Nothing if the mapping is written in a way that has no room for it.
std::optional<std::string> text_with_version(const Mapping& mapping, const Node& root, const std::string& uri) {
  TreeText text(mapping);
  const YamlEntry* const namespaces = text.top_entry("namespaces");
  if (namespaces == nullptr) return std::nullopt;
  for (const YamlEntry& entry : namespaces->value.entries) {
    const Yaml& first = entry.value.items.empty() ? entry.value : entry.value.items.front();
    if (first.text == root.step.names.front().uri && !text.editor().add_to_list(entry.value, uri)) return std::nullopt;
  }
  const bool has_column = mapping.field_on(root, Field::Role::namespace_uri).has_value();
  if (!has_column && !text.add_last_directive({&mapping.tree, &root}, "$namespace", unused_column_name(mapping)))
    return std::nullopt;
  return text.editor().text();
}

}  // namespace

Mapping with_new_versions(Mapping mapping, Shape& top, const MappingOverrides& overrides,
                          std::vector<std::string>& notes) {
  for (const Shape& sample : top.children) {
    const Node* const root = earlier_version_of(sample, mapping);
    const std::optional<std::string> text = root ? text_with_version(mapping, *root, sample.name.uri()) : std::nullopt;
    if (!text) continue;
    notes.push_back(
        fmt::format("{} in {} is a new version, and fills the same tables", sample.name.local(), sample.name.uri()));
    mapping = parse_mapping(*text, mapping.source, overrides);
  }
  if (mapping.schema_files.empty()) merge_listed_versions(top, mapping.namespaces);
  return mapping;
}

}  // namespace xmlmap::inference
