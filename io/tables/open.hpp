#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/tables.hpp"

// Opens tables in the format that their location implies. The formats are listed in formats.cpp.

namespace xmlmap {

[[nodiscard]] inline bool is_standard_stream(std::string_view location) { return location.empty() || location == "-"; }

/// What a location holds or would hold, given whether the mapping has `record` codes.
[[nodiscard]] Medium medium_of(const std::string& location, bool has_record_codes);

/// Throws a usage error if several tables are to go where one fits.
[[nodiscard]] std::unique_ptr<TableSink> open_sink(const Destination& destination, Medium medium,
                                                   std::vector<TableLayout> layouts);

/// What a sink for these tables writes.
[[nodiscard]] std::vector<WrittenFile> files_written_at(const Destination& destination,
                                                        std::span<const std::string> tables);

/// Opens the tables that `location` has: a folder, workbook or database has those that it names, a multi-record file
/// has all, and any other file has the only one or that of its name. Sources of one database see one snapshot, and can
/// be read by turns.
[[nodiscard]] std::vector<OpenTables> open_sources(const std::string& location, Medium medium,
                                                   std::span<const TableLayout> layouts, const InputOptions& options);

/// `wanted` are columns that it must have; they also find the header of a text file.
[[nodiscard]] FoundTable open_table_file(const std::string& path, const TextFormat& text,
                                         std::span<const std::string> wanted, const InputOptions& options);
[[nodiscard]] FoundTable open_query(const std::string& database, const std::string& query);

/// The mapping that flatten kept at `location`, if any.
struct StoredMapping {
  std::string name;
  std::string yaml;
};
[[nodiscard]] std::optional<StoredMapping> stored_mapping(const std::string& location);
/// The same where tables are about to be written, which need not exist.
[[nodiscard]] std::optional<StoredMapping> mapping_at_destination(const std::string& location);

}  // namespace xmlmap
