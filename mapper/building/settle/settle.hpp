#pragma once

#include <memory>

#include "mapper/building/bad_rows.hpp"
#include "mapper/building/link/routes.hpp"

namespace xmlmap::building {

/// True if records need `settle` even when none is bad.
[[nodiscard]] bool always_settles(const Plan& plan);

/// Does all that depends on the records inside or around a record, in passes in document order: totals, summaries, the
/// rest of `build:`, `$whole`, conflicts with the existing document, and `--split`. Records that are left out are
/// missing from the result, but those inside them may remain, for readers to pass over. It can be settled again.
void settle(const Plan& plan, const Routes& routes, std::unique_ptr<RecordStore>& records, Workspace& workspace,
            BadRows& bad_rows);

}  // namespace xmlmap::building
