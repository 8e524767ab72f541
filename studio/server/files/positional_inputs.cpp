#include "studio/server/files/positional_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/tables/open.hpp"
#include "io/text/file_format.hpp"

namespace xmlmap::studio {
namespace {

std::string field_name(std::size_t index) { return fmt::format("field {}", index + 1); }

Lines cut_to_widths(const Lines& uncut, const std::vector<std::size_t>& widths, const TextFormat& text) {
  const Ruler ruler(text);
  Arena arena;
  Lines rows;
  for (const Line& line : uncut) {
    std::string_view rest = arena.copy(line.front()).text();
    Line& row = rows.emplace_back();
    for (const std::size_t width : widths)
      rest.remove_prefix(row.emplace_back(rest.substr(0, ruler.reach(rest, width).bytes)).size());
  }
  return rows;
}

std::size_t widest_of(const Lines& rows, const TextFormat& text) {
  const Ruler ruler(text);
  Arena arena;
  std::size_t widest = 1;
  for (const Line& row : rows) widest = std::max(widest, ruler.width(arena.copy(row.front()).text()));
  return widest;
}

TableInput with_rows(TableInput input, Lines rows) {
  input.rows = std::move(rows);
  for (const Line& row : input.rows) {
    while (input.headings.size() < row.size()) input.headings.push_back(field_name(input.headings.size()));
  }
  if (input.layout && input.layout->kind == FileLayout::Kind::fixed) input.widths = {widest_of(input.rows, input.text)};
  return input;
}

/// The layout with every field as plain text, those to skip too.
TableLayout as_text(TableLayout layout) {
  for (std::size_t index = 0; index < layout.columns.size(); ++index) {
    ColumnLayout& column = layout.columns[index];
    if (column.name == "_") column.name = field_name(index);
    column.type = {};
    column.format.clear();
    if (column.fixed) column.fixed = {column.fixed->width};
  }
  return layout;
}

/// One input for each of `tables`, which are indexes into `shapes`.
std::vector<TableInput> read_by_engine(const TableInput& file, const std::vector<TableShape>& shapes,
                                       const std::vector<std::size_t>& tables, Medium medium) {
  std::vector<TableLayout> layouts;
  layouts.reserve(tables.size());
  for (const std::size_t table : tables) layouts.push_back(as_text(shapes[table].layout));
  if (medium != Medium::records) layouts.front().parent.reset();
  std::vector<Lines> rows = first_rows(*open_sources(file.file, medium, layouts, {}).front().source, tables.size());
  std::vector<TableInput> inputs(tables.size(), file);
  for (std::size_t index = 0; index < tables.size(); ++index) {
    TableInput& input = inputs[index];
    input.code = layouts[index].record;
    input.shape = tables[index];
    input.text = layouts[index].text;
    input.layout = {is_fixed_width(layouts[index]) ? FileLayout::Kind::fixed : FileLayout::Kind::plain};
    input.rows = std::move(rows[index]);
    for (const ColumnLayout& column : layouts[index].columns) {
      input.headings.push_back(field_name(input.headings.size()));
      if (input.layout->kind == FileLayout::Kind::fixed) input.widths.push_back(column.fixed ? column.fixed->width : 0);
    }
  }
  return inputs;
}

/// True if its lines start with its one code, and have one field for each column.
bool has_leading_code(const TableShape& shape) {
  const TableLayout& layout = shape.layout;
  return layout.text.record_at == 1 && layout.text.initiator.empty() && layout.text.terminator.empty() &&
         layout.text.continuation.empty() && !layout.rules.repeat && layout.rules.codes.empty() &&
         std::ranges::none_of(layout.columns, [](const ColumnLayout& column) { return column.when.has_value(); });
}

}  // namespace

std::vector<TableInput> record_types(const TableInput& file, RecordScans& scans) {
  const FileLayout layout = file.layout.value_or(FileLayout());
  RecordScan::State scan =
      scans.of(file.file, file.text, layout.kind == FileLayout::Kind::fixed ? layout.code_width : 0);
  std::vector<TableInput> types;
  for (CodedLines& lines : scan.types) {
    TableInput& type = types.emplace_back(with_rows(file, std::move(lines.rows)));
    type.code = lines.code;
    type.starts = std::move(lines.starts);
    type.holds_several = true;
    type.is_scanned = scan.is_done;
  }
  return types;
}

TableInput plain_input(TableInput file, const TextInput& input) {
  const bool is_fixed = file.layout && file.layout->kind == FileLayout::Kind::fixed;
  Lines rows = is_fixed ? unsplit_head(input, file.text) : file.top;
  return with_rows(std::move(file), std::move(rows));
}

TableInput input_of_table(const TableInput& file, const std::vector<TableShape>& shapes, std::size_t shape) {
  return read_by_engine(file, shapes, {shape}, Medium::files).front();
}

std::vector<TableInput> record_inputs(TableInput file, const std::vector<TableShape>& shapes, RecordScans& scans) {
  const auto is_fixed = [](const TableShape& shape) { return is_fixed_width(shape.layout); };
  const bool has_widths = std::ranges::any_of(shapes, is_fixed);
  const std::size_t code_width = shapes.front().layout.record.value_or("").size();
  const bool has_leading_codes = std::ranges::all_of(shapes, [&](const TableShape& shape) {
    return has_leading_code(shape) && (!has_widths || shape.layout.record.value_or("").size() == code_width);
  });
  file.holds_several = true;
  file.layout = {has_widths ? FileLayout::Kind::fixed : FileLayout::Kind::records, 0, code_width};
  std::vector<TableInput> types;
  if (has_leading_codes) types = record_types(file, scans);
  if (has_leading_codes && !has_widths) return types;

  std::vector<std::size_t> all(shapes.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<TableInput> mapped = read_by_engine(file, shapes, all, Medium::records);
  // The types keep the order of the file as they are mapped.
  for (TableInput& table : mapped) {
    const auto type =
        std::ranges::find_if(types, [&](const TableInput& one) { return one.code == table.code && !one.shape; });
    if (type == types.end()) {
      types.push_back(std::move(table));
      continue;
    }
    // The engine has read only the start of the file.
    if (table.rows.empty()) table.rows = cut_to_widths(type->rows, table.widths, file.text);
    table.starts = type->starts;
    table.is_scanned = type->is_scanned;
    *type = std::move(table);
  }
  return types;
}

}  // namespace xmlmap::studio
