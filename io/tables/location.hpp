#pragma once

#include <string>
#include <string_view>

namespace xmlmap {

/// What a location is, by its name; a folder also by being one.
enum class LocationKind { file, folder, workbook, database };
[[nodiscard]] LocationKind kind_of(const std::string& location);

/// How one table is stored in a stream of bytes.
enum class TableFormat { unstated, csv, tsv, jsonl, parquet };
/// By the ending of the name, before any ".gz". Throws a usage error for a known format that xmlmap lacks.
[[nodiscard]] TableFormat format_of(const std::string& path);
/// `extension` is as `extension_of` gives it.
[[nodiscard]] TableFormat format_with_extension(std::string_view extension);

[[nodiscard]] inline bool holds_records(TableFormat format) {
  return format != TableFormat::jsonl && format != TableFormat::parquet;
}
[[nodiscard]] inline char usual_delimiter(TableFormat format) { return format == TableFormat::tsv ? '\t' : ','; }

}  // namespace xmlmap
