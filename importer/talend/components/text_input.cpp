#include "importer/talend/components/text_input.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace xmlmap::importing {
namespace {

constexpr std::size_t most_fixed_rows = 1'000'000;

void give_text_rows(const Translation& translation, TextTable table, const Reading& reading, bool goes_on) {
  const Component& component = translation.component;
  const std::vector<Options>& trims = component.table("TRIMSELECT");
  Names names;
  std::vector<std::string> texts;
  std::vector<FlowColumn> columns;
  for (const Column& column : component.columns()) {
    Reading own = reading;
    own.trims |= texts.size() < trims.size() && trims[texts.size()].is_on("TRIM");
    texts.push_back(names.fresh(column.name));
    table.columns.push_back(column.kind() == TypeKind::xml ? texts.back() : own.declaration(texts.back(), column));
    columns.push_back({column, own.value(texts.back(), column)});
    columns.back().value.nullable = column.type != "String";
  }
  Rows rows = rows_of_table(translation.script, translation.label(), table, std::move(names), goes_on);
  rows.columns = std::move(columns);
  rows.limit_to(component.count("LIMIT"));
  give_with_rejects(translation, rows, texts);
}

void read_inline_content(const Translation& translation, std::size_t times) {
  const Component& component = translation.component;
  const std::string separator = component.text("ROWSEPARATOR", "\n");
  std::string content = boost::replace_all_copy(component.raw("INLINECONTENT"), "\r\n", "\n");
  if (separator != "\n" && separator != "\r\n") {
    if (content.find('\n') != std::string::npos) throw Untranslatable("a field of its content holds a line break");
    boost::replace_all(content, separator, "\n");
  }
  if (!content.ends_with('\n')) content += '\n';
  if (times * std::ranges::count(content, '\n') > most_fixed_rows)
    throw Untranslatable("it has more than a million rows");
  std::string repeated;
  for (std::size_t i = 0; i < times; ++i) repeated += content;
  YamlDraft text =
      dialect_for_reading({{{"FIELDSEPARATOR", component.raw("FIELDSEPARATOR")}, {"ENCODING", "\"UTF-8\""}}});
  give_text_rows(translation, {translation.script.add_file(component.name + "_content", "txt", repeated), text},
                 Reading(component), false);
}

using FixedCells = std::vector<std::vector<Value>>;

/// A file that the user can edit.
Rows rows_of_constants(const Translation& translation, const FixedCells& cells, std::size_t times) {
  Names names;
  std::string header = names.fresh(present_column);
  TextTable table{.is_stored = true};
  std::vector<FlowColumn> columns;
  for (const Column& column : translation.component.columns()) {
    columns.push_back({column, {names.fresh(column.name), column.kind()}});
    header += ',' + columns.back().value.sql;
    table.columns.push_back(declared(columns.back().value.sql, column.kind()));
  }
  std::string csv = header + '\n';
  for (std::size_t row = 0; row < times * cells.size(); ++row) {
    csv += "true";
    for (const Value& cell : cells[row % cells.size()]) {
      csv += cell.constant ? ",\"" + boost::replace_all_copy(*cell.constant, "\"", "\"\"") + '"' : ",";
    }
    csv += '\n';
  }
  table.file = translation.script.add_file(translation.component.name + "_values", "csv", csv);
  Rows rows = rows_of_table(translation.script, translation.label(), table, std::move(names), false);
  rows.columns = std::move(columns);
  return rows;
}

Rows rows_of_expressions(const Translation& translation, const FixedCells& cells, std::size_t times) {
  Rows rows = blank_rows(translation, times * cells.size());
  for (const Column& column : translation.component.columns()) {
    const std::size_t place = rows.columns.size();
    Value value = converted(cells[0][place], column.kind());
    if (cells.size() > 1) {
      value = {fmt::format("case ({} - 1) % {}", rows.row_number().sql, cells.size()), column.kind()};
      for (std::size_t row = 0; row < cells.size(); ++row) {
        value.sql += fmt::format(" when {} then {}", row, converted(cells[row][place], column.kind()).sql);
      }
      value.sql += " end";
    }
    rows.columns.push_back({column, value});
  }
  return rows;
}

FixedCells fixed_cells(const Translation& translation, std::size_t times) {
  const Component& component = translation.component;
  std::vector<Options> lines(1);
  for (const Options& entry : component.table("VALUES"))
    lines[0].values[entry.raw("SCHEMA_COLUMN")] = entry.raw("VALUE");
  if (component.is_on("USE_INTABLE")) lines = component.table("INTABLE");
  if (times * lines.size() > most_fixed_rows) throw Untranslatable("it has more than a million rows");
  const JavaScope scope{.next_in_sequence = [&](const std::string& name, long long start, long long step) {
    if (times > 1 && (lines.size() > 1 || translation.state.sequences.contains(name))) {
      throw Untranslatable("a sequence cannot be shared by rows that are repeated");
    }
    return translation.sequence(name, start, step, {"rows_row", TypeKind::integer, false}, times);
  }};
  FixedCells cells;
  for (const Options& line : lines) {
    cells.emplace_back();
    for (const Column& column : component.columns())
      cells.back().push_back(translation.value(line.raw(column.name), scope, column.kind()));
  }
  return cells;
}

}  // namespace

