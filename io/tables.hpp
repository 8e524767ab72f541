#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/input.hpp"
#include "io/rows.hpp"
#include "model/layout.hpp"

// Picks the format of tables from their location. A new format is a source, a sink, and a line behind these functions.

namespace xmlmap {

/// What to do with a row whose key exists already and whose other values differ.
enum class OnConflict { refuse, keep, update };

/// Where flatten writes.
struct Destination {
  enum class Existing { refuse, replace, append };

  std::string location;                  ///< "" or "-" for standard output, a folder, a file or a database
  std::string format;                    ///< csv, tsv, jsonl or parquet, for a folder or standard output; "" is csv
  Existing existing = Existing::refuse;  ///< about a database's tables
  OnConflict on_conflict = OnConflict::refuse;
  /// To be kept with the tables where the location has room for it; a different one that is there is an error.
  std::optional<std::string> mapping;

  std::filesystem::path temp_dir;  ///< where the rows for a database or workbook wait; empty: the system's
  /// Set by another thread, it ends a long `commit` with `ErrorCode::cancelled`.
  const std::atomic<bool>* cancel = nullptr;
  std::size_t threads = 1;  ///< for a format that cannot be encoded batch by batch
};

[[nodiscard]] inline bool is_standard_stream(std::string_view location) { return location.empty() || location == "-"; }

/// What a location holds or would hold, given whether the mapping has `record` codes.
[[nodiscard]] Medium medium_of(const std::string& location, bool has_record_codes);

/// Throws a usage error if several tables are to go where one fits.
[[nodiscard]] std::unique_ptr<TableSink> open_sink(const Destination& destination, Medium medium,
                                                   std::vector<TableLayout> layouts);

/// A file that a run writes.
struct WrittenFile {
  enum class Use {
    replaced,
    streamed,  ///< standard output or error, which the shell may have sent to a file
    shared,    ///< it keeps what it has, so the run may read it too: a database, or a mapping that is kept
  };
  std::string path;
  Use use = Use::replaced;

  /// For a location that is no folder or database.
  [[nodiscard]] static WrittenFile at(const std::string& location);
};
/// What a sink for these tables writes.
[[nodiscard]] std::vector<WrittenFile> files_written_at(const Destination& destination,
                                                        std::span<const std::string> tables);

/// One source, and which of the layouts its batches hold, in their order.
struct OpenTables {
  std::vector<std::size_t> tables;
  std::unique_ptr<TableSource> source;
  std::string location;            ///< the file or database that it reads, if any
  std::optional<FileStatus> file;  ///< of that, just before it was opened
};

/// Opens the tables that `location` has: a folder, workbook or database has those that it names, a multi-record file
/// has all, and any other file has the only one or that of its name. Sources of one database see one snapshot, and can
/// be read by turns.
[[nodiscard]] std::vector<OpenTables> open_sources(const std::string& location, Medium medium,
                                                   std::span<const TableLayout> layouts, const InputOptions& options);

/// A table whose columns are not known beforehand, as for a lookup.
struct FoundTable {
  TableLayout layout;  ///< a text file's columns are all text
  std::unique_ptr<TableSource> source;
};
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

}  // namespace xmlmap
