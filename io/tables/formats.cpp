#include "io/tables/formats.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/database/database.hpp"
#include "io/files/names.hpp"
#include "io/json/json_lines.hpp"
#include "io/parquet/parquet.hpp"
#include "io/tables/table_files.hpp"
#include "io/text/text.hpp"
#include "io/workbook/workbook.hpp"

namespace xmlmap {
namespace {

StreamFormat text_format(std::string_view name, std::vector<std::string_view> extensions, char delimiter) {
  return {.name = name,
          .extensions = std::move(extensions),
          .delimiter = delimiter,
          .sink =
              [](const StreamFormat& format, auto layouts, auto streams, auto&) {
                return text_tables_sink(std::move(layouts), std::move(streams), {.usual_delimiter = *format.delimiter});
              },
          .source =
              [](const StreamFormat& format, TableStream in, auto& layout) {
                return text_table_source(std::move(in.bytes), input_name(in.path), layout,
                                         {.usual_delimiter = *format.delimiter, .limits = in.options.limits});
              },
          .find =
              [](const StreamFormat& format, TableStream in, auto& text, auto wanted) {
                return find_text_table(std::move(in.bytes), input_name(in.path), text, wanted,
                                       {.usual_delimiter = *format.delimiter, .limits = in.options.limits});
              }};
}

StreamFormat json_lines_format() {
  return {.name = "jsonl",
          .extensions = {".jsonl", ".ndjson"},
          .signature = "{\"",
          // NOLINTNEXTLINE(performance-unnecessary-value-param): other formats keep the layouts
          .sink = [](auto&, auto layouts, auto streams, auto&) { return json_lines_sink(layouts, std::move(streams)); },
          .source =
              [](auto&, TableStream in, auto& layout) {
                return json_lines_source(std::move(in.bytes), input_name(in.path), layout, in.options.limits);
              },
          .find =
              [](auto&, TableStream in, auto&, auto wanted) {
                return find_json_table(std::move(in.bytes), input_name(in.path), wanted, in.options.limits);
              }};
}

StreamFormat parquet_format() {
  return {.name = "parquet",
          .extensions = {".parquet"},
          .signature = "PAR1\x15",
          .is_binary = true,
          .sink = [](auto&, auto layouts, auto streams,
                     auto& destination) { return parquet_sink(std::move(layouts), std::move(streams), destination); },
          .source =
              [](auto&, TableStream in, auto& layout) {
                return arrow_source(open_parquet(in.path, std::move(in.bytes), in.options), input_name(in.path),
                                    layout);
              },
          .find =
              [](auto&, TableStream in, auto&, auto wanted) {
                return find_arrow_table(open_parquet(in.path, std::move(in.bytes), in.options), input_name(in.path),
                                        wanted);
              }};
}

std::vector<WrittenFile> one_file(const Destination& destination, std::span<const std::string> /*tables*/) {
  return {WrittenFile::at(destination.location)};
}

std::unique_ptr<TableSink> workbook_sink_if_built([[maybe_unused]] const Destination& destination, Medium /*medium*/,
                                                  [[maybe_unused]] std::vector<TableLayout> layouts) {
#ifdef XMLMAP_WRITES_WORKBOOKS
  return workbook_sink(destination, std::move(layouts));
#else
  throw Error(ErrorCode::usage, {destination.location}, "this build cannot write workbooks",
              "install libxlsxwriter (libxlsxwriter-dev) and build again");
#endif
}

bool is_server(std::string_view location) {
  return location.find("://") != std::string::npos && !is_in_store(location);
}

std::span<const LocationFormat> location_formats() {
  static const LocationFormat formats[] = {
      {.kind = LocationKind::file,
       .takes_stream_format = true,
       .sink = file_sink,
       .files = one_file,
       .sources = file_sources,
       .mapping = [](auto&) { return std::optional<StoredMapping>(); }},
      {.kind = LocationKind::folder,
       .takes_stream_format = true,
       .sink = [](auto& destination, Medium, auto layouts) { return folder_sink(destination, std::move(layouts)); },
       .files = folder_files,
       .sources = [](auto& path, Medium, auto layouts,
                     auto& options) { return folder_sources(path, layouts, options); },
       .mapping = folder_mapping},
      {.kind = LocationKind::workbook,
       .extensions = {".xlsx"},
       .sink = workbook_sink_if_built,
       .files = one_file,
       .sources = [](auto& path, Medium, auto layouts,
                     auto& options) { return workbook_sources(path, layouts, options); },
       .mapping = workbook_mapping},
      {.kind = LocationKind::database,
       .extensions = {".db", ".sqlite", ".sqlite3"},
       .takes_more_rows = true,
       .sink = [](auto& destination, Medium, auto layouts) { return database_sink(destination, std::move(layouts)); },
       .files = [](const Destination& destination, auto) -> std::vector<WrittenFile> {
         if (is_server(destination.location)) return {};
         return {{.path = destination.location, .use = WrittenFile::Use::shared}};
       },
       .sources = [](auto& location, Medium, auto layouts, auto&) { return database_sources(location, layouts); },
       .mapping = database_mapping}};
  return formats;
}

template <class Format>
const Format* with_extension(std::span<const Format> formats, std::string_view extension) {
  const auto has_it = [&](const Format& format) { return std::ranges::count(format.extensions, extension) > 0; };
  const auto found = std::ranges::find_if(formats, has_it);
  return found == formats.end() ? nullptr : &*found;
}

}  // namespace

std::span<const StreamFormat> stream_formats() {
  static const StreamFormat formats[] = {text_format("csv", {".csv"}, ','), text_format("tsv", {".tsv"}, '\t'),
                                         json_lines_format(), parquet_format()};
  return formats;
}

const LocationFormat& location_format(const std::string& location) {
  const auto of_kind = [](LocationKind kind) -> const LocationFormat& {
    return *std::ranges::find(location_formats(), kind, &LocationFormat::kind);
  };
  if (is_standard_stream(location)) return of_kind(LocationKind::file);
  if (is_server(location)) return of_kind(LocationKind::database);
  if (is_named_as_folder(location)) return of_kind(LocationKind::folder);
  const LocationFormat* const named = with_extension(location_formats(), extension_of(location));
  return named != nullptr ? *named : of_kind(LocationKind::file);
}

std::string stream_format_names() {
  std::string names;
  for (const StreamFormat& format : stream_formats()) {
    names += names.empty() ? "" : &format == &stream_formats().back() ? " or " : ", ";
    names += format.name;
  }
  return names;
}

const StreamFormat* format_named_by(std::string_view path) {
  return with_extension(stream_formats(), format_extension(path));
}

const StreamFormat& format_of(const std::string& path) {
  const std::string extension = format_extension(path);
  const auto refuse = [&](const std::string& cause, const char* hint) {
    throw Error(ErrorCode::usage, {path}, cause, hint);
  };
  const std::string unknown = fmt::format("xmlmap does not keep tables in {} files", extension);
  if (extension == ".xls" || extension == ".xlsb" || extension == ".xlsm" || extension == ".ods") {
    refuse(unknown, "use an .xlsx workbook");
  }
  if (extension == ".json") refuse(unknown, "use JSON Lines, an object on each line, in a file named .jsonl");
  if (extension == ".duckdb") refuse(unknown, "use .csv, .tsv, .jsonl, .parquet, .xlsx or .db");
  if (with_extension(location_formats(), extension) != nullptr) {
    refuse("a workbook or database cannot be compressed", "use it unpacked");
  }
  static const StreamFormat text = text_format("", {}, ',');
  const StreamFormat* const named = format_named_by(path);
  return named != nullptr ? *named : text;
}

}  // namespace xmlmap
