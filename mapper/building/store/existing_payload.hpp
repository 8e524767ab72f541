#pragma once

#include <string_view>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// The payload of an `existing` record. Where a record is read like any other, it has the cells that it is to have.
struct ExistingPayload {
  std::string_view cells;
  /// The cells that the document has. Totals and computed nodes are not read; see `FrameValues::renew`.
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

/// The payload of a row that may match an element of the document. Where it makes a new record, only its cells count.
struct AmendmentPayload {
  std::string_view is_given;  ///< for each of its scope's fields, 0 if the input lacks it
  std::string_view groups;    ///< see `append_group_identities`

  AmendmentPayload(const Level& level, std::string_view payload) {
    RawReader reader(payload.data());
    for (std::size_t count = level.stored.size(); count > 0; --count) reader.cell();
    is_given = reader.bytes(level.scope->fields.size());
    groups = reader.sized();
  }
};

}  // namespace xmlmap::building
