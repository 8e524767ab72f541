#include "importer/script/rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace xmlmap::importing {
namespace {

YamlDraft listed_column(const NamedValue& column, Rows& rows) {
  const std::string from =
      rows.names.has(column.value.sql) ? column.value.sql : rows.compute(column.name, column.value).sql;
  if (from == column.name) return from;
  YamlDraft entry;
  entry["name"] = column.name;
  entry["from"] = from;
  return entry;
}

void describe_table(OutputTable& output, YamlDraft& table) {
  Rows& rows = output.rows;
  if (rows.loops.size() > 1) table["loop"] = YamlDraft(rows.loops);
  YamlDraft columns;
  for (const NamedValue& column : output.columns) columns.add(listed_column(column, rows));
  if (!rows.joins.empty()) table["flatten"]["join"] = rows.joins;
  for (const auto& [name, value] : rows.computed) {
    table["flatten"]["compute"][name] = value.is_null() ? "cast(null as text)" : value.sql;
  }
  if (!rows.conditions.empty()) table["flatten"]["where"] = all_of(rows.conditions).sql;
  table["columns"] = columns;
  if (!output.text.empty()) table["text"] = output.text;
}

}  // namespace

const FlowColumn& Rows::column(const std::string& name) const {
  const auto found = std::ranges::find_if(columns, [&](const FlowColumn& each) { return each.column.name == name; });
  if (found == columns.end()) throw Untranslatable(fmt::format("{} has no column {}", label, name));
  return *found;
}

Value Rows::compute(std::string_view name, const Value& value) {
  computed.push_back({names.fresh(name), value});
  return {computed.back().name, value.kind, value.nullable};
}

void Rows::limit_to(std::optional<std::size_t> count) {
  if (count) conditions.push_back(condition(fmt::format("{} <= {}", row_number().sql, *count)));
}

std::string declared(const std::string& name, TypeKind kind) {
  return kind == TypeKind::text ? name : name + ' ' + Type{kind}.name();
}

void make(Script& script, RowSource& source) {
  if (source.before) make(script, *source.before);
  if (std::optional<Run> run = std::exchange(source.maker, std::nullopt)) script.add_run(std::move(*run));
}

void add_flatten(Script& script, Run run, std::vector<OutputTable> tables) {
  const Rows& first = tables.front().rows;
  make(script, *first.source);
  run.command = "flatten";
  run.mapping = first.mapping;
  run.inputs = {first.source->file};
  run.goes_on = first.goes_on;
  for (const std::string& loop : tables.size() > 1 ? first.all_loops : std::vector<std::string>())
    run.mapping["tables"][loop]["record"] = YamlDraft();
  for (std::size_t i = 0; i < tables.size(); ++i) {
    Rows& rows = tables[i].rows;
    // A name that a table computes must not hide one that the tables inside it use.
    if (i > 0 && rows.computed.empty()) rows.names = tables[i - 1].rows.names;
    const std::string name = rows.loops.size() == 1 ? rows.loops[0] : rows.names.fresh_table("combinations");

    describe_table(tables[i], run.mapping["tables"][name]);
    if (rows.all_loops.size() > 1 || rows.loops.size() > 1) {
      run.options.insert(run.options.end(), {ShellWord::literal("--table"), ShellWord::literal(name)});
    }
  }
  script.add_run(std::move(run));
}

std::string store(Script& script, const Rows& rows, std::vector<NamedValue> values, const std::string& present) {
  std::string file = script.fresh_file(rows.label, "csv");
  values.push_back({present, condition("true")});
  add_flatten(script,
              {.name = rows.label,
               .purpose = fmt::format("Makes the rows of {}.", rows.label),
               .output = ShellWord::temporary(file)},
              {{rows, std::move(values)}});
  return file;
}

Rows rows_of_table(Script& script, const std::string& label, const TextTable& table, Names names, bool goes_on) {
  Rows rows{.label = label, .names = std::move(names), .goes_on = goes_on};
  rows.loops = {rows.names.fresh_table("rows")};
  YamlDraft& row = rows.mapping["tree"]["rows"]["row"];
  row["$loop"] = rows.loops[0];
  std::vector<std::string> columns;
  for (const std::string& declaration : table.columns) {
    columns.push_back(parts_of(declaration, " ").front());
    row[columns.back()]["$column"] = declaration;
  }

  Run maker{"build",
            label + "_as_xml",
            fmt::format("Reads {} as XML, so that flatten can work on its rows.", label),
            rows.mapping,
            {table.file}};
  maker.goes_on = goes_on;
  maker.output = rows.source->file = ShellWord::temporary(script.fresh_file(label, "xml"));
  maker.mapping["xml"]["indent"] = "0";
  if (!table.text.empty()) maker.mapping["text"] = table.text;
  if (table.is_stored) {
    maker.mapping["tree"]["rows"]["row"]["$present"] = present_column;
  } else {
    maker.mapping["tables"][rows.loops[0]]["columns"] = YamlDraft(columns);
  }
  rows.source->maker = std::move(maker);
  rows.source->table = table;
  return rows;
}

Rows settled(Script& script, const Rows& rows) {
  if (!rows.has_work()) return rows;
  Names names;
  names.fresh(present_column);
  TextTable table{.is_stored = true};
  std::vector<NamedValue> values;
  std::vector<FlowColumn> columns = rows.columns;
  for (FlowColumn& column : columns) {
    values.push_back({names.fresh(column.column.name), column.value});
    column.value = {values.back().name, column.value.kind, column.value.nullable};
    table.columns.push_back(
        declared(values.back().name, column.value.kind == TypeKind::xml ? TypeKind::text : column.value.kind));
  }
  table.file = ShellWord::temporary(store(script, rows, std::move(values)));
  Rows result = rows_of_table(script, rows.label, table, std::move(names), false);
  result.columns = std::move(columns);
  return result;
}

}  // namespace xmlmap::importing
