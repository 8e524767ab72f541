#include "io/tables/nested_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/arrow/arrow.hpp"
#include "io/files/names.hpp"
#include "io/json/json_lines.hpp"
#include "io/parquet/parquet.hpp"
#include "io/tables/formats.hpp"
#include "io/tables/nested.hpp"
#include "io/tables/rules.hpp"
#include "model/support/nearest.hpp"

namespace xmlmap {
namespace {

bool is_named_as(const std::string& path, std::string_view format) {
  const StreamFormat* const named = format_named_by(path);
  return named != nullptr && named->name == format;
}

std::optional<std::size_t> table_of_name(std::span<const TableLayout> layouts, const std::string& name) {
  const auto found =
      std::ranges::find(layouts, lower_case(name), [](const TableLayout& layout) { return lower_case(layout.name); });
  return found == layouts.end() ? std::nullopt : std::optional<std::size_t>(found - layouts.begin());
}

std::optional<std::size_t> table_of_file(std::span<const TableLayout> layouts, const std::string& path) {
  return table_of_name(layouts, std::filesystem::path(without_compression(path)).stem());
}

/// An empty file shows nothing, and then stands for all of the tables inside, which a flat one would lack.
bool shows_nested_rows(const std::string& path, std::span<const TableLayout> layouts, std::size_t table, bool if_empty,
                       const InputOptions& options) {
  if (!is_named_as(path, "jsonl") || !regular_file_at(path)) return false;
  const TableLayout& layout = layouts[table];
  std::vector<std::size_t> inner;
  for (std::size_t other = 0; other < layouts.size(); ++other) {
    if (layouts[other].parent == table || (other == table && layout.enclosing_row)) inner.push_back(other);
  }
  if (inner.empty()) return false;
  const std::vector<std::string> keys =
      first_json_keys(open_input(path, {.limits = options.limits}), input_name(path), options.limits);
  const auto is_inner_table = [&](const std::string& key) {
    const auto is_key = [&](const ColumnLayout& column) { return lower_case(column.name) == lower_case(key); };
    return nested_table_named(layouts, inner, key) && std::ranges::none_of(layout.columns, is_key);
  };
  return keys.empty() ? if_empty : std::ranges::any_of(keys, is_inner_table);
}

OpenTables open_nested_file(const std::string& path, std::span<const TableLayout> layouts, std::size_t table,
                            const InputOptions& options) {
  const std::optional<FileStatus> file = regular_file_at(path);
  OpenTables opened =
      is_named_as(path, "parquet")
          ? nested_arrow_source(open_parquet(path, open_input(path, options), options), input_name(path), layouts,
                                table)
          : open_nested(layouts, table, [&](std::vector<TableLayout> inside) {
              return nested_json_source(open_input(path, options), input_name(path), std::move(inside), options.limits);
            });
  opened.location = path;
  opened.file = file;
  return opened;
}

std::vector<OpenTables> open_nested_folder(const NestedInput& input, std::span<const TableLayout> layouts,
                                           const InputOptions& options) {
  std::vector<std::pair<std::string, std::size_t>> files;
  bool has_inner_files = false;
  for (const std::string& name : list_folder(input.location)) {
    const std::optional<std::size_t> table =
        format_named_by(name) != nullptr ? table_of_file(layouts, name) : std::nullopt;
    if (!table || (!input.table.empty() && layouts[*table].name != input.table)) continue;
    has_inner_files |= layouts[*table].parent.has_value();
    if (!layouts[*table].parent) files.emplace_back(std::filesystem::path(input.location) / name, *table);
  }
  const bool is_nested =
      input.is_stated || std::ranges::any_of(files, [&](const auto& file) {
        return shows_nested_rows(file.first, layouts, file.second, !has_inner_files && input.table.empty(), options);
      });
  std::vector<OpenTables> opened;
  for (const auto& [path, table] : files) {
    if (is_nested) opened.push_back(open_nested_file(path, layouts, table, options));
  }
  return opened;
}

}  // namespace

bool may_hold_nested_rows(const std::string& location) {
  const LocationKind kind = kind_of(location);
  return kind == LocationKind::folder || (kind == LocationKind::file && is_named_as(location, "jsonl"));
}

std::vector<OpenTables> open_nested_sources(const NestedInput& input, std::span<const TableLayout> layouts,
                                            const InputOptions& options) {
  const std::string& location = input.location;
  if (kind_of(location) == LocationKind::folder) return open_nested_folder(input, layouts, options);
  const StreamFormat* const named = format_named_by(location);
  if (kind_of(location) != LocationKind::file || (named != nullptr && named->delimiter)) {
    throw Error(ErrorCode::usage, {without_password(location)}, "only JSON Lines and Parquet hold nested rows",
                "leave --nested out");
  }
  const auto is_outermost = [](const TableLayout& layout) { return !layout.parent; };
  std::optional<std::size_t> table =
      input.table.empty() ? table_of_file(layouts, location) : table_of_name(layouts, input.table);
  const bool is_named = table.has_value();
  if (!table && std::ranges::count_if(layouts, is_outermost) == 1)
    table = std::ranges::find_if(layouts, is_outermost) - layouts.begin();
  if (!table && input.is_stated) {
    throw Error(ErrorCode::usage, {input_name(location)}, "the mapping has several outermost tables",
                fmt::format("say which this is with TABLE={}", location));
  }
  std::vector<OpenTables> opened;
  if (table && (input.is_stated || shows_nested_rows(location, layouts, *table, !is_named, options))) {
    opened.push_back(open_nested_file(location, layouts, *table, options));
  }
  return opened;
}

}  // namespace xmlmap