YamlDraft dialect_for_reading(const Options& component) {
  YamlDraft text = dialect_of(component);
  if (!component.is_on("CHECK_FIELDS_NUM")) text["ragged"] = "any";
  text["nulls"] = "false";
  return text;
}

ShellWord file_without_margins(const Translation& translation, const std::string& option) {
  const std::size_t header = translation.component.count("HEADER").value_or(0);
  const std::size_t footer = translation.component.count("FOOTER").value_or(0);
  if (header + footer == 0) return translation.file(option);
  ShellWord body = ShellWord::temporary(translation.script.fresh_file(translation.component.name, "txt"));
  translation.script.add_command(fmt::format("cut_lines {} {}", header, footer), {translation.file(option), body});
  return body;
}

Rows blank_rows(const Translation& translation, std::size_t count) {
  std::string xml = "<rows>\n";
  for (std::size_t i = 0; i < count; ++i) xml += "  <row/>\n";
  Rows rows{.label = translation.label()};
  rows.loops = {rows.names.fresh_table("rows")};
  rows.mapping["tree"]["rows"]["row"]["$loop"] = rows.loops[0];
  rows.source->file = translation.script.add_file(translation.component.name + "_rows", "xml", xml + "</rows>\n");
  return rows;
}

void read_delimited(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"RANDOM", "UNCOMPRESS", "ENABLE_DECODE"});
  if (!component.is_on("REMOVE_EMPTY_ROW", true))
    translation.note("empty lines are skipped, though the job kept them.");
  Reading reading(component);
  reading.only_text = has_reject_output(translation);
  give_text_rows(translation, {file_without_margins(translation, "FILENAME"), dialect_for_reading(component)}, reading,
                 !component.is_on("DIE_ON_ERROR"));
}

void read_fixed_flow(const Translation& translation) {
  const std::size_t times = translation.component.count("NB_ROWS").value_or(1);
  if (times > most_fixed_rows) throw Untranslatable("it has more than a million rows");
  if (translation.component.is_on("USE_INLINECONTENT")) return read_inline_content(translation, times);
  const FixedCells cells = fixed_cells(translation, times);
  const bool are_constants = std::ranges::all_of(cells, [](const std::vector<Value>& line) {
    return std::ranges::all_of(line, [](const Value& cell) { return cell.constant || cell.is_null(); });
  });
  translation.give(are_constants ? rows_of_constants(translation, cells, times)
                                 : rows_of_expressions(translation, cells, times));
}

}  // namespace xmlmap::importing
