#include "mapper/flattening/earlier_tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "io/tables/formats.hpp"
#include "io/tables/table_files.hpp"
#include "model/load/load.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap::flattening {
namespace {

void refuse_linked_tables(const Mapping& mapping, std::span<const std::string> written, const std::string& folder) {
  std::vector<TableId> tables;
  for (TableId table = 0; table < mapping.tables.size(); ++table) {
    if (mapping.tables[table].output) tables.push_back(table);
  }
  std::map<std::string, std::string> written_by_key;
  std::multimap<std::string, std::string> others_by_key;
  for (const TableShape& shape : table_shapes(mapping, tables, Direction::flatten, Medium::files)) {
    const bool is_written = std::ranges::count(written, shape.layout.name) > 0;
    for (const ColumnLayout& column : shape.layout.columns) {
      if (column.generated && is_written) written_by_key.emplace(column.name, shape.layout.name);
      if (column.generated && !is_written) others_by_key.emplace(column.name, shape.layout.name);
    }
  }
  for (const auto& [key, table] : others_by_key) {
    const std::optional<std::string> file = written_by_key.contains(key) ? table_file_in(folder, table) : std::nullopt;
    if (!file) continue;
    throw Error(ErrorCode::data, {*file},
                fmt::format("is from an earlier run, and {} would join its rows to the new ones of {}", key,
                            written_by_key[key]),
                "write both tables in one run, remove this file, or write to another folder");
  }
}

/// Build also takes a file that is named after its table together with the others in its folder.
std::string folder_of_tables(std::span<const std::string> written, const std::string& location) {
  if (written.size() != 1 || kind_of(location) != LocationKind::file || !format_named_by(location)) return location;
  const std::filesystem::path file = location;
  if (!lower_case(file.filename().string()).starts_with(lower_case(written.front()) + '.')) return location;
  return file.has_parent_path() ? file.parent_path().string() : ".";
}

}  // namespace

void refuse_earlier_tables(const Mapping& mapping, std::span<const std::string> written, const std::string& location) {
  const std::string folder = folder_of_tables(written, location);
  if (!is_folder(folder)) return;
  refuse_linked_tables(mapping, written, folder);
  // Build may also read the folder by the mapping that is kept there.
  std::optional<StoredMapping> stored = folder_mapping(folder);
  if (!stored || stored->yaml == mapping.yaml) return;
  try {
    refuse_linked_tables(parse_mapping(std::move(stored->yaml), stored->name, {.as_written = true}), written, folder);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::mapping) throw;
  }
}

}  // namespace xmlmap::flattening
