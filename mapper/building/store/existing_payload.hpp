#pragma once

#include <string_view>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// The payload of an `existing` record. Where a record is read like any other, it has the cells that it is to have.
struct ExistingPayload {
  std::string_view cells;
  /// The cells that the document has. A total is that of the rows there, and markup is its `markup_digest`.
  std::string_view found;
  std::string_view outline;  ///< where its items stand

  ExistingPayload(const Level& level, std::string_view payload) {
    const char* at = payload.data();
    for (std::string_view* part : {&cells, &found}) {
      const char* const start = at;
      for (std::size_t count = level.stored.size(); count > 0; --count) unpack_cell(at);
      *part = {start, at};
    }
    outline = {at, payload.end()};
  }
};

}  // namespace xmlmap::building
