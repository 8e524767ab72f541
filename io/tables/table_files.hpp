#pragma once

#include "io/tables/open.hpp"

// Tables that are streams of bytes: standard input and output, one file, or a folder with a file for each.

namespace xmlmap {

[[nodiscard]] std::unique_ptr<TableSink> file_sink(const Destination& destination, Medium medium,
                                                   std::vector<TableLayout> layouts);
[[nodiscard]] std::unique_ptr<TableSink> folder_sink(const Destination& destination, std::vector<TableLayout> layouts);
[[nodiscard]] std::vector<WrittenFile> folder_files(const Destination& destination,
                                                    std::span<const std::string> tables);

[[nodiscard]] std::vector<OpenTables> file_sources(const std::string& path, Medium medium,
                                                   std::span<const TableLayout> layouts, const InputOptions& options);
[[nodiscard]] std::vector<OpenTables> folder_sources(const std::string& folder, std::span<const TableLayout> layouts,
                                                     const InputOptions& options);

/// The path of a file that build would take for the table, if there is one.
[[nodiscard]] std::optional<std::string> table_file_in(const std::string& folder, const std::string& table);
[[nodiscard]] std::optional<StoredMapping> folder_mapping(const std::string& folder);

}  // namespace xmlmap
