#include "studio/server/table_inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/files/names.hpp"
#include "io/tables/location.hpp"
#include "io/text/find_dialect.hpp"
#include "io/text/splitter.hpp"
#include "model/nearest.hpp"

namespace xmlmap::studio {
namespace {

using Line = std::vector<std::string>;

/// The file's name, as a table can have it.
std::string stem_of(const std::string& file) {
  std::string stem = std::filesystem::path(without_compression(file)).stem();
  std::ranges::replace_if(
      stem, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
  return stem.empty() || std::isdigit(static_cast<unsigned char>(stem.front())) != 0 ? "table_" + stem : stem;
}

std::vector<Line> split_head(const TextInput& input, const TextFormat& text, const std::string& delimiter) {
  const Dialect dialect{delimiter, text.quote};
  ByteBuffer marks;
  Arena arena;
  const Splitter splitter(input.head(), dialect.marked_bytes(), marks, arena);
  std::vector<Line> lines;
  for (std::size_t at = 0; at < input.head().size();) {
    std::vector<TextField> fields;
    const bool is_comment = starts_with_any(input.head().substr(at), text.comments);
    at = splitter.next_line(is_comment ? splitter.line_end(at) : splitter.split(at, dialect, fields).end);
    if (std::ranges::all_of(fields, &TextField::is_nothing)) continue;
    Line& line = lines.emplace_back();
    for (const TextField& field : fields) line.emplace_back(field.text);
  }
  return lines;
}

void take_examples(TableInput& input, const Line& line, std::size_t first) {
  input.examples.resize(std::max(input.examples.size(), line.size() - first));
  for (std::size_t field = first; field < line.size(); ++field) {
    if (input.examples[field - first].empty()) input.examples[field - first] = line[field];
  }
}

std::vector<TableInput> record_types(const TableInput& file, const std::vector<Line>& lines) {
  constexpr std::size_t most_types = 200;
  std::vector<TableInput> types;
  for (const Line& line : lines) {
    auto type = std::ranges::find(types, line.front(), &TableInput::code);
    if (type == types.end() && types.size() == most_types) continue;
    if (type == types.end()) type = types.insert(type, {file.file, line.front(), file.delimiter});
    take_examples(*type, line, 1);
  }
  for (TableInput& type : types) {
    type.holds_several = true;
    while (type.headings.size() < type.examples.size()) {
      type.headings.push_back(fmt::format("field {}", type.headings.size() + 1));
    }
  }
  return types;
}

/// Each line starts with a short code, and the first line is no header: its code recurs, or the widths differ.
bool look_like_records(const std::vector<Line>& lines) {
  constexpr std::size_t longest_code = 8;
  const auto has_code = [](const Line& line) { return line.size() > 1 && line.front().size() <= longest_code; };
  if (lines.empty() || !std::ranges::all_of(lines, has_code)) return false;
  const auto others = std::span(lines).subspan(1);
  const auto unlike_first = std::ranges::count_if(others, [&](const Line& line) {
    return line.size() != lines.front().size() || line.front() == lines.front().front();
  });
  return unlike_first > 0 && (others.size() < 4 * static_cast<std::size_t>(unlike_first) ||
                              std::ranges::any_of(others, [&](const Line& line) { return line[0] == lines[0][0]; }));
}

/// True if the nth field after a line's code is its table's nth column.
bool has_plain_records(const std::vector<TableShape>& shapes) {
  return std::ranges::none_of(shapes, [](const TableShape& shape) {
    const TableLayout& layout = shape.layout;
    return layout.text.record_at != 1 || !layout.text.initiator.empty() || !layout.text.terminator.empty() ||
           layout.rules.repeat || layout.rules.codes.size() > 1 ||
           std::ranges::any_of(layout.columns, [](const ColumnLayout& column) { return column.fixed || column.when; });
  });
}

/// No column is known yet by which to find the header, so lines with one cell above a wider one count as comments.
TextFormat without_titles(const TextInput& input, const TextFormat& text, char delimiter) {
  constexpr int most_titles = 10;
  const auto is_filled = [](const std::string& cell) { return cell.find_first_not_of(' ') != std::string::npos; };
  TableLayout layout{.text = text};
  for (int titles = 0; titles <= most_titles; ++titles) {
    const FoundHeader first = find_header(input, layout, delimiter);
    if (std::ranges::count_if(first.match.headings, is_filled) > 1) return layout.text;
    if (input.head().find_first_not_of("\r\n\t,;|", first.end) == std::string_view::npos) break;
    layout.text.comments.emplace_back(input.head().substr(first.start, first.end - first.start));
  }
  return text;
}

TableInput table_under_header(TableInput input, const TextFormat& text) {
  const FoundTable found = open_table_file(input.file, text, {}, {});
  for (const ColumnLayout& column : found.layout.columns) input.headings.push_back(column.name);
  input.examples.resize(input.headings.size());
  RowBatch batch;
  if (!found.source->next(batch)) return input;
  for (std::size_t row = 0; row < batch.tables.front().size(); ++row) {
    Line line;
    for (const Cell cell : batch.tables.front().row(row)) line.emplace_back(cell.text());
    take_examples(input, line, 0);
  }
  return input;
}

std::vector<TableInput> tables_in(const std::string& file, const Mapping& mapping,
                                  const std::vector<TableShape>& shapes, std::optional<bool> as_records) {
  const bool has_codes = mapping.has_record_codes();
  if (kind_of(file) != LocationKind::file) return {{.file = file, .holds_several = true}};
  if (!has_plain_records(shapes) || (!has_codes && mapping.text.header == false)) {
    return {{.file = file, .holds_several = has_codes}};
  }
  const TableFormat format = format_of(file);
  if (format != TableFormat::unstated && format != TableFormat::csv && format != TableFormat::tsv) {
    return {table_under_header({file}, mapping.text)};
  }
  const TextInput input(open_input(file), file, mapping.text, {});
  const TextFormat text = has_codes ? mapping.text : without_titles(input, mapping.text, usual_delimiter(format));
  const std::string delimiter = find_header(input, {.text = text}, usual_delimiter(format)).dialect.delimiter;
  const std::vector<Line> lines = split_head(input, text, delimiter);
  if (has_codes || (shapes.empty() && as_records.value_or(look_like_records(lines)))) {
    return record_types({.file = file, .delimiter = delimiter}, lines);
  }
  return {table_under_header({file}, text)};
}

void bind(TableInput& input, std::size_t shape, const TableLayout& layout) {
  input.shape = shape;
  input.columns.resize(input.headings.size());
  const HeaderMatch match = match_header(layout.columns, input.headings);
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::optional<std::size_t> field = input.code ? column : match.positions[column];
    if (field && *field < input.columns.size() && layout.columns[column].name != "_") input.columns[*field] = column;
  }
}

/// A table reads the records with its code, or the file with its name; failing that, one that has its columns.
void bind_tables(std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes) {
  const auto bind_where = [&](const auto& suits) {
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      const TableLayout& layout = shapes[shape].layout;
      if (std::ranges::count(inputs, shape, &TableInput::shape) > 0) continue;
      const auto is_free_and_suits = [&](const TableInput& input) { return !input.shape && suits(input, layout); };
      if (const auto input = std::ranges::find_if(inputs, is_free_and_suits); input != inputs.end()) {
        bind(*input, shape, layout);
      }
    }
  };
  bind_where([](const TableInput& input, const TableLayout& layout) {
    return input.code ? input.code == layout.record
                      : !input.holds_several && lower_case(stem_of(input.file)) == lower_case(layout.name);
  });
  bind_where([](const TableInput& input, const TableLayout& layout) {
    return !input.holds_several && !layout.columns.empty() && match_header(layout.columns, input.headings).is_header();
  });
  bind_where([&](const TableInput& input, const TableLayout&) {
    return !input.holds_several && inputs.size() == 1 && shapes.size() == 1;
  });
}

}  // namespace

