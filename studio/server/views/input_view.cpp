#include "studio/server/views/input_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "io/tables/formats.hpp"

namespace xmlmap::studio {

NLOHMANN_JSON_SERIALIZE_ENUM(FileLayout::Kind, {{FileLayout::Kind::header, "header"},
                                                {FileLayout::Kind::plain, "plain"},
                                                {FileLayout::Kind::records, "records"},
                                                {FileLayout::Kind::fixed, "fixed"}})

namespace {

constexpr std::size_t most_examples = 5;
constexpr std::size_t most_top_lines = 20;
constexpr std::size_t longest_top_line = 80;

Json field_view(const TableInput& input, std::size_t index) {
  std::vector<std::string> examples;
  for (const Line& row : input.rows) {
    if (index < row.size() && !row[index].empty() && examples.size() < most_examples) examples.push_back(row[index]);
  }
  Json view = {{"heading", input.headings[index]}, {"examples", examples}};
  if (index < input.widths.size()) view["width"] = input.widths[index];
  if (const std::optional<std::size_t> column = input.columns[index]) view["column"] = *column;
  return view;
}

Json layout_view(const FileLayout& layout, const TableInput& input) {
  Json top = Json::array();
  for (const Line& line : std::span(input.top).first(std::min(input.top.size(), most_top_lines))) {
    top.push_back(fmt::format("{}", fmt::join(line, " | ")).substr(0, longest_top_line));
  }
  Json view = {{"kind", layout.kind}, {"header", layout.header}, {"codeWidth", layout.code_width}, {"top", top}};
  if (input.text.delimiter) view["delimiter"] = *input.text.delimiter;
  view["isText"] = kind_of(input.file) == LocationKind::file;
  return view;
}

/// The tables around the input's own whose key it does not hold, the outermost first.
std::vector<std::string> unlinked_tables(const TableInput& input, const Mapping& mapping, const TableShape& shape) {
  std::vector<std::string> names;
  if (input.code || shape.layout.folded || shape.layout.rules.repeat) return names;
  const auto is_read = [&](FieldId key) {
    return std::ranges::any_of(input.columns,
                               [&](const auto& column) { return column && shape.fields[*column] == key; });
  };
  for (auto loop = mapping.enclosing_loop(mapping.tables[shape.table].loops.front()); loop;
       loop = mapping.enclosing_loop(*loop)) {
    if (!std::ranges::all_of(mapping.scopes[*loop].key, is_read))
      names.insert(names.begin(), mapping.scopes[*loop].name);
  }
  return names;
}

}  // namespace

Json input_view(const std::vector<TableInput>& inputs, const Mapping& mapping, const std::vector<TableShape>& shapes) {
  Json views = Json::array();
  for (const TableInput& input : inputs) {
    Json view = {{"source", input.source()},
                 {"stem", input.stem()},
                 {"byPosition", input.goes_by_position()},
                 {"fields", Json::array()}};
    if (input.code) view["code"] = *input.code;
    if (input.layout) view["layout"] = layout_view(*input.layout, input);
    if (!input.starts.empty()) view["starts"] = input.starts;
    if (!input.sheet.empty())
      view[kind_of(input.file) == LocationKind::workbook ? "sheet" : "storedTable"] = input.sheet;
    if (input.shape) view["table"] = shapes[*input.shape].layout.name;
    if (input.shape) view["unlinked"] = unlinked_tables(input, mapping, shapes[*input.shape]);
    if (input.problem) view["problem"] = problem_of(*input.problem);
    for (std::size_t index = 0; index < input.headings.size(); ++index) {
      const bool has_name = !input.headings[index].empty() && input.headings[index] != "_";
      if (has_name) view["fields"].push_back(field_view(input, index));
    }
    views.push_back(std::move(view));
  }
  return views;
}

InputChoices input_choices(const Json& arguments) {
  InputChoices choices{.sources = arguments.value("sources", std::map<std::string, std::string>())};
  for (const auto& [source, reading] : arguments.value("readings", Json::object_t())) {
    const Json text = reading.value("text", Json::object());
    InputChoices::Reading& chosen = choices.readings[source] = {.delimiter = text.value("delimiter", ""),
                                                                .encoding = text.value("encoding", ""),
                                                                .filler = text.value("filler", "")};
    if (const auto layout = reading.find("layout"); layout != reading.end())
      chosen.layout = {layout->at("kind"), layout->at("header"), layout->at("codeWidth")};
  }
  return choices;
}

}  // namespace xmlmap::studio
