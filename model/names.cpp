#include "model/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace xmlmap {
namespace {

/// The scopes strictly around any of `loops`, outermost first.
std::set<ScopeId> scopes_around(const Mapping& mapping, std::span<const ScopeId> loops) {
  std::set<ScopeId> around;
  for (ScopeId scope : loops) {
    while (scope != document_scope) around.insert(scope = mapping.scopes[scope].parent);
  }
  return around;
}

}  // namespace

ColumnNames::ColumnNames(const Mapping& mapping, TableId table_id, Direction direction, std::size_t computed)
    : mapping_(mapping) {
  const Table& table = mapping.tables[table_id];
  for (const ScopeId scope : scopes_around(mapping, table.loops)) {
    add_scope(scope);
    if (const auto own = mapping.scopes[scope].table) add_work(mapping.tables[*own], direction, true);
  }
  const std::size_t outer_entries = entries_.size();
  for (const ScopeId loop : table.loops) add_scope(loop);
  for (std::size_t i = outer_entries; i < entries_.size() && table.loops.size() > 1; ++i) {
    const std::size_t last = by_name_.at(mapping.fields[entries_[i].field].name);
    if (last != i) entries_[last].ambiguous = true;
  }
  add_work(table, direction, true, computed);
}

ColumnNames ColumnNames::in_scope(const Mapping& mapping, ScopeId scope, Direction direction) {
  ColumnNames names(mapping);
  std::set<ScopeId> scopes = scopes_around(mapping, {&scope, 1});
  scopes.insert(scope);
  for (const ScopeId id : scopes) {
    names.add_scope(id);
    const std::optional<TableId> own = mapping.scopes[id].table;
    if (own) names.add_work(mapping.tables[*own], direction, direction == Direction::flatten);
  }
  return names;
}

void ColumnNames::add(FieldId field, const std::string& table) {
  const std::string& name = mapping_.fields[field].name;
  by_name_[name] = entries_.size();
  if (!table.empty()) by_name_[table + '.' + name] = entries_.size();
  entries_.push_back({field, table});
}

void ColumnNames::add_scope(ScopeId id) {
  const Scope& scope = mapping_.scopes[id];
  if (scope.row_number) add(*scope.row_number, scope.name);
  if (scope.enclosing_row) add(*scope.enclosing_row, scope.name);
  for (const FieldId field : scope.fields) add(field, scope.name);
  if (scope.kind != Scope::Kind::loop) return;
  // The columns of the groups around a loop are its table's too.
  for (const FieldId field : mapping_.carried_fields(id)) {
    const auto entry = std::ranges::find(entries_, field, &Entry::field);
    by_name_.try_emplace(scope.name + '.' + mapping_.fields[field].name, entry - entries_.begin());
  }
}

void ColumnNames::add_work(const Table& table, Direction direction, bool replacing, std::size_t computed) {
  if (direction == Direction::build) {
    for (const FieldId field : table.inputs) add(field, table.name);
  }
  const RowWork& work = table.work(direction);
  for (const FieldId key : work.summarize ? std::span(work.summarize->keys) : std::span<const FieldId>()) {
    if (mapping_.fields[key].role == Field::Role::summary_key) add(key, table.name);
  }
  for (const Computation& computation : std::span(work.compute).first(std::min(computed, work.compute.size()))) {
    if (!computation.replaces) {
      add(computation.field, table.name);
    } else if (replacing || !mapping_.fields[*computation.replaces].is_in_tree()) {
      replacements_[*computation.replaces] = computation.field;
    }
  }
}

std::optional<FieldId> ColumnNames::find(std::string_view name, const Place& place) const {
  const auto found = by_name_.find(std::string(name));
  if (found == by_name_.end()) return std::nullopt;
  const Entry& entry = entries_[found->second];
  if (entry.ambiguous && name.find('.') == std::string_view::npos) {
    throw Error(ErrorCode::mapping, place, fmt::format("several of the combined loops have a column {}", name),
                fmt::format("say which, as in {}.{}", entry.table, name));
  }
  return latest(entry.field);
}

FieldId ColumnNames::latest(FieldId field) const {
  const auto replacement = replacements_.find(field);
  return replacement == replacements_.end() ? field : latest(replacement->second);
}

std::vector<std::string> ColumnNames::all() const {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const std::string& name = mapping_.fields[entries_[i].field].name;
    names.push_back(by_name_.at(name) == i ? name : entries_[i].table + '.' + name);
  }
  return names;
}

}  // namespace xmlmap
