#include "studio/server/files/table_inputs.hpp"

#include <algorithm>
#include <filesystem>

#include "io/files/names.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/open.hpp"
#include "io/text/reading/find_dialect.hpp"
#include "model/support/nearest.hpp"
#include "studio/server/files/positional_inputs.hpp"

namespace xmlmap::studio {
namespace {

/// Those by which the engine can find the line again.
std::vector<std::string> telling_headings(Line header) {
  for (std::string& heading : header)
    heading.erase(heading.find_last_not_of(' ') + 1).erase(0, heading.find_first_not_of(' '));
  std::vector<std::string> telling;
  for (const std::string& heading : header) {
    if (!heading.empty() && std::ranges::count(header, heading) == 1) telling.push_back(heading);
  }
  return telling;
}

TableInput under_header(TableInput input, const TextFormat& text, const Line& header) {
  const FoundTable found = open_table_file(input.file, text, telling_headings(header), {});
  for (const ColumnLayout& column : found.layout.columns) input.headings.push_back(column.name);
  input.text = found.layout.text;
  input.rows = first_rows(*found.source, 1).front();
  return input;
}

class InputFinder {
 public:
  InputFinder(const std::vector<std::string>& files, const Mapping& mapping, const std::vector<TableShape>& shapes,
              const InputChoices& choices, RecordScans& scans)
      : files_(files), mapping_(mapping), shapes_(shapes), choices_(choices), scans_(scans) {
    for (std::size_t shape = 0; shape < shapes.size(); ++shape) {
      if (!mapping.tables[shapes[shape].table].build.summarize) readers_.push_back(shape);
    }
  }

  /// The tables that need an input.
  [[nodiscard]] const std::vector<std::size_t>& readers() const { return readers_; }

  [[nodiscard]] std::vector<TableInput> inputs_in(const std::string& file) const {
    if (kind_of(file) == LocationKind::workbook) return in_sheets(file, sheets_of_workbook(file));
    if (kind_of(file) == LocationKind::database) return in_sheets(file, tables_of_database(file));
    return format_of(file).delimiter ? in_text({file}) : std::vector{under_header({file}, mapping_.text, {})};
  }

  /// The table that reads it whatever it holds: the one that it was chosen for, the one with its name, or the only one.
  [[nodiscard]] std::optional<std::size_t> reader_of(const TableInput& input) const {
    std::optional<std::size_t> named;
    for (const std::size_t shape : readers_) {
      const TableLayout& layout = shapes_[shape].layout;
      const std::optional<std::string> chosen = input.holds_several ? std::nullopt : source_chosen_for(layout.name);
      if (chosen == input.source()) return shape;
      const bool has_name = input.sheet.empty() || layout.sheet.empty()
                                ? lower_case(layout.name) == lower_case(input.stem())
                                : lower_case(layout.sheet) == lower_case(input.sheet);
      if (!chosen && has_name) named = shape;
    }
    const bool is_lone = files_.size() == 1 && readers_.size() == 1 && !input.holds_several;
    return is_lone ? readers_.front() : named;
  }

 private:
  [[nodiscard]] std::optional<std::string> source_chosen_for(const std::string& table) const {
    const auto chosen = choices_.sources.find(table);
    if (chosen == choices_.sources.end() || std::ranges::count(files_, chosen->second) == 0) return std::nullopt;
    return chosen->second;
  }

  [[nodiscard]] InputChoices::Reading reading_of(const TableInput& input) const {
    const auto choice = choices_.readings.find(input.source());
    return choice != choices_.readings.end() ? choice->second : InputChoices::Reading();
  }

  [[nodiscard]] FileLayout chosen_or(const TableInput& input, const FileLayout& guess) const {
    const std::optional<FileLayout> chosen = reading_of(input).layout;
    return chosen && chosen->header < input.top.size() ? *chosen : guess;
  }

  [[nodiscard]] TextFormat text_of(const TableInput& file, std::optional<std::size_t> reader) const {
    if (reader) return shapes_[*reader].layout.text;
    TextFormat text = mapping_.text;
    if (mapping_.has_record_codes()) return text;
    const InputChoices::Reading chosen = reading_of(file);
    if (!chosen.delimiter.empty()) text.delimiter = chosen.delimiter == "tab" ? "\t" : chosen.delimiter;
    if (!chosen.encoding.empty()) text.encoding = chosen.encoding;
    if (!chosen.filler.empty()) text.filler = chosen.filler;
    return text;
  }

  [[nodiscard]] std::vector<TableInput> in_sheets(const std::string& file, const std::vector<Sheet>& sheets) const {
    const bool is_workbook = kind_of(file) == LocationKind::workbook;
    std::vector<TableInput> inputs;
    for (const auto& [name, lines] : sheets) {
      if (lines.empty()) continue;
      const bool is_named = sheets.size() > 1 || !is_workbook;
      TableInput input{.file = file, .sheet = is_named ? name : "", .holds_several = is_named, .top = lines};
      if (is_workbook) input.layout = chosen_or(input, {.header = guess_header(lines)});
      auto header = lines.begin() + static_cast<std::ptrdiff_t>(input.layout ? input.layout->header : 0);
      if (const auto reader = reader_of(input)) {
        const auto found = std::ranges::find_if(
            lines, [&](const Line& line) { return match_header(shapes_[*reader].layout.columns, line).is_header(); });
        if (found != lines.end()) header = found;
      }
      input.headings = *header;
      input.rows.assign(header + 1, lines.end());
      inputs.push_back(std::move(input));
    }
    return inputs;
  }

