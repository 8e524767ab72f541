#include "model/load/namespaces.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "model/load/keys.hpp"
#include "model/schema/schema.hpp"
#include "model/support/libxml.hpp"

namespace xmlmap {
namespace {

std::vector<std::string> uris_of(const YamlEntry& entry) {
  if (entry.value.kind != Yaml::Kind::list) return {scalar_of(entry, "a URI, or a list of URIs")};
  std::vector<std::string> uris;
  for (const Yaml& item : entry.value.items) {
    if (!item.is_scalar()) fail_at(item.place, "expected a URI", "put it in double quotes; \"\" is no namespace");
    uris.push_back(item.text);
  }
  if (uris.empty()) fail_at(entry.place, entry.key + " needs a URI");
  return uris;
}

}  // namespace

Namespaces read_namespaces(const Yaml& value) {
  if (value.is_scalar() && value.text == "ignore") return {.ignore = true};
  if (value.is_scalar() && value.text == "as-written") return {.ignore = true, .by_prefix = true};
  if (!value.is_map() && value.kind != Yaml::Kind::nothing) {
    fail_at(value.place, "namespaces needs a map of prefixes and URIs, or ignore or as-written",
            "namespaces: {default: URI, p: URI}");
  }
  Namespaces namespaces;
  std::map<std::string, const YamlEntry*> first_uses;
  for (const YamlEntry& entry : value.entries) {
    const std::vector<std::string> uris = uris_of(entry);
    if (entry.key == "xml" && uris == std::vector{std::string(xml_namespace)}) continue;
    if (xmlValidateNCName(as_xml(entry.key), 0) != 0 || entry.key == "xmlns" || entry.key == "xml") {
      fail_at(entry.place, in_quotes(entry.key) + " cannot be bound as a prefix",
              "write the prefix alone, or default for names that have none");
    }
    for (const std::string& uri : uris) {
      if (uri.empty() && entry.key != "default") fail_at(entry.place, "a prefix cannot stand for no namespace");
      const YamlEntry& first = *first_uses.emplace(uri, &entry).first->second;
      if (&first == &entry || uris_of(first) == uris) continue;
      fail_at(entry.place, fmt::format("{} and {} share {}, but not their other URIs", first.key, entry.key, uri),
              "the URIs of a list count as one namespace, so give both the same list");
    }
    namespaces.bindings.push_back({.prefix = entry.key == "default" ? "" : entry.key, .uri = uris.front()});
    if (uris.size() > 1 && std::ranges::count(namespaces.lists, uris) == 0) namespaces.lists.push_back(uris);
  }
  return namespaces;
}

void prefer_version_of_schema(Mapping& mapping) {
  Namespaces& namespaces = mapping.namespaces;
  if (namespaces.lists.empty() || mapping.schema_files.empty()) return;
  mapping.schema = Schema::load(mapping.schema_files, mapping.limits);
  std::set<std::string_view> described;
  for (const ElementDeclaration& element : mapping.schema->elements) described.insert(element.name.uri);

  std::size_t versions = 0;
  for (const std::vector<std::string>& list : namespaces.lists) versions = std::max(versions, list.size());
  std::vector<std::size_t> described_by_version(versions);
  for (std::vector<std::string>& list : namespaces.lists) {
    list.resize(versions, std::string(list.front()));
    for (std::size_t version = 0; version < versions; ++version)
      described_by_version[version] += described.count(list[version]);
  }
  const auto best = std::ranges::max_element(described_by_version) - described_by_version.begin();
  for (std::vector<std::string>& list : namespaces.lists) std::swap(list.front(), list[best]);
  for (Namespaces::Binding& binding : namespaces.bindings)
    binding.uri = std::string(namespaces.first_listed(binding.uri));
}

}  // namespace xmlmap
