#pragma once

#include <span>

#include "model/layout.hpp"
#include "model/load/keys.hpp"
#include "model/load/load.hpp"

// The keys that say how tables lie in text files.

namespace xmlmap {

/// Their rows of the table of keys: all of `text:`, and those of a table and of a listed column.
[[nodiscard]] std::span<const Key> text_keys();

/// `format` with the changes that a `text:` map makes.
[[nodiscard]] TextFormat read_text_format(const Yaml& map, TextFormat format);

/// Reads a table's `text` and its place in a multi-record file. `table.text` starts as the mapping's.
void read_table_layout(const Keys& keys, Table& table);

/// Reads a listed column's `format` and its place in the line. `column.type` is set.
void read_column_layout(const Keys& keys, ColumnLayout& column);

/// Applies the caller's overrides, and checks what concerns several tables or columns, once all are read.
void finish_text_layouts(Mapping& mapping, const MappingOverrides& overrides);

/// The key `newline` of `text` or `xml`.
[[nodiscard]] std::string read_newline(const Keys& keys, const std::string& usual);

}  // namespace xmlmap