  [[nodiscard]] std::vector<TableInput> in_text(TableInput file) const {
    const std::optional<std::size_t> reader = mapping_.has_record_codes() ? std::nullopt : reader_of(file);
    if (reader && (is_fixed_width(shapes_[*reader].layout) || !has_header(shapes_[*reader].layout))) {
      return {input_of_table(file, shapes_, *reader)};
    }
    const TextFormat text = text_of(file, reader);
    const TextInput input(open_input(file.file), file.file, text, {});
    check_utf8(input.head(), file.file, 1);
    const std::string delimiter = guess_delimiter(input, text, format_of(file.file).delimiter.value_or(','));
    file.text = text;
    file.text.delimiter = delimiter;
    if (mapping_.has_record_codes()) return record_inputs(file, shapes_, scans_);

    file.top = split_head(input, text, delimiter);
    const FileLayout layout = chosen_or(file, guess_layout(file.top));
    if (const std::optional<Line> header = header_of_a_table(file, input, reader)) {
      file.layout = {FileLayout::Kind::header, layout.header};
      return {under_header(file, text, *header)};
    }
    file.layout = layout;
    if (layout.kind == FileLayout::Kind::header && text.header == false) file.layout->kind = FileLayout::Kind::plain;
    if (file.goes_by_position())
      return file.layout->has_codes() ? record_types(file, scans_) : std::vector{plain_input(file, input)};
    return {under_header(file, text, file.top.empty() ? Line() : file.top[layout.header])};
  }

  /// The line that the engine takes for the header of `reader`, or if that is unset, of any table.
  [[nodiscard]] std::optional<Line> header_of_a_table(const TableInput& file, const TextInput& input,
                                                      std::optional<std::size_t> reader) const {
    for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
      const TableLayout& layout = shapes_[shape].layout;
      if (reader.value_or(shape) != shape || layout.columns.empty() || !has_header(layout)) continue;
      try {
        return find_header(input, layout, format_of(file.file).delimiter.value_or(',')).match.headings;
      } catch (const Error&) {
        // The preview tells of it, if this table is to read the file.
      }
    }
    return std::nullopt;
  }

  const std::vector<std::string>& files_;
  const Mapping& mapping_;
  const std::vector<TableShape>& shapes_;
  const InputChoices& choices_;
  RecordScans& scans_;
  std::vector<std::size_t> readers_;
};

/// A table reads the records with its code, or the file with its name; failing that, the only one that has its columns.
void bind_tables(std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes, const InputFinder& finder) {
  const auto bind_where = [&](bool takes_first, const auto& suits) {
    for (const std::size_t shape : finder.readers()) {
      if (std::ranges::count(inputs, shape, &TableInput::shape) > 0) continue;
      const auto is_free_and_suits = [&](const TableInput& input) { return !input.shape && suits(input, shape); };
      const auto input = std::ranges::find_if(inputs, is_free_and_suits);
      if (input != inputs.end() && (takes_first || std::none_of(input + 1, inputs.end(), is_free_and_suits)))
        input->shape = shape;
    }
  };
  bind_where(/*takes_first=*/true, [&](const TableInput& input, std::size_t shape) {
    const std::optional<std::string>& record = shapes[shape].layout.record;
    return input.code || record ? input.code == record : finder.reader_of(input) == shape;
  });
  bind_where(/*takes_first=*/false, [&](const TableInput& input, std::size_t shape) {
    return !input.holds_several && match_header(shapes[shape].layout.columns, input.headings).is_header();
  });
}

void bind_columns(TableInput& input, const TableLayout& layout) {
  const HeaderMatch match = match_header(layout.columns, input.headings);
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    const std::optional<std::size_t> field = input.goes_by_position() ? column : match.positions[column];
    if (field && *field < input.columns.size() && layout.columns[column].name != "_") input.columns[*field] = column;
  }
}

}  // namespace

std::string TableInput::stem() const {
  std::string name = sheet.empty() ? std::filesystem::path(without_compression(file)).stem().string() : sheet;
  std::ranges::replace_if(
      name, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, '_');
  return name.empty() || std::isdigit(static_cast<unsigned char>(name.front())) != 0 ? "table_" + name : name;
}

std::vector<TableInput> find_table_inputs(const std::vector<std::string>& files, const Mapping& mapping,
                                          const std::vector<TableShape>& shapes, const InputChoices& choices,
                                          RecordScans& scans) {
  const InputFinder finder(files, mapping, shapes, choices, scans);
  const bool has_codes = mapping.has_record_codes();
  std::vector<TableInput> inputs;
  for (const std::string& file : files) {
    // Further multi-record files have the same types as the first.
    if (has_codes && !inputs.empty()) {
      inputs.push_back({.file = file, .holds_several = true});
      continue;
    }
    try {
      std::ranges::move(finder.inputs_in(file), std::back_inserter(inputs));
    } catch (const Error& error) {
      inputs.push_back({.file = file, .holds_several = has_codes, .problem = error});
    }
  }
  if (inputs.empty() && !files.empty()) {
    inputs.push_back({.file = files.front(), .problem = Error(ErrorCode::data, {files.front()}, "has no rows")});
  }
  bind_tables(inputs, shapes, finder);
  for (TableInput& input : inputs) {
    input.columns.resize(input.headings.size());
    if (input.shape) bind_columns(input, shapes[*input.shape].layout);
  }
  return inputs;
}

}  // namespace xmlmap::studio
