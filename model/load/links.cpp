#include <fmt/core.h>

#include <algorithm>

#include "model/load/draft.hpp"
#include "model/names.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

/// Visits each node with its draft, outer ones first.
template <class Visit>
void walk_drafts(const Draft& draft, Node& node, const Visit& visit) {
  visit(draft.directives, node);
  for (std::size_t i = 0; i < node.children.size(); ++i) walk_drafts(*draft.children[i], node.children[i], visit);
}

void link_key(const Keys& keys, ScopeId id, Mapping& mapping) {
  const std::optional<ScopeId> parent = mapping.enclosing_loop(id);
  const std::vector<FieldId> inherited = parent ? mapping.full_key(*parent) : std::vector<FieldId>{};
  std::vector<FieldId> usable = mapping.scopes[id].fields;
  for (const FieldId field : mapping.carried_fields(id)) usable.push_back(field);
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

Constant link_reference(const Yaml& name, ScopeId scope, const Mapping& mapping) {
  const ColumnNames columns(mapping, scope);
  if (const std::optional<FieldId> field = columns.find(name.text, name.place)) {
    return {.kind = Constant::Kind::field, .field = *field};
  }
  if (mapping.parameters.contains(name.text)) return {Constant::Kind::parameter, name.text};
  std::vector<std::string> names = columns.all();
  for (const auto& parameter : mapping.parameters) names.push_back(parameter.first);
  fail_at(name.place,
          fmt::format("$ref: {} is no parameter, nor a column of this loop or one around it", in_quotes(name.text)),
          suggestion(name.text, names));
}

void link_constant(const Keys& keys, Node& node, const Mapping& mapping) {
  if (const Yaml* text = keys.find("$value")) node.constant = {Constant::Kind::text, text->text};
  if (const Yaml* name = keys.find("$ref")) node.constant = link_reference(*name, node.scope, mapping);
  if (const Yaml* table = keys.find("$count")) {
    node.constant = {.kind = Constant::Kind::count,
                     .scope = loop_inside(mapping, node.scope, table->text, table->place)};
  }
  if (const Yaml* column = keys.find("$sum")) {
    const auto [loop, field] = summed_column(mapping, node.scope, column->text, column->place);
    node.constant = {.kind = Constant::Kind::sum, .field = field, .scope = loop};
  }
}

}  // namespace

void link_keys(const Draft& document, Mapping& mapping) {
  walk_drafts(document, mapping.tree, [&](const Keys& keys, const Node& node) {
    if (keys.find("$key")) link_key(keys, node.scope, mapping);
  });
}

void link_constants(const Draft& document, Mapping& mapping) {
  walk_drafts(document, mapping.tree, [&](const Keys& keys, Node& node) { link_constant(keys, node, mapping); });
}

}  // namespace xmlmap
