#include "model/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "model/nearest.hpp"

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

ColumnNames::ColumnNames(const Mapping& mapping, TableId table_id, Direction direction) : mapping_(mapping) {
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
  add_work(table, direction, true);
}

ColumnNames::ColumnNames(const Mapping& mapping, ScopeId scope) : mapping_(mapping) {
  std::set<ScopeId> scopes = scopes_around(mapping, {&scope, 1});
  scopes.insert(scope);
  for (const ScopeId id : scopes) {
    add_scope(id);
    if (const auto own = mapping.scopes[id].table) add_work(mapping.tables[*own], Direction::build, false);
  }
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
}

void ColumnNames::add_work(const Table& table, Direction direction, bool replacing) {
  if (direction == Direction::build) {
    for (const FieldId field : table.inputs) add(field, table.name);
  }
  for (const Computation& computation : table.work(direction).compute) {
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

ScopeId loop_inside(const Mapping& mapping, ScopeId scope, std::string_view table, const Place& place) {
  std::vector<std::string> names;
  for (ScopeId id = scope + 1; id < mapping.scopes.size(); ++id) {
    if (mapping.scopes[id].kind != Scope::Kind::loop || !scopes_around(mapping, {&id, 1}).contains(scope)) continue;
    if (mapping.scopes[id].name == table) return id;
    names.push_back(mapping.scopes[id].name);
  }
  const std::string outer = scope == document_scope ? "the tree" : mapping.scopes[scope].name;
  throw Error(ErrorCode::mapping, place, fmt::format("there is no loop {} inside {} to total", in_quotes(table), outer),
              suggestion(table, names));
}

std::pair<ScopeId, FieldId> summed_column(const Mapping& mapping, ScopeId scope, std::string_view column,
                                          const Place& place) {
  const std::size_t dot = column.find('.');
  if (dot == std::string_view::npos) {
    throw Error(ErrorCode::mapping, place, "a sum needs TABLE.NAME, found " + in_quotes(column));
  }
  const ScopeId loop = loop_inside(mapping, scope, column.substr(0, dot), place);
  const ColumnNames columns(mapping, loop);
  const std::string_view name = column.substr(dot + 1);
  const std::optional<FieldId> field = columns.find(name, place);
  if (!field || mapping.fields[*field].scope != loop) {
    throw Error(ErrorCode::mapping, place,
                fmt::format("{} has no column {} of its own", mapping.scopes[loop].name, in_quotes(name)),
                field ? "" : suggestion(name, columns.all()));
  }
  const Field& summed = mapping.fields[*field];
  if (summed.type.kind != TypeKind::integer && summed.type.kind != TypeKind::decimal) {
    throw Error(ErrorCode::mapping, place, fmt::format("{} is {}, which has no exact sum", column, summed.type.name()),
                fmt::format("write \"{} decimal\" at {}", name, summed.place.text()));
  }
  return {loop, *field};
}

}  // namespace xmlmap
