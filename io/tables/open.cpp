#include "io/tables/open.hpp"

#include "io/tables/formats.hpp"

namespace xmlmap {

Medium medium_of(const std::string& location, bool has_record_codes) {
  const LocationKind kind = kind_of(location);
  if (kind == LocationKind::database) return Medium::database;
  const bool is_text_file = kind == LocationKind::file && format_of(location).delimiter;
  return is_text_file && has_record_codes ? Medium::records : Medium::files;
}

std::unique_ptr<TableSink> open_sink(const Destination& destination, Medium medium, std::vector<TableLayout> layouts) {
  const LocationFormat& format = location_format(destination.location);
  if (!format.takes_more_rows && destination.existing == Destination::Existing::append) {
    throw Error(ErrorCode::usage, {}, "flatten can --append only to a database",
                "write to FILE.db, or name all of the inputs in one run");
  }
  if (!format.takes_stream_format && !destination.format.empty()) {
    throw Error(ErrorCode::usage, {}, "--format is for a folder or standard output", "leave it out");
  }
  return format.sink(destination, medium, std::move(layouts));
}

WrittenFile WrittenFile::at(const std::string& location) {
  if (is_standard_stream(location)) return {"/dev/stdout", Use::streamed};
  return {location, location == "/dev/stdout" || location == "/dev/stderr" ? Use::streamed : Use::replaced};
}

std::vector<WrittenFile> files_written_at(const Destination& destination, std::span<const std::string> tables) {
  return location_format(destination.location).files(destination, tables);
}

std::vector<OpenTables> open_sources(const std::string& location, Medium medium, std::span<const TableLayout> layouts,
                                     const InputOptions& options) {
  const std::optional<FileStatus> file = regular_file_at(location);
  std::vector<OpenTables> opened = location_format(location).sources(location, medium, layouts, options);
  for (OpenTables& tables : opened) {
    // Those of a folder name their own files.
    if (!tables.location.empty()) continue;
    tables.location = location;
    tables.file = file;
  }
  return opened;
}

std::optional<StoredMapping> stored_mapping(const std::string& location) {
  return location_format(location).mapping(location);
}

std::optional<StoredMapping> mapping_at_destination(const std::string& location) {
  const bool is_server = location.find("://") != std::string::npos && !is_in_store(location);
  if (!is_server && !status_of(location)) return std::nullopt;
  try {
    return stored_mapping(location);
  } catch (const Error& error) {
    // A file that is no workbook, such as an empty one, has no mapping.
    if (error.code() == ErrorCode::io || kind_of(location) != LocationKind::workbook) throw;
    return std::nullopt;
  }
}

}  // namespace xmlmap
