#include "studio/server/views/input_view.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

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
  if (!input.delimiter.empty()) view["delimiter"] = input.delimiter;
  return view;
}

}  // namespace

Json input_view(const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes) {
  Json views = Json::array();
  for (const TableInput& input : inputs) {
    Json view = {{"source", input.source()},
                 {"stem", input.stem()},
                 {"byPosition", input.goes_by_position()},
                 {"fields", Json::array()}};
    if (input.code) view["code"] = *input.code;
    if (input.layout) view["layout"] = layout_view(*input.layout, input);
    if (input.shape) view["table"] = shapes[*input.shape].layout.name;
    if (input.problem) view["problem"] = problem_of(*input.problem);
    for (std::size_t index = 0; index < input.headings.size(); ++index) {
      const bool has_name = !input.headings[index].empty() && input.headings[index] != "_";
      if (has_name) view["fields"].push_back(field_view(input, index));
    }
    views.push_back(std::move(view));
  }
  return views;
}

ChosenLayouts chosen_layouts(const Json& arguments) {
  ChosenLayouts layouts;
  for (const auto& [source, layout] : arguments.value("layouts", Json::object_t())) {
    layouts[source] = {layout.at("kind"), layout.at("header"), layout.at("codeWidth")};
  }
  return layouts;
}

}  // namespace xmlmap::studio
