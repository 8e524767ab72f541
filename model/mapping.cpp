#include "model/mapping.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"

namespace xmlmap {

bool Node::only_ignores() const {
  const bool writes = !fields.empty() || opens_scope || constant || required_by_schema || null != Null::omit;
  return !writes && (is_ignored || !children.empty()) && std::ranges::all_of(children, &Node::only_ignores);
}

const std::vector<std::string>* Namespaces::list_with(std::string_view uri) const {
  const auto found = std::ranges::find_if(lists, [&](const auto& list) { return std::ranges::count(list, uri) > 0; });
  return found == lists.end() ? nullptr : &*found;
}

std::string_view Namespaces::first_listed(std::string_view uri) const {
  const std::vector<std::string>* const list = list_with(uri);
  return list != nullptr ? list->front() : uri;
}

const Summarize* Mapping::summary_of(ScopeId scope, Direction direction) const {
  const std::optional<TableId> table = scopes[scope].table;
  if (!table) return nullptr;
  const std::optional<Summarize>& summary = tables[*table].work(direction).summarize;
  return summary ? &*summary : nullptr;
}

FieldId Mapping::origin_of(FieldId field) const {
  if (fields[field].role != Field::Role::computed) return field;
  for (const Table& table : tables) {
    for (const RowWork* work : {&table.flatten, &table.build}) {
      const auto found = std::ranges::find(work->compute, field, &Computation::field);
      if (found != work->compute.end() && found->replaces) return origin_of(*found->replaces);
    }
  }
  return field;
}

bool Mapping::is_within(ScopeId inner, ScopeId outer) const {
  while (inner != outer && inner != document_scope) inner = scopes[inner].parent;
  return inner == outer;
}

bool Mapping::has_record_codes() const {
  return std::ranges::any_of(tables, [](const Table& table) { return table.record.has_value(); });
}

TableId Mapping::table_named(std::string_view name) const {
  const auto found = std::ranges::find(tables, name, &Table::name);
  if (found != tables.end()) return found - tables.begin();
  std::vector<std::string> names(tables.size());
  std::ranges::transform(tables, names.begin(), &Table::name);
  throw Error(ErrorCode::usage, {source}, "there is no table " + in_quotes(name), suggestion(name, names));
}

const std::string& Mapping::parameter(std::string_view name) const {
  if (const auto found = parameters.find(name); found != parameters.end()) {
    if (const std::optional<std::string>& value = found->second) return *value;
  }
  throw Error(ErrorCode::usage, {source}, fmt::format("the parameter {} has no value", name),
              fmt::format("give it one with --set {}=VALUE", name));
}

std::optional<FieldId> Mapping::field_on(const Node& node, Field::Role role) const {
  const auto found = std::ranges::find(node.fields, role, [&](FieldId field) { return fields[field].role; });
  return found == node.fields.end() ? std::nullopt : std::optional(*found);
}

bool Mapping::has_column_inside_too(const Node& element) const {
  const std::optional<FieldId> own = field_on(element, Field::Role::value);
  if (!own || !fields[*own].has_several_paths || fields[*own].type.is_markup()) return false;
  const auto has_it = [&](const auto& self, const Node& parent) -> bool {
    return std::ranges::any_of(parent.children, [&](const Node& child) {
      const std::optional<FieldId> field = field_on(child, Field::Role::value);
      const bool is_inside = &parent != &element || child.step.is_element();
      return (is_inside && field && column_of(*field) == column_of(*own)) || self(self, child);
    });
  };
  return has_it(has_it, element);
}

std::optional<ScopeId> Mapping::enclosing_loop(ScopeId scope) const {
  while (scope != document_scope) {
    scope = scopes[scope].parent;
    if (scopes[scope].kind == Scope::Kind::loop) return scope;
  }
  return std::nullopt;
}

std::vector<FieldId> Mapping::full_key(ScopeId loop) const {
  const std::optional<ScopeId> parent = enclosing_loop(loop);
  std::vector<FieldId> key = parent ? full_key(*parent) : std::vector<FieldId>{};
  key.insert(key.end(), scopes[loop].key.begin(), scopes[loop].key.end());
  return key;
}

std::vector<FieldId> Mapping::carried_fields(ScopeId loop) const {
  std::vector<FieldId> carried;
  for (ScopeId scope = loop; scope != document_scope;) {
    scope = scopes[scope].parent;
    if (scopes[scope].kind == Scope::Kind::loop) break;
    carried.insert(carried.end(), scopes[scope].fields.begin(), scopes[scope].fields.end());
  }
  std::ranges::sort(carried);
  return carried;
}

}  // namespace xmlmap
