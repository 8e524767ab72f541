#include "importer/talend/components/map_pass.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/xml_input.hpp"

namespace xmlmap::importing {
namespace {

bool is_reject(const MapTable& output) { return output.element->is("reject") || output.element->is("rejectInnerJoin"); }

bool has_keys(const MapTable& lookup) {
  return std::ranges::any_of(lookup.references(), [](const auto& entry) { return !entry.second->expression.empty(); });
}

/// A unique match is the last.
std::string match_of(const MapTable& lookup) {
  const std::string mode = (*lookup.element)["matchingMode"];
  if (!has_keys(lookup) || mode.starts_with("ALL_")) return "all";
  return mode == "FIRST_MATCH" ? "first" : "last";
}

/// True if the filter reads nothing but the lookup's own rows, and no match is picked before it.
bool filters_alone(const MapTables& tables, const MapTable& lookup) {
  const auto is_read = [&](const MapTable& other) { return &other != &lookup && has_word(lookup.filter, other.name); };
  return (match_of(lookup) == "all" || lookup.document() != nullptr) && !(tables.main && is_read(*tables.main)) &&
         std::ranges::none_of(tables.lookups, is_read) && !has_word(lookup.filter, "Var");
}

Value is_not_true(const std::vector<Value>& conditions) {
  return condition(fmt::format("not coalesce({}, false)", all_of(conditions).sql));
}

}  // namespace

MapInput::MapInput(const MapTable* table, Rows start, const std::vector<const TreeNode*>& loops)
    : rows(std::move(start)), table_(table) {
  rows.whole_document.reset();
  rows.documents.reset();
  if (table == nullptr) return;
  references_ = table->references();
  if (table->document() != nullptr) document_.emplace(rows, table->document()->children[0], loops);
}

Rows MapInput::starting_rows(const Translation& translation, const MapTable& table) {
  const Rows input = translation.input(table.name);
  if (table.document() == nullptr) return settled(translation.script, input);
  return rows_in_documents(translation.script, input, table.document()->column.name);
}

std::optional<Value> MapInput::value_of(const std::string& reference) {
  const auto found = std::ranges::find(references_, reference, &std::pair<std::string, const TreeNode*>::first);
  if (found == references_.end()) return std::nullopt;
  const TreeNode& node = *found->second;
  if (reference.find(':') == std::string::npos) {
    return document_ && &node == table_->document() ? document_->whole_document() : rows.column(node.column.name).value;
  }
  if (!document_ || !reference.starts_with(fmt::format("{}.{}:", table_->name, table_->document()->column.name))) {
    throw Untranslatable("its document has no loop");
  }
  return document_->value_of(node);
}

bool MapInput::is_out_of_reach(const std::string& expression) const {
  if (!document_) return false;
  const std::string in_document = fmt::format("{}.{}:", table_->name, table_->document()->column.name);
  return std::ranges::any_of(references_, [&](const auto& entry) {
    return entry.first.starts_with(in_document) && MapTables::mentions(expression, entry.first) &&
           document_->is_in_other_loop(*entry.second);
  });
}

StoredLookup::StoredLookup(const Translation& translation, const MapTables& tables, const MapTable& lookup)
    : table(&lookup), filter(lookup.filter) {
  const Element& settings = *lookup.element;
  if (settings["lookupMode"].find("RELOAD") != std::string::npos && settings.child("globalMapKeysValues") != nullptr) {
    throw Untranslatable(lookup.name + " is loaded anew for each row, with values from globalMap");
  }
  const TreeNode* document = lookup.document();
  MapInput input(&lookup, MapInput::starting_rows(translation, lookup),
                 document ? document->loops() : std::vector<const TreeNode*>());
  Names names;
  names.fresh(present_column);
  std::vector<NamedValue> values;
  for (const auto& [reference, node] : lookup.references()) {
    if (node->expression.empty() && !tables.uses(reference)) continue;
    const std::string comparison = (*node->element)["operator"];
    if (!comparison.empty() && comparison != "=")
      throw Untranslatable(fmt::format("{} is joined with {}", reference, comparison));
    values.push_back({names.fresh(node->column.name.substr(node->column.name.find(':') + 1)),
                      input.value_of(reference).value_or(Value{})});
    columns[reference] = {values.back().name, values.back().value.kind};
  }
  if (!filter.empty() && filters_alone(tables, lookup)) {
    const JavaScope scope{[&](const std::string& reference) { return input.value_of(reference); }};
    input.rows.conditions.push_back(translation.value(std::exchange(filter, ""), scope, TypeKind::boolean));
  }
  file = store(translation.script, input.rows, std::move(values));
}

MapPass::MapPass(const Translation& translation, const MapTables& tables, const std::vector<StoredLookup>& lookups,
                 const Rows& start, const MapTable& output, const std::vector<const TreeNode*>& loops)
    : translation_(translation),
      tables_(tables),
      output_(output),
      main_(tables.main ? &*tables.main : nullptr, start, loops) {
  if (tables.main && !tables.main->filter.empty())
    main_.rows.conditions.push_back(translate(tables.main->filter, TypeKind::boolean));
  for (const StoredLookup& lookup : lookups) join(lookup, output.element->is("rejectInnerJoin"));
  choose_rows();
}

void MapPass::join(const StoredLookup& lookup, bool keeps_unmatched) {
  Rows& rows = main_.rows;
  const std::string name = rows.names.fresh(lookup.table->name);
  rows.mapping["lookups"][name]["file"] = fmt::format("{{{}}}/{}", Script::work_parameter, lookup.file);
  YamlDraft& join = rows.joins.add({});
  join["lookup"] = name;
  add_keys(lookup, join);
  // With all of its keys left out, Talend finds no single match in a document.
  if (!join.has("by") && lookup.table->document() != nullptr && match_of(*lookup.table) != "all")
    join["by"][present_column] = "false";
  // A row that an inner join has rejected is looked up no further.
  if (!join.has("by") || (!matched_.empty() && !join["by"].has(present_column)))
    join["by"][present_column] = all_of(matched_).sql;
  join["match"] = match_of(*lookup.table);
  join["nulls"] = "match";
  for (const auto& [reference, column] : lookup.columns)
    known_[reference] = converted({name + '.' + column.sql}, column.kind);

  const bool is_inner = lookup.table->element->is("innerJoin");
  if (is_inner && !keeps_unmatched) join["missing"] = "drop";
  if (is_inner && keeps_unmatched)
    matched_.push_back(condition(fmt::format("{}.{} is not null", name, present_column)));
  if (lookup.filter.empty()) return;
  const Value passes = translate(lookup.filter, TypeKind::boolean);
  if (is_inner && !keeps_unmatched) return rows.conditions.push_back(passes);
  if (match_of(*lookup.table) == "all") {
    throw Untranslatable(fmt::format("the filter of {} reads other inputs, and rows with no match are kept", name));
  }
  if (is_inner) matched_.push_back(passes);
  for (const auto& [reference, column] : lookup.columns)
    known_[reference].sql = fmt::format("if({}, {})", passes.sql, known_[reference].sql);
}

/// As in Talend, a key from a loop that this pass does not follow is left out.
void MapPass::add_keys(const StoredLookup& lookup, YamlDraft& join) {
  for (const auto& [reference, node] : lookup.table->references()) {
    if (node->expression.empty() || main_.is_out_of_reach(node->expression)) continue;
    const Value& column = lookup.columns.at(reference);
    join["by"][column.sql] = converted(translate(node->expression, column.kind), column.kind).sql;
  }
}

void MapPass::choose_rows() {
  std::vector<Value>& conditions = main_.rows.conditions;
  std::vector<Value> left_over;
  for (const MapTable& other : tables_.outputs) {
    if (!output_.element->is("reject") || is_reject(other)) continue;
    left_over.push_back(other.filter.empty() ? condition("false")
                                             : is_not_true({translate(other.filter, TypeKind::boolean)}));
  }
  if (output_.element->is("rejectInnerJoin")) {
    const Value unmatched = is_not_true(matched_);
    conditions.push_back(output_.element->is("reject") ? condition(unmatched.sql + " or " + all_of(left_over).sql)
                                                       : unmatched);
  } else {
    conditions.insert(conditions.end(), left_over.begin(), left_over.end());
  }
  if (!output_.filter.empty()) conditions.push_back(translate(output_.filter, TypeKind::boolean));
}

Value MapPass::translate(const std::string& java, TypeKind kind) {
  const auto next_in_sequence = [&](const std::string& name, long long start, long long step) {
    const bool keeps_all_rows = main_.rows.conditions.empty() && main_.rows.loops.size() == 1 &&
                                output_.filter.empty() &&
                                std::ranges::none_of(tables_.lookups, [](const MapTable& lookup) {
                                  return lookup.element->is("innerJoin") || match_of(lookup) == "all";
                                });
    if (!keeps_all_rows) throw Untranslatable("a sequence cannot count rows that this mapper filters or multiplies");
    return translation_.sequence(name, start, step, main_.rows.row_number(), std::nullopt);
  };
  return translation_.value(java, {[&](const std::string& reference) { return find(reference); }, next_in_sequence},
                            kind);
}

std::optional<Value> MapPass::find(const std::string& reference) {
  if (known_.contains(reference)) return known_[reference];
  return reference.starts_with("Var.") ? variable(reference.substr(4)) : main_.value_of(reference);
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
  return known_["Var." + name] = main_.rows.compute(name, converted(translate(found->expression, kind), kind));
}

Value MapPass::value_of(const TreeNode& node) { return translate(node.expression, node.column.kind()); }

Rows MapPass::rows() const {
  Rows result = main_.rows;
  result.label = output_.name;
  result.columns.clear();
  return result;
}

}  // namespace xmlmap::importing
