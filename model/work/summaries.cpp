#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"
#include "model/work/read_work.hpp"
#include "model/work/work_names.hpp"

namespace xmlmap {
namespace {

std::vector<ScopeId> summarized_loops(const Keys& keys, const Mapping& mapping) {
  static_cast<void>(keys.required("of"));
  std::vector<ScopeId> loops;
  for (const Yaml& name : keys.items("of")) {
    loops.push_back(loop_named(mapping, name.text, name.place));
    const auto overlaps = [&](ScopeId other) {
      return mapping.is_within(other, loops.back()) || mapping.is_within(loops.back(), other);
    };
    if (std::ranges::count_if(loops, overlaps) > 1) {
      fail_at(name.place, name.text + " would be counted twice",
              "name only the outer table; totals can cover those inside it");
    }
  }
  if (loops.empty()) fail_at(keys.place("of"), "of needs the name of a table");
  return loops;
}

std::optional<ScopeId> stated_parent(const Keys& keys, const Mapping& mapping) {
  const Yaml* const name = keys.find("within");
  if (name == nullptr) return std::nullopt;
  return name->text == "document" ? document_scope : loop_named(mapping, name->text, name->place);
}

void check_source(ScopeId source, ScopeId summary, const Keys& keys, const WorkCompiler& compiler) {
  const Mapping& mapping = compiler.mapping;
  const Scope& rows = mapping.scopes[source];
  const Scope& own = mapping.scopes[summary];
  if (source == summary || source == own.parent || !mapping.is_within(source, own.parent)) {
    fail_at(keys.place("of"), fmt::format("{} is no other table inside the parent of {}", rows.name, own.name));
  }
  const bool is_summary = !rows.is_in_tree || mapping.summary_of(source, compiler.direction) != nullptr;
  if (is_summary && rows.parent == own.parent && source > summary) {
    fail_at(keys.place("of"),
            fmt::format("the summary {} must come before {}, which is made from it", rows.name, own.name));
  }
}

/// One of `by`, as the name of a column and an expression for the rows that are summarized.
std::vector<std::pair<TypedName, ExpressionText>> read_summary_keys(const Keys& keys) {
  std::vector<std::pair<TypedName, ExpressionText>> by;
  const Yaml* const value = keys.find("by");
  if (value != nullptr && value->is_map()) {
    for (const YamlEntry& entry : value->entries) {
      by.emplace_back(parse_typed_name(entry.key, entry.place), expression_of(entry));
    }
    return by;
  }
  for (const Yaml& name : keys.items("by")) {
    if (!name.is_scalar() || name.text.find_first_of("(.") != std::string::npos) {
      fail_at(name.place, "by needs names of columns, or a map of names and expressions", "by: {year: year(day)}");
    }
    const TypedName column = parse_typed_name(name.text, name.place);
    by.emplace_back(column, ExpressionText{'"' + column.name + '"', {name.place.source, name.place.line}});
  }
  return by;
}

/// Gives each source a field with its value of one key, all of one type: the stated one, or else the first source's.
void compile_summary_key(WorkCompiler& compiler, Summarize& summary, std::size_t index,
                         const ExpressionText& expression, std::optional<Type> type) {
  const FieldId key = summary.keys[index];
  Needs needs = Needs::nothing;
  for (Summarize::Source& source : summary.sources) {
    WorkUnit& rows = compiler.scope_unit(source.loop);
    const InExpression in(rows, expression);
    Term value = WorkNames(compiler, rows).compile(parse_expression(expression));
    if (!type) type = value.type;
    value = rows.builder.convert(value, *type);
    source.keys[index] = compiler.field_for(rows, value, compiler.mapping.fields[key].name);
    if (has_any(compiler.needs_of(source.keys[index], source.loop, true), Needs::joined_rows))
      needs = Needs::joined_rows;
  }
  compiler.mapping.fields[key].type = type.value_or(Type{});
  if (compiler.mapping.fields[key].role == Field::Role::summary_key) compiler.mapping.fields[key].needs = needs;
}

}  // namespace

ScopeId loop_named(const Mapping& mapping, std::string_view name, const Place& place) {
  std::vector<std::string> names;
  for (ScopeId id = 0; id < mapping.scopes.size(); ++id) {
    if (!mapping.scopes[id].table) continue;
    if (mapping.scopes[id].name == name) return id;
    names.push_back(mapping.scopes[id].name);
  }
  fail_at(place, "the tree has no loop " + in_quotes(name), suggestion(name, names));
}

TableId add_summary_table(const YamlEntry& entry, const Yaml& summarize, std::optional<ScopeId> within,
                          Mapping& mapping) {
  const Keys keys(Section::summarize, summarize);
  const std::vector<ScopeId> sources = summarized_loops(keys, mapping);
  ScopeId common = mapping.scopes[sources.front()].parent;
  for (const ScopeId source : sources) {
    while (!mapping.is_within(source, common)) common = mapping.scopes[common].parent;
  }
  const ScopeId id = mapping.scopes.size();
  mapping.fields.push_back({.name = entry.key + "_row",
                            .type = {TypeKind::integer},
                            .role = Field::Role::row_number,
                            .scope = id,
                            .place = entry.place});
  mapping.scopes.push_back({.kind = Scope::Kind::loop,
                            .name = entry.key,
                            .parent = stated_parent(keys, mapping).value_or(within.value_or(common)),
                            .place = entry.place,
                            .row_number = mapping.fields.size() - 1,
                            .table = mapping.tables.size(),
                            .is_in_tree = false});
  return add_table(mapping, {.name = entry.key, .loops = {id}, .place = entry.place});
}

void declare_summary(const YamlEntry& summarize, TableId table, WorkCompiler& compiler) {
  Mapping& mapping = compiler.mapping;
  const Keys keys(Section::summarize, summarize.value);
  WorkUnit& unit = compiler.table_unit(table);
  const Scope& own = mapping.scopes[unit.scope];
  if (own.table != table || (own.is_in_tree && compiler.direction == Direction::flatten)) {
    fail_at(summarize.place,
            mapping.tables[table].name + " has rows from the tree, so flatten cannot summarize others into it",
            "give the summary a table of its own, or move it under build");
  }
  if (stated_parent(keys, mapping).value_or(own.parent) != own.parent) {
    fail_at(keys.place("within"), own.name + " has another parent", "remove within");
  }
  const auto by = read_summary_keys(keys);
  Summarize& summary = unit.work.summarize.emplace(Summarize{.place = summarize.place});
  for (const ScopeId source : summarized_loops(keys, mapping)) {
    check_source(source, unit.scope, keys, compiler);
    summary.sources.push_back({.loop = source, .keys = std::vector<FieldId>(by.size())});
  }
  for (const auto& [column, expression] : by) {
    const auto is_named = [&name = column.name, &mapping](FieldId id) { return mapping.fields[id].name == name; };
    if (std::ranges::any_of(summary.keys, is_named)) fail_at(expression.place, column.name + " is named twice");
    const auto in_tree = std::ranges::find_if(own.fields, is_named);
    const bool is_in_tree = in_tree != own.fields.end();
    const FieldId key = is_in_tree ? *in_tree
                                   : compiler.add_field({.name = column.name,
                                                         .role = Field::Role::summary_key,
                                                         .scope = unit.scope,
                                                         .place = expression.place});
    compiler.defer(key, [&compiler, &summary, index = summary.keys.size(), text = expression,
                         type = is_in_tree ? mapping.fields[key].type : column.type] {
      compile_summary_key(compiler, summary, index, text, type);
    });
    summary.keys.push_back(key);
  }
}

}  // namespace xmlmap
