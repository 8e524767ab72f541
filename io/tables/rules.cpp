#include "io/tables/rules.hpp"

#include <fmt/core.h>

#include "io/files/names.hpp"
#include "io/text/reading/header.hpp"

namespace xmlmap {

std::string table_names(std::span<const TableLayout> layouts) {
  std::vector<std::string> names;
  for (const TableLayout& layout : layouts) names.push_back(layout.name);
  return some_of(names);
}

std::vector<ColumnLayout> text_columns(std::span<const std::string> names) {
  std::vector<ColumnLayout> columns;
  for (const std::string& name : names) columns.push_back({name});
  return columns;
}

TableLayout text_layout(const std::vector<std::string>& headings, std::span<const ColumnLayout> wanted,
                        const Place& place) {
  const HeaderMatch match = match_header(wanted, headings);
  if (!wanted.empty()) match.check(place);
  TableLayout layout{place.source, text_columns(headings)};
  for (std::size_t column = 0; column < wanted.size(); ++column) {
    if (const auto position = match.positions[column]) layout.columns[*position].name = wanted[column].name;
  }
  std::erase_if(layout.columns, [](const ColumnLayout& column) { return column.name.empty(); });
  return layout;
}

std::uint64_t lasting_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;  // FNV-1a
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  return hash;
}

std::string shortened_name(std::string_view name, std::size_t most_bytes) {
  if (name.size() <= most_bytes) return std::string(name);
  const std::string mark = fmt::format("_{:08x}", static_cast<std::uint32_t>(lasting_hash(name)));
  return std::string(whole_characters(name, most_bytes - mark.size())) + mark;
}

void refuse_other_mapping(const std::string& mapping, const std::optional<StoredMapping>& stored) {
  if (stored && stored->yaml != mapping) {
    throw Error(ErrorCode::data, {stored->name}, "a different mapping is there already, and is never overwritten",
                "name the mapping to use with -m, or write to another place");
  }
}

Error no_table_found(const std::string& location, std::span<const TableLayout> layouts,
                     const std::vector<std::string>& found, std::string hint) {
  return {ErrorCode::data,
          {location},
          fmt::format("has none of the mapping's tables ({}); it {}", table_names(layouts),
                      found.empty() ? "is empty" : "has " + some_of(found)),
          std::move(hint)};
}

}  // namespace xmlmap
