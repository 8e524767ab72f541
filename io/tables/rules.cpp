#include "io/tables/rules.hpp"

#include <fmt/core.h>

#include "io/files/names.hpp"

namespace xmlmap {

std::string table_names(std::span<const TableLayout> layouts) {
  std::vector<std::string> names;
  for (const TableLayout& layout : layouts) names.push_back(layout.name);
  return some_of(names);
}

bool needs_saving(const std::string& mapping, const std::optional<StoredMapping>& stored) {
  if (stored && stored->yaml != mapping) {
    throw Error(ErrorCode::data, {stored->name}, "a different mapping is there already, and is never overwritten",
                "name the mapping to use with -m, or write to another place");
  }
  return !stored;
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
