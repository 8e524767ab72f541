#include "io/tables.hpp"

#include "io/database/database.hpp"
#include "io/tables/location.hpp"
#include "io/tables/table_files.hpp"
#include "io/workbook/workbook.hpp"

namespace xmlmap {

Medium medium_of(const std::string& location, bool has_record_codes) {
  const LocationKind kind = kind_of(location);
  if (kind == LocationKind::database) return Medium::database;
  const bool is_text_file = kind == LocationKind::file && holds_records(format_of(location));
  return is_text_file && has_record_codes ? Medium::records : Medium::files;
}

std::unique_ptr<TableSink> open_sink(const Destination& destination, Medium medium, std::vector<TableLayout> layouts) {
  const LocationKind kind = kind_of(destination.location);
  if (kind != LocationKind::database && destination.existing == Destination::Existing::append) {
    throw Error(ErrorCode::usage, {}, "flatten can --append only to a database",
                "write to FILE.db, or name all of the inputs in one run");
  }
  if ((kind == LocationKind::database || kind == LocationKind::workbook) && !destination.format.empty()) {
    throw Error(ErrorCode::usage, {}, "--format is for a folder or standard output", "leave it out");
  }
  if (kind == LocationKind::database) return database_sink(destination, std::move(layouts));
  if (kind == LocationKind::workbook) {
#ifdef XMLMAP_WRITES_WORKBOOKS
    return workbook_sink(destination, std::move(layouts));
#else
    throw Error(ErrorCode::usage, {destination.location}, "this build cannot write workbooks",
                "install libxlsxwriter (libxlsxwriter-dev) and build again");
#endif
  }
  if (kind == LocationKind::folder) return folder_sink(destination, std::move(layouts));
  return file_sink(destination, medium, std::move(layouts));
}

WrittenFile WrittenFile::at(const std::string& location) {
  if (is_standard_stream(location)) return {"/dev/stdout", Use::streamed};
  return {location, location == "/dev/stdout" || location == "/dev/stderr" ? Use::streamed : Use::replaced};
}

std::vector<WrittenFile> files_written_at(const Destination& destination, std::span<const std::string> tables) {
  const LocationKind kind = kind_of(destination.location);
  if (kind == LocationKind::folder) return folder_files(destination, tables);
  if (kind != LocationKind::database) return {WrittenFile::at(destination.location)};
  if (destination.location.find("://") != std::string::npos) return {};
  return {{destination.location, WrittenFile::Use::shared}};
}

std::vector<OpenTables> open_sources(const std::string& location, Medium medium, std::span<const TableLayout> layouts,
                                     const InputOptions& options) {
  const LocationKind kind = kind_of(location);
  if (kind == LocationKind::folder) return folder_sources(location, layouts, options);
  const std::optional<FileStatus> file = regular_file_at(location);
  std::vector<OpenTables> opened;
  if (kind == LocationKind::database) opened = database_sources(location, layouts);
  if (kind == LocationKind::workbook) opened = workbook_sources(location, layouts, options);
  if (kind == LocationKind::file) opened.push_back(file_source(location, medium, layouts, options));
  for (OpenTables& tables : opened) {
    tables.location = location;
    tables.file = file;
  }
  return opened;
}

std::optional<StoredMapping> stored_mapping(const std::string& location) {
  const LocationKind kind = kind_of(location);
  if (kind == LocationKind::database) return database_mapping(location);
  if (kind == LocationKind::workbook) return workbook_mapping(location);
  return kind == LocationKind::folder ? folder_mapping(location) : std::nullopt;
}

}  // namespace xmlmap
