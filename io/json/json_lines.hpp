#pragma once

#include "io/tables.hpp"

// Tables as JSON Lines: an object on each line, in UTF-8.

namespace xmlmap {

/// Writes each table to its own stream, in the order of `layouts`. `commit` finishes the streams.
[[nodiscard]] std::unique_ptr<TableSink> json_lines_sink(const std::vector<TableLayout>& layouts,
                                                         std::vector<std::unique_ptr<ByteSink>> streams);

/// Keys name the columns as headings do, and one that a line lacks is null. The first lines are read at once, so a file
/// of some other kind throws here. Memory: a block of lines, or the longest line.
[[nodiscard]] std::unique_ptr<TableSource> json_lines_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                             TableLayout layout, const Limits& limits = {});

/// Nested rows (see io/tables/nested.hpp), with a stream for each table that has no parent, in their order. A batch has
/// its `order`. Memory: a block for each array of each open row; the rest waits in `temp_dir`.
[[nodiscard]] std::unique_ptr<TableSink> nested_json_sink(std::vector<TableLayout> layouts,
                                                          std::vector<std::unique_ptr<ByteSink>> streams,
                                                          const std::filesystem::path& temp_dir);

/// Each line is a row of the first table, with those of the others inside it. Memory as for the flat source.
[[nodiscard]] std::unique_ptr<TableSource> nested_json_source(std::unique_ptr<ByteSource> stream, std::string name,
                                                              std::vector<TableLayout> layouts,
                                                              const Limits& limits = {});

/// The keys of the first lines.
[[nodiscard]] std::vector<std::string> first_json_keys(std::unique_ptr<ByteSource> stream, std::string name,
                                                       const Limits& limits = {});

/// Reads a table with every key of its first lines, as text. `wanted` must be among them.
[[nodiscard]] FoundTable find_json_table(std::unique_ptr<ByteSource> stream, std::string name,
                                         std::span<const std::string> wanted, const Limits& limits = {});

}  // namespace xmlmap
