#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/bytes.hpp"
#include "io/rows.hpp"
#include "io/tables.hpp"
#include "model/layout.hpp"
#include "model/limits.hpp"
#include "model/value/convert.hpp"

// Tables as text: delimited, fixed width, and several record types in one file.

namespace xmlmap {

struct TextOptions {
  /// What the file's name or --format implies. A writer uses it and a reader tries it first, unless one is stated.
  char usual_delimiter = ',';
  Limits limits;
  /// A reader cuts a batch from about this many bytes.
  std::size_t block_bytes = std::size_t{1} << 16;
};

/// Writes each table to its own stream, in the order of `layouts`. `commit` finishes the streams.
[[nodiscard]] std::unique_ptr<TableSink> text_tables_sink(std::vector<TableLayout> layouts,
                                                          std::vector<std::unique_ptr<ByteSink>> streams,
                                                          const TextOptions& options = {});

/// Writes all tables to one multi-record stream, in `RowBatch::order`. `commit` finishes the stream.
[[nodiscard]] std::unique_ptr<TableSink> text_records_sink(std::vector<TableLayout> layouts,
                                                           std::unique_ptr<ByteSink> stream,
                                                           const TextOptions& options = {});

/// Reads one table. `name` is for messages. The header is read at once, so a missing column throws here.
[[nodiscard]] std::unique_ptr<TableSource> text_table_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                             TableLayout layout, const TextOptions& options = {});

/// Reads a multi-record stream, with `RowBatch::order` filled.
[[nodiscard]] std::unique_ptr<TableSource> text_records_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                               std::vector<TableLayout> layouts,
                                                               const TextOptions& options = {});

/// Reads a table with every column of its header, as text. The header is the first line that holds `wanted`, and
/// those columns are named as `wanted` spells them. The layout states the delimiter that was found.
[[nodiscard]] FoundTable find_text_table(std::unique_ptr<ByteSource> stream, std::string name, const TextFormat& text,
                                         std::span<const std::string> wanted, const TextOptions& options = {});

/// How a file spells its numbers and dates. The pattern is that of dates alone.
[[nodiscard]] Spelling spelling_in(const TextFormat& stated, std::string_view found_delimiter = {});

/// The same with the pattern of this column.
[[nodiscard]] Spelling spelling_of(const ColumnLayout& column, const TextFormat& stated,
                                   std::string_view found_delimiter = {});

/// Appends one line of RFC 4180 CSV. An empty string is written as nothing.
void append_csv_row(std::string& out, std::span<const std::string_view> fields);

}  // namespace xmlmap
