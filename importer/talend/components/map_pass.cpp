#include "importer/talend/components/map_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {
namespace {

bool is_reject(const MapTable& output) { return output.element->is("reject") || output.element->is("rejectInnerJoin"); }

}  // namespace

MapPass::MapPass(const Translation& translation, const MapTables& tables, MapInput& main,
                 const std::vector<MapLookup>& lookups, const MapTable& output, Loops loops, Loops unread)
    : translation_(translation),
      tables_(tables),
      main_(main),
      output_(output),
      loops_(std::move(loops)),
      unread_(std::move(unread)),
      rows_(main.rows(loops_)) {
  if (tables.main && !tables.main->filter.empty())
    rows_.conditions.push_back(translate(tables.main->filter, TypeKind::boolean));
  for (const MapLookup& lookup : lookups) join(lookup, output.element->is("rejectInnerJoin"));
  choose_rows();
}

void MapPass::join(const MapLookup& lookup, bool keeps_unmatched) {
  const std::string& name = lookup.draft.name;
  rows_.lookups.push_back(lookup.draft);
  YamlDraft& join = rows_.joins.add({});
  join["lookup"] = name;
  const bool may_be_null = add_keys(lookup, join);
  // With all of its keys left out, Talend finds no single match in a document.
  if (!join.has("by") && lookup.table->document() != nullptr && lookup.table->match() != "all")
    join["by"][present_column] = "false";
  // A row that an inner join has rejected is looked up no further.
  if (!join.has("by") || (!matched_.empty() && !join["by"].has(present_column)))
    join["by"][present_column] = rows_.join_keys.emplace_back(all_of(matched_)).sql;
  join["match"] = lookup.table->match();
  if (may_be_null) join["nulls"] = "match";
  for (const auto& [reference, column] : lookup.columns)
    known_[reference] = converted({name + '.' + column.sql}, column.kind);

  const bool is_inner = lookup.table->element->is("innerJoin");
  if (is_inner && !keeps_unmatched) join["missing"] = "drop";
  if (is_inner && keeps_unmatched)
    matched_.push_back(condition(fmt::format("{}.{} is not null", name, present_column), false));
  if (lookup.filter.empty()) return;
  const Value passes = translate(lookup.filter, TypeKind::boolean);
  if (is_inner && !keeps_unmatched) return rows_.conditions.push_back(passes);
  if (lookup.table->match() == "all") {
    throw Untranslatable(fmt::format("the filter of {} reads other inputs, and rows with no match are kept", name));
  }
  if (is_inner) matched_.push_back(passes);
  for (const auto& [reference, column] : lookup.columns)
    known_[reference].sql = fmt::format("if({}, {})", passes.sql, known_[reference].sql);
}

/// As in Talend, a key from a loop that this pass does not follow is left out.
bool MapPass::add_keys(const MapLookup& lookup, YamlDraft& join) {
  bool may_be_null = false;
  for (const auto& [reference, node] : lookup.table->references()) {
    if (node->expression.empty() || main_.is_out_of_reach(node->expression, loops_)) continue;
    const Value& column = lookup.columns.at(reference);
    const Value key = converted(translate(node->expression, column.kind), column.kind);
    join["by"][column.sql] = rows_.join_keys.emplace_back(key).sql;
    may_be_null |= key.nullable || key.kind != TypeKind::text;
  }
  return may_be_null;
}

void MapPass::choose_rows() {
  std::vector<Value>& conditions = rows_.conditions;
  std::vector<Value> left_over;
  for (const MapTable& other : tables_.outputs) {
    if (!output_.element->is("reject") || is_reject(other)) continue;
    left_over.push_back(other.filter.empty() ? condition("false")
                                             : is_not_true(translate(other.filter, TypeKind::boolean)));
  }
  if (output_.element->is("rejectInnerJoin")) {
    const Value unmatched = matched_.empty() ? condition("false") : is_not_true(all_of(matched_));
    conditions.push_back(output_.element->is("reject") ? condition(unmatched.sql + " or " + all_of(left_over).sql)
                                                       : unmatched);
  } else {
    conditions.insert(conditions.end(), left_over.begin(), left_over.end());
  }
  if (!output_.filter.empty()) conditions.push_back(translate(output_.filter, TypeKind::boolean));
}

Value MapPass::translate(const std::string& java, TypeKind kind) {
  const auto next_in_sequence = [&](const std::string& name, long long start, long long step) {
    const bool keeps_all_rows = rows_.conditions.empty() && rows_.loops.size() == 1 && output_.filter.empty() &&
                                std::ranges::none_of(tables_.lookups, [](const MapTable& lookup) {
                                  return lookup.element->is("innerJoin") || lookup.match() == "all";
                                });
    if (!keeps_all_rows) throw Untranslatable("a sequence cannot count rows that this mapper filters or multiplies");
    return translation_.sequence(name, start, step, rows_.row_number(), std::nullopt);
  };
  return translation_.value(java, {[&](const std::string& reference) { return find(reference); }, next_in_sequence},
                            kind);
}

std::optional<Value> MapPass::find(const std::string& reference) {
  if (known_.contains(reference)) return known_[reference];
  if (reference.starts_with("Var.")) return variable(reference.substr(4));
  return main_.value_of(reference, loops_, unread_);
}

std::optional<Value> MapPass::variable(const std::string& name) {
  const std::vector<TreeNode>& all = tables_.variables;
  const auto found = std::ranges::find_if(all, [&](const TreeNode& node) { return node.column.name == name; });
  if (found == all.end()) return std::nullopt;
  for (auto later = found; later != all.end(); ++later) {
    if (MapTables::mentions(found->expression, "Var." + later->column.name)) {
      throw Untranslatable(fmt::format("Var.{} reads what Var.{} held for the row before", name, later->column.name));
    }
  }
  const TypeKind kind = found->column.kind();
  const Value value = converted(translate(found->expression, kind), kind);
  rows_.computed.push_back({main_.name_of("Var." + name), value});
  return known_["Var." + name] = {rows_.computed.back().name, kind, value.nullable};
}

Value MapPass::value_of(const TreeNode& node) { return translate(node.expression, node.column.kind()); }

Rows MapPass::rows() const {
  Rows result = rows_;
  result.label = result.maker = output_.name;
  result.columns.clear();
  return result;
}

}  // namespace xmlmap::importing
