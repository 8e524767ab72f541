#include "model/support/limit_errors.hpp"

#include <fmt/core.h>

#include <utility>

namespace xmlmap {

Error too_much_expansion(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("entities and defaults grow the document past the limit of {} times", limits.entity_expansion),
          "raise it with --max-entity-expansion"};
}

Error too_many_attributes(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("an element has more attributes than the limit of {}", limits.attributes),
          "raise it with --max-attributes"};
}

Error too_deep(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place), fmt::format("elements nest deeper than the limit of {}", limits.depth),
          "raise it with --max-depth"};
}

Error too_long(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("a text or tag is longer than the limit of {} bytes", limits.value_bytes),
          "raise it with --max-value, to at most 3G"};
}

Error too_many_names(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("there are more distinct names than the limit of {}", limits.names),
          "raise it with --max-names; names that are data are best read by a mapping with \"*\" and $name"};
}

Error too_many_tables(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("the inferred mapping would have more tables than the limit of {}", limits.tables),
          "raise it with --max-tables, or keep the deeper levels as markup with infer --depth"};
}

Error too_many_columns(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("the inferred mapping would have more columns than the limit of {}", limits.columns),
          "raise it with --max-columns, or keep the deeper levels as markup with infer --depth"};
}

Error too_many_aliases(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("anchors and aliases stand for more values than the limit of {}", limits.aliases),
          "raise it with --max-aliases"};
}

Error mapping_too_deep(const Limits& limits, Place place) {
  return {ErrorCode::limit, std::move(place),
          fmt::format("the mapping nests deeper than the limit of {}", limits.mapping_depth),
          "raise it with --max-mapping-depth"};
}

}  // namespace xmlmap
