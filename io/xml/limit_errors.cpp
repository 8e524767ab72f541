#include "io/xml/limit_errors.hpp"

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

}  // namespace xmlmap
