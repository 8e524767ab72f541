#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "io/files/descriptor.hpp"
#include "io/files/names.hpp"
#include "io/files/output.hpp"
#include "io/json/json_lines.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/rules.hpp"
#include "io/tables/table_files.hpp"
#include "io/text/text.hpp"

namespace xmlmap {
namespace {

/// Publishes the files once their tables are complete.
class PublishingSink final : public TableSink {
 public:
  PublishingSink(std::unique_ptr<OutputFiles> files, std::unique_ptr<TableSink> tables)
      : files_(std::move(files)), tables_(std::move(tables)) {}

  void encode(RowBatch& batch) const override { tables_->encode(batch); }
  void write(RowBatch& batch) override { tables_->write(batch); }
  void prepare_commit() override {
    if (!std::exchange(is_prepared_, true)) tables_->commit();
  }
  void commit() override {
    prepare_commit();
    files_->publish();
  }

 private:
  std::unique_ptr<OutputFiles> files_;
  std::unique_ptr<TableSink> tables_;
  bool is_prepared_ = false;
};

/// What --format says, else plain text.
const StreamFormat& stated_format(const Destination& destination) {
  if (destination.format.empty()) return format_of("");
  if (const StreamFormat* const format = format_named_by("." + destination.format)) return *format;
  throw Error(
      ErrorCode::usage, {}, fmt::format("unknown format {}", in_quotes(destination.format)),
      fmt::format("--format takes {}; for a workbook or database, name the file: -o FILE.xlsx", stream_format_names()));
}

const StreamFormat& format_of_one_file(const Destination& destination) {
  const StreamFormat& stated = stated_format(destination);
  const StreamFormat& named = format_of(destination.location);
  if (!stated.name.empty() && !named.name.empty() && &stated != &named) {
    throw Error(ErrorCode::usage, {destination.location},
                fmt::format("this name does not fit --format {}", destination.format), "leave --format out");
  }
  if (without_compression(destination.format) != destination.format) {
    throw Error(ErrorCode::usage, {}, fmt::format("--format {} is for a folder", destination.format),
                "to compress one file, name it so: -o FILE.csv.gz");
  }
  if (format_extension(destination.location) == ".xml") {
    throw Error(ErrorCode::usage, {destination.location}, "flatten writes tables, not XML",
                "name a folder/, FILE.csv or a database; `xmlmap build` writes XML");
  }
  return named.name.empty() ? stated : named;
}

std::vector<TableLayout> outermost_among(const std::vector<TableLayout>& layouts) {
  std::vector<TableLayout> outermost;
  std::ranges::copy_if(layouts, std::back_inserter(outermost),
                       [](const TableLayout& layout) { return !layout.parent; });
  return outermost;
}

std::unique_ptr<TableSink> nested_file_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  const bool is_standard = is_standard_stream(destination.location);
  if (const std::vector<TableLayout> outermost = outermost_among(layouts); outermost.size() != 1) {
    throw Error(
        ErrorCode::usage, {},
        fmt::format("{} holds one outermost table, but there are {}: {}",
                    is_standard ? "standard output" : destination.location, outermost.size(), table_names(outermost)),
        "pick one and those inside it with --table NAME, or write them all to a folder with -o DIR/");
  }
  auto files = std::make_unique<OutputFiles>(destination.temp_dir, destination.cancel);
  std::vector<std::unique_ptr<ByteSink>> streams;
  streams.push_back(is_standard ? standard_output() : files->create(destination.location));
  return std::make_unique<PublishingSink>(
      std::move(files), nested_json_sink(std::move(layouts), std::move(streams), destination.temp_dir));
}

std::string mapping_path(const std::string& folder) { return std::filesystem::path(folder) / "mapping.yaml"; }

std::string table_path(const Destination& folder, const std::string& table) {
  return std::filesystem::path(folder.location) / (table + '.' + (folder.format.empty() ? "csv" : folder.format));
}

}  // namespace

std::unique_ptr<TableSink> file_sink(const Destination& destination, Medium medium, std::vector<TableLayout> layouts) {
  const bool is_standard = is_standard_stream(destination.location);
  const StreamFormat& format = format_of_one_file(destination);
  if (destination.nested) return nested_file_sink(destination, std::move(layouts));
  if (medium == Medium::records && !format.delimiter) {
    throw Error(ErrorCode::usage, {}, "a multi-record file cannot be JSON Lines or Parquet",
                "write a file for each table: -o DIR/ --format " + destination.format);
  }
  if (medium != Medium::records && layouts.size() != 1) {
    throw Error(
        ErrorCode::usage, {},
        fmt::format("{} holds one table, but the mapping has {}: {}",
                    is_standard ? "standard output" : destination.location, layouts.size(), table_names(layouts)),
        "pick one with --table NAME, or write them all to a folder with -o DIR/");
  }
  auto files = std::make_unique<OutputFiles>(destination.temp_dir, destination.cancel);
  std::vector<std::unique_ptr<ByteSink>> streams;
  streams.push_back(is_standard ? standard_output() : files->create(destination.location));
  auto tables = medium == Medium::records ? text_records_sink(std::move(layouts), std::move(streams.front()),
                                                              {.usual_delimiter = *format.delimiter})
                                          : format.sink(format, std::move(layouts), std::move(streams), destination);
  return std::make_unique<PublishingSink>(std::move(files), std::move(tables));
}

std::unique_ptr<TableSink> folder_sink(const Destination& destination, std::vector<TableLayout> layouts) {
  const StreamFormat& format = stated_format(destination);
  auto files = std::make_unique<OutputFiles>(destination.temp_dir, destination.cancel);
  const auto check_mapping = [mapping = destination.mapping, folder = destination.location] {
    if (mapping) refuse_other_mapping(*mapping, folder_mapping(folder));
  };
  check_mapping();
  files->lock_while_publishing(destination.location, check_mapping);
  if (destination.mapping && !status_of(mapping_path(destination.location))) {
    const std::unique_ptr<ByteSink> file = files->create(mapping_path(destination.location));
    file->write(*destination.mapping);
    file->finish();
  }
  make_room_for_descriptors(layouts.size());
  std::vector<std::unique_ptr<ByteSink>> streams;
  streams.reserve(layouts.size());
  for (const TableLayout& layout : layouts) {
    if (destination.nested && layout.parent) continue;
    streams.push_back(files->create(table_path(destination, layout.name)));
  }
  auto tables = destination.nested ? nested_json_sink(std::move(layouts), std::move(streams), destination.temp_dir)
                                   : format.sink(format, std::move(layouts), std::move(streams), destination);
  return std::make_unique<PublishingSink>(std::move(files), std::move(tables));
}

std::vector<WrittenFile> folder_files(const Destination& destination, std::span<const std::string> tables) {
  std::vector<WrittenFile> files;
  for (const std::string& table : tables) files.push_back({table_path(destination, table)});
  if (destination.mapping) files.push_back({mapping_path(destination.location), WrittenFile::Use::shared});
  return files;
}

std::optional<StoredMapping> folder_mapping(const std::string& folder) {
  const std::string path = mapping_path(folder);
  if (!status_of(path)) return std::nullopt;
  return StoredMapping{path, read_whole(path)};
}

}  // namespace xmlmap
