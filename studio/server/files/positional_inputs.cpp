#include "studio/server/files/positional_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "io/tables/open.hpp"
#include "io/text/file_format.hpp"

namespace xmlmap::studio {
namespace {

constexpr std::size_t most_record_types = 200;

std::string field_name(std::size_t index) { return fmt::format("field {}", index + 1); }

/// Each line as its code and the rest, or whole.
Lines fixed_lines(const TextInput& input, const TextFormat& text, std::size_t code_width) {
  Lines lines = unsplit_head(input, text);
  if (code_width == 0) return lines;
  const Ruler ruler(text);
  Arena arena;
  for (Line& line : lines) {
    const std::size_t bytes = ruler.reach(arena.copy(line.front()).text(), code_width).bytes;
    line = {line.front().substr(0, bytes), line.front().substr(bytes)};
  }
  return lines;
}

std::size_t widest_of(const Lines& rows, const TextFormat& text) {
  const Ruler ruler(text);
  Arena arena;
  std::size_t widest = 1;
  for (const Line& row : rows) widest = std::max(widest, ruler.width(arena.copy(row.front()).text()));
  return widest;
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

std::vector<TableInput> inputs_by_position(const TableInput& file, const TextInput& input, const TextFormat& text) {
  const FileLayout layout = file.layout.value_or(FileLayout());
  const bool is_fixed = layout.kind == FileLayout::Kind::fixed;
  const bool has_codes = is_fixed ? layout.code_width > 0 : layout.kind == FileLayout::Kind::records;
  std::vector<TableInput> types;
  for (Line& line : is_fixed ? fixed_lines(input, text, layout.code_width) : split_head(input, text, file.delimiter)) {
    const std::optional<std::string> code = has_codes ? std::optional(line.front()) : std::nullopt;
    if (has_codes) line.erase(line.begin());
    auto type = std::ranges::find(types, code, &TableInput::code);
    if (type == types.end() && types.size() == most_record_types) continue;
    if (type == types.end()) type = types.insert(type, file);
    type->code = code;
    type->holds_several = has_codes;
    while (type->headings.size() < line.size()) type->headings.push_back(field_name(type->headings.size()));
    type->rows.push_back(std::move(line));
  }
  for (TableInput& type : types) {
    if (is_fixed) type.widths = {widest_of(type.rows, text)};
  }
  return types;
}

TableInput input_of_table(const TableInput& file, const std::vector<TableShape>& shapes, std::size_t shape) {
  return read_by_engine(file, shapes, {shape}, Medium::files).front();
}

std::vector<TableInput> record_inputs(TableInput file, const TextInput& input, const Mapping& mapping,
                                      const std::vector<TableShape>& shapes) {
  const auto is_fixed = [](const TableShape& shape) { return is_fixed_width(shape.layout); };
  const bool has_widths = std::ranges::any_of(shapes, is_fixed);
  const std::size_t code_width = shapes.front().layout.record.value_or("").size();
  const bool has_leading_codes = std::ranges::all_of(shapes, [&](const TableShape& shape) {
    return has_leading_code(shape) && (!has_widths || shape.layout.record.value_or("").size() == code_width);
  });
  file.holds_several = true;
  file.layout = {has_widths ? FileLayout::Kind::fixed : FileLayout::Kind::records, 0, code_width};
  std::vector<TableInput> types;
  if (has_leading_codes) types = inputs_by_position(file, input, mapping.text);
  if (has_leading_codes && !has_widths) return types;

  std::vector<std::size_t> all(shapes.size());
  std::iota(all.begin(), all.end(), 0);
  std::vector<TableInput> mapped = read_by_engine(file, shapes, all, Medium::records);
  // The types keep the order of the file as they are mapped.
  for (TableInput& table : mapped) {
    const auto type =
        std::ranges::find_if(types, [&](const TableInput& one) { return one.code == table.code && !one.shape; });
    (type == types.end() ? types.emplace_back() : *type) = std::move(table);
  }
  return types;
}

}  // namespace xmlmap::studio
