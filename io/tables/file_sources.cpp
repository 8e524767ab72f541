#include <fmt/core.h>

#include <filesystem>
#include <map>
#include <numeric>

#include "io/files/descriptor.hpp"
#include "io/files/names.hpp"
#include "io/files/packed/unpack.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/rules.hpp"
#include "io/tables/table_files.hpp"
#include "io/text/text.hpp"
#include "io/workbook/workbook.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

std::pair<const StreamFormat&, TableStream> open_table_stream(const std::string& path, const InputOptions& options) {
  const StreamFormat& named = format_of(path);
  TableStream stream{.path = path, .bytes = open_input(path, options), .options = options};
  // A pipe has no name to go by, and flatten may have written any format into it.
  for (const StreamFormat& format : stream_formats()) {
    if (!named.name.empty() || format.signature.empty()) continue;
    if (peek(stream.bytes, format.signature.size()) == format.signature) return {format, std::move(stream)};
  }
  return {named, std::move(stream)};
}

std::unique_ptr<TableSource> one_table_source(const std::string& path, const TableLayout& layout,
                                              const InputOptions& options) {
  auto [format, stream] = open_table_stream(path, options);
  return format.source(format, std::move(stream), layout);
}

/// The files that may hold a table, by the table's name in lower case.
std::multimap<std::string, std::string> table_files_among(const std::vector<std::string>& names) {
  std::multimap<std::string, std::string> files;
  for (const std::string& name : names) {
    const std::string extension = format_extension(name);
    if (format_named_by(name) == nullptr && extension != ".txt") continue;
    files.emplace(lower_case(name.substr(0, without_compression(name).size() - extension.size())), name);
  }
  return files;
}

OpenTables file_source(const std::string& path, Medium medium, std::span<const TableLayout> layouts,
                       const InputOptions& options) {
  std::vector<std::size_t> all(layouts.size());
  std::iota(all.begin(), all.end(), 0);
  if (medium == Medium::records) {
    const TextOptions reading{.usual_delimiter = *format_of(path).delimiter, .limits = options.limits};
    return {all, text_records_source(open_input(path, options), input_name(path), {layouts.begin(), layouts.end()},
                                     reading)};
  }
  if (layouts.size() != 1) {
    const auto named = table_files_among({std::filesystem::path(path).filename()});
    for (const std::size_t table : all) {
      if (named.contains(lower_case(layouts[table].name)))
        return {{table}, one_table_source(path, layouts[table], options)};
    }
    if (path != "-" && !status_of(path)) throw cannot_open(path);
    throw Error(ErrorCode::usage, {input_name(path)},
                fmt::format("holds one table, but the mapping has {}: {}", layouts.size(), table_names(layouts)),
                fmt::format("say which it is with TABLE={}, or name a folder that has a file for each", path));
  }
  return {all, one_table_source(path, layouts.front(), options)};
}

}  // namespace

std::vector<OpenTables> file_sources(const std::string& path, Medium medium, std::span<const TableLayout> layouts,
                                     const InputOptions& options) {
  std::vector<OpenTables> opened;
  opened.push_back(file_source(path, medium, layouts, options));
  return opened;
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

std::optional<std::string> table_file_in(const std::string& folder, const std::string& table) {
  const auto files = table_files_among(list_folder(folder));
  const auto found = files.find(lower_case(table));
  if (found == files.end()) return std::nullopt;
  return std::filesystem::path(folder) / found->second;
}

FoundTable open_table_file(const std::string& path, const TextFormat& text, std::span<const std::string> wanted,
                           const InputOptions& options) {
  if (kind_of(path) == LocationKind::database) {
    throw Error(ErrorCode::usage, {without_password(path)}, "is a database", "say which rows to read, with a query");
  }
  if (kind_of(path) == LocationKind::workbook) return find_workbook_table(path, wanted, options);
  auto [format, stream] = open_table_stream(path, options);
  return format.find(format, std::move(stream), text, wanted);
}

}  // namespace xmlmap
