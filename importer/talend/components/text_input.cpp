#include "importer/talend/components/text_input.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>

#include <algorithm>

#include "model/support/nearest.hpp"

namespace xmlmap::importing {
namespace {

constexpr std::size_t most_fixed_rows = 1'000'000;

/// The header that names the fields of a component's schema.
std::string header_of(const Component& component, const std::string& delimiter) {
  Names names;
  std::vector<std::string> fields;
  for (const Column& column : component.columns()) fields.push_back(names.fresh(column.name));
  return joined(fields, delimiter);
}

/// Tools of the shell find the lines of a file only if they end with the byte of a line feed.
bool has_plain_lines(const Component& component) {
  const std::string encoding = lower_case(component.encoding());
  const bool is_wide =
      encoding.starts_with("utf-16") || encoding.starts_with("utf-32") || encoding.starts_with("unicode");
  return !is_wide && row_separator_of(component).ends_with('\n');
}

void give_text_rows(const Translation& translation, const ShellWord& file, TextTable table, const Reading& reading,
                    bool goes_on) {
  const Component& component = translation.component;
  const std::vector<Options>& trims = component.table("TRIMSELECT");
  Names names;
  std::vector<std::string> texts;
  std::vector<FlowColumn> columns;
  for (const Column& column : component.columns()) {
    Reading own = reading;
    own.trims |= texts.size() < trims.size() && trims[texts.size()].is_on("TRIM");
    texts.push_back(names.fresh(column.name));
    table.fields.push_back({texts.back(), as_field(own.declared_kind(column))});
    columns.push_back({column, own.value(texts.back(), column)});
    columns.back().value.nullable = column.type != "String";
  }
  Rows rows = rows_of(translation.label(), {component.name, InputFile(file), std::move(table), std::move(names)});
  rows.source->goes_on = goes_on;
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
  std::string lines = header_of(component, component.text("FIELDSEPARATOR", ";")) + '\n';
  for (std::size_t i = 0; i < times; ++i) lines += content;
  TextTable table{
      .text = dialect_for_reading({{{"FIELDSEPARATOR", component.raw("FIELDSEPARATOR")}, {"ENCODING", "\"UTF-8\""}}}),
      .own_file = translation.script.add_file(component.name, "txt", lines)};
  table.text["header"] = "true";
  give_text_rows(translation, ShellWord::beside_script(table.own_file), table, Reading(component), false);
}

/// The rows of a CSV file beside the script, whose first column is `present`.
Rows rows_of_own_file(const Translation& translation, const std::string& csv, TextTable table, Names names) {
  const std::string& name = translation.component.name;
  table.has_present_column = true;
  table.own_file = translation.script.add_file(name, "csv", csv);
  const InputFile file(ShellWord::beside_script(table.own_file));
  return rows_of(translation.label(), {name, file, std::move(table), std::move(names)});
}

using FixedCells = std::vector<std::vector<Value>>;

/// A file that the user can edit.
Rows rows_of_constants(const Translation& translation, const FixedCells& cells, std::size_t times) {
  Names names;
  std::string header = names.fresh(present_column);
  TextTable table;
  std::vector<FlowColumn> columns;
  for (const Column& column : translation.component.columns()) {
    columns.push_back({column, {names.fresh(column.name), column.kind()}});
    header += ',' + columns.back().value.sql;
    table.fields.push_back({columns.back().value.sql, as_field(column.kind())});
  }
  std::string csv = header + '\n';
  for (std::size_t row = 0; row < times * cells.size(); ++row) {
    csv += "true";
    for (const Value& cell : cells[row % cells.size()]) {
      csv += cell.constant ? ",\"" + boost::replace_all_copy(*cell.constant, "\"", "\"\"") + '"' : ",";
    }
    csv += '\n';
  }
  Rows rows = rows_of_own_file(translation, csv, std::move(table), std::move(names));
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
  text.layout = YamlDraft::Layout::braces;
  return text;
}

ShellWord file_without_margins(const Translation& translation, const std::string& option) {
  const std::size_t header = translation.component.count("HEADER").value_or(0);
  const std::size_t footer = translation.component.count("FOOTER").value_or(0);
  translation.script.note_text_input(translation.file(option), header);
  if (header + footer == 0) return translation.file(option);
  if (!has_plain_lines(translation.component))
    throw Untranslatable("HEADER and FOOTER need lines that end with a line feed, in an encoding that extends ASCII");
  ShellWord body = translation.script.temporary_file(translation.component.name, "txt");
  translation.script.add_command(fmt::format("cut_lines {} {}", header, footer), {translation.file(option), body});
  return body;
}

Rows blank_rows(const Translation& translation, std::size_t count) {
  Names names;
  std::string csv = names.fresh(present_column) + '\n';
  for (std::size_t i = 0; i < count; ++i) csv += "true\n";
  return rows_of_own_file(translation, csv, {}, std::move(names));
}

void read_delimited(const Translation& translation) {
  const Component& component = translation.component;
  component.refuse_if_on({"RANDOM", "UNCOMPRESS", "ENABLE_DECODE"});
  if (!component.is_on("REMOVE_EMPTY_ROW", true))
    translation.note_difference("empty lines are skipped, though the job kept them.");
  Reading reading(component);
  reading.only_text = has_reject_output(translation);
  TextTable table{.text = dialect_for_reading(component), .has_header = false};
  if (has_plain_lines(component)) table.missing_header = header_of(component, component.text("FIELDSEPARATOR", ";"));
  const bool checks_lines = component.is_on("CSV_OPTION") || component.is_on("CHECK_FIELDS_NUM");
  const bool goes_on = (checks_lines && !component.is_on("DIE_ON_ERROR")) ||
                       (!reading.only_text && skips_bad_values(component, component.columns()));
  give_text_rows(translation, file_without_margins(translation, "FILENAME"), std::move(table), reading, goes_on);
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
