#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/open.hpp"

// The formats of tables. A new one is a source, a sink, and an entry in formats.cpp.

namespace xmlmap {

/// A table as a stream of bytes that is about to be read.
struct TableStream {
  std::string path;
  std::unique_ptr<ByteSource> bytes;
  const InputOptions& options;
};

/// A way to keep one table in a stream of bytes: a file, a pipe, or one of the files of a folder.
struct StreamFormat {
  using Streams = std::vector<std::unique_ptr<ByteSink>>;

  std::string_view name;                     ///< for --format; empty for text whose name states no format
  std::vector<std::string_view> extensions;  ///< in lower case, with the dot
  std::string_view signature;                ///< the first bytes, by which it is known if it has no such name
  bool is_binary = false;
  /// Set for delimited and fixed-width text, which can also hold several record types: the delimiter to try first.
  std::optional<char> delimiter;

  /// Writes each table to its own stream.
  std::unique_ptr<TableSink> (*sink)(const StreamFormat&, std::vector<TableLayout>, Streams, const Destination&);
  std::unique_ptr<TableSource> (*source)(const StreamFormat&, TableStream, const TableLayout&);
  /// As `open_table_file`.
  FoundTable (*find)(const StreamFormat&, TableStream, const TextFormat&, std::span<const std::string> wanted);
};

enum class LocationKind { file, folder, workbook, database };

/// A kind of place for tables. The functions are those of open.hpp.
struct LocationFormat {
  LocationKind kind = LocationKind::file;
  std::vector<std::string_view> extensions;
  bool takes_stream_format = false;  ///< --format applies
  bool takes_more_rows = false;      ///< --append applies

  std::unique_ptr<TableSink> (*sink)(const Destination&, Medium, std::vector<TableLayout>);
  std::vector<WrittenFile> (*files)(const Destination&, std::span<const std::string> tables);
  std::vector<OpenTables> (*sources)(const std::string& location, Medium, std::span<const TableLayout>,
                                     const InputOptions&);
  std::optional<StoredMapping> (*mapping)(const std::string& location);
};

/// What a location is, by its name; a folder also by being one.
[[nodiscard]] const LocationFormat& location_format(const std::string& location);
[[nodiscard]] inline LocationKind kind_of(const std::string& location) { return location_format(location).kind; }

/// Those that have a name.
[[nodiscard]] std::span<const StreamFormat> stream_formats();
/// For a message: "csv, tsv, jsonl or parquet".
[[nodiscard]] std::string stream_format_names();
/// By the ending of a file's name, before any ".gz". Null if it states none.
[[nodiscard]] const StreamFormat* format_named_by(std::string_view path);
/// The same, but text if the name states none. Throws a usage error for a well-known format that xmlmap lacks.
[[nodiscard]] const StreamFormat& format_of(const std::string& path);

}  // namespace xmlmap