std::vector<TableInput> find_table_inputs(const std::vector<std::string>& files, const Mapping& mapping,
                                          const std::vector<TableShape>& shapes, std::optional<bool> as_records) {
  std::vector<TableInput> inputs;
  for (const std::string& file : files) {
    try {
      std::ranges::move(tables_in(file, mapping, shapes, as_records), std::back_inserter(inputs));
    } catch (const Error& error) {
      inputs.push_back({.file = file, .problem = error, .holds_several = mapping.has_record_codes()});
    }
  }
  bind_tables(inputs, shapes);
  return inputs;
}

Json input_view(const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes) {
  Json views = Json::array();
  for (const TableInput& input : inputs) {
    Json view = {{"file", input.file}, {"stem", stem_of(input.file)}, {"fields", Json::array()}};
    if (input.code) view["record"] = {{"code", *input.code}, {"delimiter", input.delimiter}};
    if (input.shape) view["table"] = shapes[*input.shape].layout.name;
    if (input.problem) view["problem"] = problem_of(*input.problem);
    for (std::size_t index = 0; index < input.headings.size(); ++index) {
      Json field = {{"heading", input.headings[index]}, {"example", input.examples[index]}};
      if (input.shape && input.columns[index]) field["column"] = *input.columns[index];
      view["fields"].push_back(std::move(field));
    }
    views.push_back(std::move(view));
  }
  return views;
}

}  // namespace xmlmap::studio
