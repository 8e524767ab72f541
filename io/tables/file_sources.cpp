#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <numeric>

#include "io/files/descriptor.hpp"
#include "io/files/names.hpp"
#include "io/files/unpack.hpp"
#include "io/json/json_lines.hpp"
#include "io/parquet/parquet.hpp"
#include "io/tables/location.hpp"
#include "io/tables/rules.hpp"
#include "io/tables/table_files.hpp"
#include "io/text/text.hpp"
#include "io/workbook/workbook.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

TextOptions reading_options(TableFormat format, const InputOptions& options) {
  return {.usual_delimiter = usual_delimiter(format), .limits = options.limits};
}

std::pair<TableFormat, std::unique_ptr<ByteSource>> open_table_stream(const std::string& path,
                                                                      const InputOptions& options) {
  TableFormat format = format_of(path);
  std::unique_ptr<ByteSource> stream = open_input(path, options);
  // A pipe has no name to go by, and flatten may have written JSON Lines or Parquet into it.
  if (format == TableFormat::unstated && peek(stream, 2) == "{\"") format = TableFormat::jsonl;
  if (format == TableFormat::unstated && peek(stream, 5) == "PAR1\x15") format = TableFormat::parquet;
  return {format, std::move(stream)};
}

std::unique_ptr<TableSource> one_table_source(const std::string& path, const TableLayout& layout,
                                              const InputOptions& options) {
  auto [format, stream] = open_table_stream(path, options);
  if (format == TableFormat::parquet) {
    return arrow_source(open_parquet(path, std::move(stream), options), input_name(path), layout);
  }
  if (format == TableFormat::jsonl)
    return json_lines_source(std::move(stream), input_name(path), layout, options.limits);
  return text_table_source(std::move(stream), input_name(path), layout, reading_options(format, options));
}

/// The files that may hold a table, by the table's name in lower case.
std::multimap<std::string, std::string> table_files_among(const std::vector<std::string>& names) {
  std::multimap<std::string, std::string> files;
  for (const std::string& name : names) {
    const std::string extension = format_extension(name);
    if (format_with_extension(extension) == TableFormat::unstated && extension != ".txt") continue;
    files.emplace(lower_case(name.substr(0, without_compression(name).size() - extension.size())), name);
  }
  return files;
}

}  // namespace

OpenTables file_source(const std::string& path, Medium medium, std::span<const TableLayout> layouts,
                       const InputOptions& options) {
  std::vector<std::size_t> all(layouts.size());
  std::iota(all.begin(), all.end(), 0);
  if (medium == Medium::records) {
    const TextOptions reading = reading_options(format_of(path), options);
    return {all, text_records_source(open_input(path, options), input_name(path), {layouts.begin(), layouts.end()},
                                     reading)};
  }
  if (layouts.size() != 1) {
    const auto named = table_files_among({std::filesystem::path(path).filename()});
    for (const std::size_t table : all) {
      if (named.contains(lower_case(layouts[table].name)))
        return {{table}, one_table_source(path, layouts[table], options)};
    }
    if (std::error_code absent; path != "-" && !std::filesystem::exists(path, absent)) throw cannot_open(path);
    throw Error(ErrorCode::usage, {input_name(path)},
                fmt::format("holds one table, but the mapping has {}: {}", layouts.size(), table_names(layouts)),
                fmt::format("say which it is with TABLE={}, or name a folder that has a file for each", path));
  }
  return {all, one_table_source(path, layouts.front(), options)};
}

std::vector<OpenTables> folder_sources(const std::string& folder, std::span<const TableLayout> layouts,
                                       const InputOptions& options) {
  const std::vector<std::string> names = list_folder(folder);
  const auto files = table_files_among(names);
  make_room_for_descriptors(layouts.size());
  std::vector<OpenTables> opened;
  for (std::size_t table = 0; table < layouts.size(); ++table) {
    const TableLayout& layout = layouts[table];
    const auto [first, end] = files.equal_range(lower_case(layout.name));
    if (first == end) continue;
    if (const auto second = std::next(first); second != end) {
      throw Error(ErrorCode::data, {folder},
                  fmt::format("both {} and {} could be the table {}", first->second, second->second, layout.name),
                  "remove one, or name each file: TABLE=FILE");
    }
    const std::string path = std::filesystem::path(folder) / first->second;
    const std::optional<FileStatus> file = regular_file_at(path);
    opened.push_back({{table}, one_table_source(path, layout, options), path, file});
  }
  if (opened.empty()) throw no_table_found(folder, layouts, names, "name a file TABLE.csv, or pass it as TABLE=FILE");
  return opened;
}

FoundTable open_table_file(const std::string& path, const TextFormat& text, std::span<const std::string> wanted,
                           const InputOptions& options) {
  if (kind_of(path) == LocationKind::database) {
    throw Error(ErrorCode::usage, {without_password(path)}, "is a database", "say which rows to read, with a query");
  }
  if (kind_of(path) == LocationKind::workbook) return find_workbook_table(path, wanted, options);
  auto [format, stream] = open_table_stream(path, options);
  if (format == TableFormat::parquet) {
    return find_arrow_table(open_parquet(path, std::move(stream), options), input_name(path), wanted);
  }
  if (format == TableFormat::jsonl) return find_json_table(std::move(stream), input_name(path), wanted, options.limits);
  return find_text_table(std::move(stream), input_name(path), text, wanted, reading_options(format, options));
}

}  // namespace xmlmap
