#pragma once

#include <nlohmann/json.hpp>

#include "model/error.hpp"

// The shapes of all answers are declared in page/api.ts.

namespace xmlmap::studio {

using Json = nlohmann::json;

[[nodiscard]] inline Json problem_of(const Error& error) {
  const Place& place = error.place();
  return {{"source", place.source}, {"line", place.line},   {"column", place.column},
          {"cause", error.cause()}, {"hint", error.hint()}, {"cancelled", error.code() == ErrorCode::cancelled}};
}

}  // namespace xmlmap::studio
