#include <fmt/core.h>

#include <algorithm>

#include "model/load/tables.hpp"
#include "model/names.hpp"
#include "model/nearest.hpp"

namespace xmlmap {
namespace {

ExpressionText expression_of(const YamlEntry& entry) { return {scalar_of(entry, "an expression"), entry.value.place}; }

Join read_join(const Yaml& map, const Mapping& mapping) {
  const Keys keys(Section::join, map);
  Join join{.lookup = keys.required("lookup").text, .place = map.place};
  if (std::ranges::count(mapping.lookups, join.lookup, &Lookup::name) == 0) {
    std::vector<std::string> names(mapping.lookups.size());
    std::ranges::transform(mapping.lookups, names.begin(), &Lookup::name);
    fail_at(keys.place("lookup"), "there is no lookup " + in_quotes(join.lookup),
            names.empty() ? "declare it under the top-level key lookups" : suggestion(join.lookup, names));
  }
  for (const YamlEntry& pair : keys.required("by").entries) join.by.emplace_back(pair.key, expression_of(pair));
  if (join.by.empty()) fail_at(keys.place("by"), "by needs a column of the lookup and one of ours", "by: {code: sku}");
  join.match = keys.word<Join::Match>("match").value_or(join.match);
  join.missing = keys.word<Join::Missing>("missing").value_or(join.missing);
  return join;
}

}  // namespace

void read_row_work(const Yaml& map, TableId table, Direction direction, Mapping& mapping) {
  const Keys keys(Section::row_work, map);
  RowWork& work = direction == Direction::flatten ? mapping.tables[table].flatten : mapping.tables[table].build;
  for (const Yaml& join : keys.items("join")) work.joins.push_back(read_join(join, mapping));
  if (const Yaml* compute = keys.find("compute")) {
    for (const YamlEntry& entry : compute->entries) {
      const TypedName column = parse_typed_name(entry.key, entry.place);
      const auto replaces = ColumnNames(mapping, table, direction).find(column.name, entry.place);
      work.compute.push_back({mapping.fields.size(), replaces, expression_of(entry)});
      mapping.fields.push_back({.name = column.name,
                                .type = column.type.value_or(Type{}),
                                .role = Field::Role::computed,
                                .scope = mapping.tables[table].loops.front(),
                                .place = entry.place});
    }
  }
  if (const YamlEntry* where = keys.entry("where")) work.where = expression_of(*where);
}

}  // namespace xmlmap
