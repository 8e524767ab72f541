#include "io/tables.hpp"

#include "io/tables/location.hpp"
#include "io/tables/table_files.hpp"

namespace xmlmap {

Medium medium_of(const std::string& location, bool has_record_codes) {
  const LocationKind kind = kind_of(location);
  if (kind == LocationKind::database) return Medium::database;
  const bool is_text_file = kind == LocationKind::file && format_of(location) != FileFormat::jsonl;
  return is_text_file && has_record_codes ? Medium::records : Medium::files;
}

std::unique_ptr<TableSink> open_sink(const Destination& destination, Medium medium, std::vector<TableLayout> layouts) {
  const LocationKind kind = kind_of(destination.location);
  if (kind != LocationKind::database && destination.existing == Destination::Existing::append) {
    throw Error(ErrorCode::usage, {}, "flatten can --append only to a database",
                "write to FILE.db, or name all of the inputs in one run");
  }
  if (kind == LocationKind::folder) return folder_sink(destination, std::move(layouts));
  return file_sink(destination, medium, std::move(layouts));
}

std::vector<OpenTables> open_sources(const std::string& location, Medium medium, std::span<const TableLayout> layouts,
                                     const InputOptions& options) {
  if (kind_of(location) == LocationKind::folder) return folder_sources(location, layouts, options);
  std::vector<OpenTables> opened;
  opened.push_back(file_source(location, medium, layouts, options));
  return opened;
}

FoundTable open_query(const std::string& /*database*/, const std::string& /*query*/) {
  throw Error(ErrorCode::usage, {}, "this build reads no databases");
}

std::optional<StoredMapping> stored_mapping(const std::string& location) {
  return kind_of(location) == LocationKind::folder ? folder_mapping(location) : std::nullopt;
}

}  // namespace xmlmap
