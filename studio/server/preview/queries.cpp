#include "studio/server/preview/queries.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "io/files/names.hpp"
#include "model/load/load.hpp"

namespace xmlmap::studio {
namespace {

struct Queries {
  std::map<std::string, Lookup> by_key;
  std::set<std::filesystem::path> mappings;

  void add(const Mapping& mapping, Direction direction) {
    for (const Table& table : mapping.tables) {
      for (const Join& join : table.work(direction).joins) {
        add(*std::ranges::find(mapping.lookups, join.lookup, &Lookup::name));
      }
    }
  }

  void add(const Lookup& lookup) {
    if (!lookup.database.empty()) {
      const std::size_t hash = std::hash<std::string>()(lookup.database + '\0' + lookup.query);
      by_key.emplace(fmt::format("{:x}", hash), lookup);
    } else if (!lookup.mapping.empty() && mappings.insert(std::filesystem::weakly_canonical(lookup.mapping)).second) {
      add(load_mapping(lookup.mapping, {.as_written = true}), Direction::flatten);
    }
  }
};

}  // namespace

Json waiting_queries(const Mapping& mapping, Direction direction, const std::set<std::string>& allowed) {
  Queries queries;
  queries.add(mapping, direction);
  Json waiting = Json::array();
  for (const auto& [key, lookup] : queries.by_key) {
    if (allowed.contains(key)) continue;
    waiting.push_back({{"key", key}, {"database", without_password(lookup.database)}, {"query", lookup.query}});
  }
  return waiting;
}

}  // namespace xmlmap::studio
