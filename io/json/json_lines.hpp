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

/// Reads a table with every key of its first lines, as text. `wanted` must be among them.
[[nodiscard]] FoundTable find_json_table(std::unique_ptr<ByteSource> stream, std::string name,
                                         std::span<const std::string> wanted, const Limits& limits = {});

}  // namespace xmlmap
