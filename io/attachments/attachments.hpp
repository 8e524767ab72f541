#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "io/files/input.hpp"
#include "io/tables.hpp"

// Tables whose binary values are files in a folder. Such a column is text, and holds the file's name.

namespace xmlmap {

/// Writes each value to a file that is named for its content, so equal values share one, and no run can replace what
/// the rows of another refer to. The files appear when the sink commits. Memory: some hundred bytes for each file.
[[nodiscard]] std::unique_ptr<TableSink> open_detaching(
    const std::filesystem::path& folder, const Destination& destination, std::vector<TableLayout> layouts,
    const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open);

/// Puts the content of each file in place of its name. A name that leads out of `folder`, or through a link, makes a
/// bad row. Memory: a few megabytes for each batch, or the files of one row.
[[nodiscard]] std::vector<OpenTables> open_attaching(
    const std::filesystem::path& folder, const InputOptions& options, std::span<const TableLayout> layouts,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open);

/// The indexes of a table's binary columns. They become text in `layout`.
[[nodiscard]] inline std::vector<std::size_t> name_binary_columns(TableLayout& layout) {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (layout.columns[column].type.kind != TypeKind::binary) continue;
    layout.columns[column].type = {};
    columns.push_back(column);
  }
  return columns;
}

}  // namespace xmlmap
