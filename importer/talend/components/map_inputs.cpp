#include "importer/talend/components/map_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "importer/talend/components/xml_input.hpp"

namespace xmlmap::importing {
namespace {

/// True if the filter reads nothing but the lookup's own rows, and no match is picked before it.
bool filters_alone(const MapTables& tables, const MapTable& lookup) {
  const auto is_read = [&](const MapTable& other) { return &other != &lookup && has_word(lookup.filter, other.name); };
  return (lookup.match() == "all" || lookup.document() != nullptr) && !(tables.main && is_read(*tables.main)) &&
         std::ranges::none_of(tables.lookups, is_read) && !has_word(lookup.filter, "Var");
}

/// Talend fetches the text of an element with children only if the editor has drawn a link from or to it.
bool is_never_fetched(const Component& mapper, const TreeNode& node) {
  const auto is_link = [](const auto& attribute) { return attribute.first.ends_with("Connections"); };
  return mapper.map.child("connections") != nullptr && !node.children.empty() && node.expression.empty() &&
         std::ranges::none_of(node.element->attributes, is_link);
}

void check_settings(const Translation& translation, const MapTable& lookup) {
  const Element& settings = *lookup.element;
  if (settings["lookupMode"].find("RELOAD") != std::string::npos && settings.child("globalMapKeysValues") != nullptr)
    throw Untranslatable(lookup.name + " is loaded anew for each row, with values from globalMap");
  if (settings.is("persistent") && lookup.has_keys())
    translation.note_difference(
        fmt::format("rows keep their order, where storing {} on disk sorts them.", lookup.name));
  for (const auto& [reference, node] : lookup.references()) {
    if (node->expression.empty()) continue;
    const std::string comparison = (*node->element)["operator"];
    if (!comparison.empty() && comparison != "=")
      throw Untranslatable(fmt::format("{} is joined with {}", reference, comparison));
    if (node->column.type == "BigDecimal" && !translation.component.is_on("CHANGE_HASH_AND_EQUALS_FOR_BIGDECIMAL"))
      translation.note(reference + " matches by value, where Java tells 1.5 from 1.50.");
  }
}

void set_file(LookupDraft& lookup, const ShellWord& file) {
  const std::string parameter = lookup.name + "_file";
  lookup.declaration["file"] = '{' + parameter + '}';
  lookup.arguments[parameter] = file.absolute();
}

/// A join reads a text file itself, if that has a header.
void declare_text_file(Script& script, const Source& source, LookupDraft& lookup) {
  const TextTable& table = *source.table;
  if (!table.own_file.empty()) {
    lookup.declaration["file"] = table.own_file;
  } else if (table.has_header) {
    set_file(lookup, source.file.made());
  } else {
    const ShellWord file = script.temporary_file(lookup.name, "csv");
    script.add_command("add_header", {ShellWord::literal(table.missing_header), source.file.made(), file});
    set_file(lookup, file);
  }
  if (table.text.empty()) return;
  lookup.declaration["text"] = table.text;
  lookup.declaration["text"]["header"] = "true";
}

/// A join reads XML itself through a mapping that takes no parameters, and stops at a bad row. Other rows are
/// flattened to a file first.
void declare_table(const Translation& translation, Rows rows, std::vector<NamedValue> values, bool needs_present,
                   LookupDraft& lookup) {
  Script& script = translation.script;
  // The lookup has a mapping to itself, with names that let equal lookups share it.
  rows.source = std::make_shared<Source>(*rows.source);
  rows.maker.clear();
  rows.label = "lookup";
  Source& source = *rows.source;
  source.mapping.name = lookup.name;
  source.mapping.purpose = fmt::format("Reads the lookup {} of {}.", lookup.name, translation.component.name);

  std::string expressions = all_of(rows.conditions).sql;
  for (const NamedValue& each : values) expressions += each.value.sql;
  for (const NamedValue& each : rows.computed) expressions += each.value.sql;
  const bool is_read_by_join = !source.table && !source.goes_on && !source.mapping.yaml.has("embedded") &&
                               rows.lookups.empty() && expressions.find(parameter_of("")) == std::string::npos;
  if (needs_present || !is_read_by_join) values.push_back({present_column, condition("true")});
  const std::string table = add_table(rows, values);
  if (!is_read_by_join) return set_file(lookup, flatten_tables(script, source, {table}, true).front());
  set_file(lookup, source.file.made());
  lookup.declaration["mapping"] = script.save(source.mapping).file;
  if (source.loops != std::vector{table}) lookup.declaration["table"] = table;
}

}  // namespace

MapInput::MapInput(const Translation& translation, const MapTable* table, Rows input, const std::vector<Loops>& passes)
    : translation_(translation), table_(table), rows_(std::move(input)) {
  if (table != nullptr) references_ = table->references();
  if (const TreeNode* document = table ? table->document() : nullptr) {
    std::vector<std::string> kept;
    for (const FlowColumn& column : rows_.columns) {
      if (column.column.name != document->column.name) kept.push_back(column.column.name);
    }
    rows_ = rows_in_documents(translation.script, translation.component.name, rows_, document->column.name, kept);
    document_.emplace(*rows_.source, document->children[0], passes);
  }
  rows_.whole_document.reset();
  rows_.documents.reset();
}

Rows MapInput::rows(const Loops& loops) const {
  Rows result = rows_;
  if (document_) document_->follow(loops, result);
  return result;
}

std::optional<Value> MapInput::value_of(const std::string& reference, const Loops& loops, const Loops& unread) {
  const auto found = std::ranges::find(references_, reference, &std::pair<std::string, const TreeNode*>::first);
  if (found == references_.end()) return std::nullopt;
  const TreeNode& node = *found->second;
  if (reference.find(':') == std::string::npos) {
    return document_ && &node == table_->document() ? document_->whole_document()
                                                    : rows_.column(node.column.name).value;
  }
  if (!document_ || !reference.starts_with(fmt::format("{}.{}:", table_->name, table_->document()->column.name))) {
    throw Untranslatable("its document has no loop");
  }
  if (std::ranges::any_of(unread, [&](const TreeNode* loop) { return document_->leads_to(loop, &node); }))
    return converted({}, node.column.kind());
  if (is_never_fetched(translation_.component, node)) {
    translation_.note(reference + " is null, as in Talend, since it has children and no link in the mapper's editor.");
    return converted({}, node.column.kind());
  }
  return document_->value_of(node, loops);
}

bool MapInput::is_out_of_reach(const std::string& expression, const Loops& loops) const {
  if (!document_) return false;
  const std::string in_document = fmt::format("{}.{}:", table_->name, table_->document()->column.name);
  return std::ranges::any_of(references_, [&](const auto& entry) {
    return entry.first.starts_with(in_document) && MapTables::mentions(expression, entry.first) &&
           document_->is_in_other_loop(*entry.second, loops);
  });
}

const std::string& MapInput::name_of(const std::string& reference) {
  const auto [entry, is_new] = names_.try_emplace(reference);
  if (is_new) entry->second = rows_.source->names.fresh(reference.substr(reference.find('.') + 1));
  return entry->second;
}

MapLookup::MapLookup(const Translation& translation, const MapTables& tables, const MapTable& lookup,
                     const std::string& name, bool needs_present)
    : table(&lookup), draft{name}, filter(lookup.filter) {
  check_settings(translation, lookup);
  const Loops loops = lookup.document() ? lookup.document()->loops() : Loops();
  MapInput input(translation, &lookup, translation.input(lookup.name), {loops});
  Names names;
  names.reserve(present_column);
  std::vector<std::string> references;
  std::vector<NamedValue> values;
  for (const auto& [reference, node] : lookup.references()) {
    if (node->expression.empty() && !tables.uses(reference)) continue;
    references.push_back(reference);
    values.push_back({names.fresh(node->column.name.substr(node->column.name.find(':') + 1)),
                      input.value_of(reference, loops).value_or(Value{})});
  }
  Rows rows = input.rows(loops);
  if (!filter.empty() && filters_alone(tables, lookup)) {
    const JavaScope scope{[&](const std::string& reference) { return input.value_of(reference, loops); }};
    rows.conditions.push_back(translation.value(std::exchange(filter, ""), scope, TypeKind::boolean));
  }

  const Source& source = *rows.source;
  const bool is_plain_file = rows.are_fields(values) && !source.goes_on &&
                             (source.table->has_header || !source.table->missing_header.empty()) &&
                             (source.table->has_present_column || !needs_present);
  for (std::size_t i = 0; i < values.size(); ++i)
    columns[references[i]] = {is_plain_file ? values[i].value.sql : values[i].name, values[i].value.kind};
  if (is_plain_file) {
    declare_text_file(translation.script, source, draft);
  } else {
    declare_table(translation, std::move(rows), std::move(values), needs_present, draft);
  }
}

}  // namespace xmlmap::importing
