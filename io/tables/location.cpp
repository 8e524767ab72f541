#include "io/tables/location.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "io/files/names.hpp"
#include "io/tables.hpp"
#include "model/error.hpp"

namespace xmlmap {
namespace {

LocationKind kind_with_extension(std::string_view extension) {
  if (extension == ".xlsx") return LocationKind::workbook;
  if (extension == ".db" || extension == ".sqlite" || extension == ".sqlite3") return LocationKind::database;
  return LocationKind::file;
}

}  // namespace

LocationKind kind_of(const std::string& location) {
  std::error_code absent;
  if (is_standard_stream(location)) return LocationKind::file;
  if (location.find("://") != std::string::npos) return LocationKind::database;
  if (location.ends_with('/') || std::filesystem::is_directory(location, absent)) return LocationKind::folder;
  return kind_with_extension(extension_of(location));
}

TableFormat format_with_extension(std::string_view extension) {
  if (extension == ".csv") return TableFormat::csv;
  if (extension == ".tsv") return TableFormat::tsv;
  if (extension == ".jsonl" || extension == ".ndjson") return TableFormat::jsonl;
  if (extension == ".parquet") return TableFormat::parquet;
  return TableFormat::unstated;
}

TableFormat format_of(const std::string& path) {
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
  if (kind_with_extension(extension) != LocationKind::file) {
    refuse("a workbook or database cannot be compressed", "use it unpacked");
  }
  return format_with_extension(extension);
}

}  // namespace xmlmap
