#include <fmt/core.h>

#include <algorithm>

#include "model/load/draft.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

void link_key(const Keys& keys, ScopeId id, Mapping& mapping) {
  const bool is_loop = mapping.scopes[id].kind == Scope::Kind::loop;
  const std::optional<ScopeId> parent = is_loop ? mapping.enclosing_loop(id) : std::nullopt;
  const std::vector<FieldId> inherited = parent ? mapping.full_key(*parent) : std::vector<FieldId>{};
  std::vector<FieldId> usable = mapping.scopes[id].fields;
  if (is_loop) std::ranges::copy(mapping.carried_fields(id), std::back_inserter(usable));
  usable.insert(usable.end(), inherited.begin(), inherited.end());
  std::vector<std::string> names(usable.size());
  std::ranges::transform(usable, names.begin(), [&](FieldId field) { return mapping.fields[field].name; });

  std::vector<FieldId> key;
  for (const Yaml& name : keys.items("$key")) {
    const auto found = std::ranges::find(names, name.text);
    if (found == names.end()) {
      fail_at(
          name.place, fmt::format("$key: {} has no column {}", mapping.scopes[id].name, in_quotes(name.text)),
          name.text.find(',') == std::string::npos ? suggestion(name.text, names) : "write several columns as [a, b]");
    }
    const FieldId field = usable[found - names.begin()];
    if (std::ranges::count(inherited, field) + std::ranges::count(key, field) == 0) key.push_back(field);
  }
  if (key.empty()) fail_at(keys.place("$key"), "$key needs a column besides those of the parent's key");
  if (mapping.scopes[id].enclosing_row) {
    mapping.warnings.push_back(keys.place("$key").text() +
                               ": $key has no effect, since a loop that $like names always has a generated key");
  } else {
    mapping.scopes[id].key = std::move(key);
  }
}

}  // namespace

void link_keys(const Draft& document, Mapping& mapping) {
  walk_drafts(document, mapping.tree, [&](const Keys& keys, const Node& node) {
    if (keys.find("$key")) link_key(keys, node.scope, mapping);
  });
}

}  // namespace xmlmap
