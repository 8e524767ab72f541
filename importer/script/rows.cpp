#include "importer/script/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {
namespace {

/// True if the column `index` may be computed in place of the tree's column of its name, as nothing needs that later.
bool can_replace(const Rows& rows, const std::vector<NamedValue>& columns, std::size_t index) {
  const std::string& name = columns[index].name;
  const auto is_its_number = [&](const std::string& loop) { return name == loop + "_row"; };
  if (!rows.source->names.has(name) || std::ranges::any_of(rows.source->loops, is_its_number)) return false;
  for (std::size_t other = 0; other < columns.size(); ++other) {
    const Value& value = columns[other].value;
    if (other > index ? value.reads(name) : value.sql == name) return false;
  }
  return std::ranges::count(rows.computed, name, &NamedValue::name) == 0 && !all_of(rows.conditions).reads(name);
}

/// Adds the columns that are expressions to `rows.computed`, and gives the list of all.
YamlDraft list_columns(Rows& rows, const std::vector<NamedValue>& columns) {
  Names names = rows.source->names;
  YamlDraft list;
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const auto& [heading, value] = columns[index];
    std::string from = value.sql;
    if (!rows.source->names.has(from)) {
      from = can_replace(rows, columns, index) ? heading : names.fresh(heading);
      rows.computed.push_back({from, value});
    }
    YamlDraft& entry = list.add(from == heading ? YamlDraft(from) : YamlDraft());
    if (from == heading) continue;
    entry["name"] = heading;
    entry["from"] = from;
  }
  return list;
}

}  // namespace

const FlowColumn& Rows::column(const std::string& name) const {
  const auto found = std::ranges::find_if(columns, [&](const FlowColumn& each) { return each.column.name == name; });
  if (found == columns.end()) throw Untranslatable(fmt::format("{} has no column {}", label, name));
  return *found;
}

bool Rows::work_reads(std::string_view name) const {
  const auto reads_it = [&](const Value& value) { return value.reads(name); };
  return std::ranges::any_of(join_keys, reads_it) || std::ranges::any_of(conditions, reads_it) ||
         std::ranges::any_of(computed, reads_it, &NamedValue::value);
}

bool Rows::are_fields(const std::vector<NamedValue>& values) const {
  const std::optional<TextTable>& table = source->table;
  return table && !has_work() &&
         std::ranges::all_of(values, [&](const NamedValue& each) { return table->field(each.value.sql) != nullptr; });
}

Value Rows::compute(std::string_view name, const Value& value) {
  computed.push_back({source->names.fresh(name), value});
  return {computed.back().name, value.kind, value.nullable};
}

void Rows::limit_to(std::optional<std::size_t> count) {
  if (count) conditions.push_back(condition(fmt::format("{} <= {}", row_number().sql, *count)));
}

Rows rows_of(const std::string& label, Source source) {
  const auto shared = std::make_shared<Source>(std::move(source));
  return {.label = label, .source = shared, .loops = shared->loops};
}

void describe_work(const Rows& rows, YamlDraft& work, MappingDraft& mapping) {
  for (const LookupDraft& lookup : rows.lookups) {
    mapping.yaml["lookups"][lookup.name] = lookup.declaration;
    mapping.arguments.insert(lookup.arguments.begin(), lookup.arguments.end());
  }
  if (!rows.joins.empty()) work["join"] = rows.joins;
  for (const auto& [name, value] : rows.computed)
    work["compute"][name] = value.is_null() ? "cast(null as text)" : value.sql;
  if (!rows.conditions.empty()) work["where"] = as_filter(all_of(rows.conditions));
}

std::string add_table(const Rows& rows, const std::vector<NamedValue>& columns, const YamlDraft& text,
                      std::string wish) {
  Source& source = *rows.source;
  if (wish.empty()) wish = rows.maker;
  Rows extended = rows;
  YamlDraft work;
  const YamlDraft list = list_columns(extended, columns);
  describe_work(extended, work, source.mapping);

  const bool is_own = wish.empty() && rows.loops.size() == 1 && source.free_loops.erase(rows.loops[0]) > 0;
  std::string name = is_own ? rows.loops[0] : source.names.fresh_table(wish.empty() ? rows.label : wish);
  YamlDraft& table = source.mapping.yaml["tables"][name];
  if (!is_own) table["loop"] = rows.loops.size() == 1 ? YamlDraft(rows.loops[0]) : YamlDraft(rows.loops);
  if (!work.empty()) table["flatten"] = work;
  table["columns"] = list;
  if (!text.empty()) table["text"] = text;
  return name;
}

std::vector<ShellWord> flatten_tables(Script& script, Source& source, const std::vector<std::string>& tables,
                                      bool is_complete) {
  Run run = source.start_run(script, is_complete);
  run.output = tables.size() == 1 ? script.temporary_file(tables[0], "csv")
                                  : script.temporary_file(source.mapping.name, "d") + ShellWord::literal("/");
  std::vector<ShellWord> files;
  for (const std::string& table : tables) {
    run.add_option("--table", table);
    files.push_back(*run.output + ShellWord::literal(tables.size() == 1 ? "" : table + ".csv"));
  }
  script.add_run(run);
  return files;
}

ShellWord store(Script& script, const Rows& rows, std::vector<NamedValue> values) {
  values.push_back({present_column, condition("true")});
  return flatten_tables(script, *rows.source, {add_table(rows, values)}).front();
}

Rows stored(Script& script, const Rows& rows) {
  Names names;
  names.fresh(present_column);
  TextTable table{.has_present_column = true};
  std::vector<NamedValue> values;
  std::vector<FlowColumn> columns = rows.columns;
  for (FlowColumn& column : columns) {
    values.push_back({names.fresh(column.column.name), column.value});
    column.value = {values.back().name, column.value.kind, column.value.nullable};
    table.fields.push_back({values.back().name, as_field(column.value.kind)});
  }
  const InputFile file(store(script, rows, std::move(values)));
  Rows result = rows_of(rows.label, {rows.label, file, std::move(table), std::move(names)});
  result.columns = std::move(columns);
  return result;
}

}  // namespace xmlmap::importing
