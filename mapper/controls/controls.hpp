#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

// The control records of a multi-record file (model/control_records.hpp). The format sees them as further tables after
// `layouts`, and the mapper does not see them. If there are none, these only call `open`.

namespace xmlmap {

/// Adds headers and trailers, and throws a data error if a `check` fails. It does neither if `layouts` are only some
/// of the file's. Memory: the open rows. Behind a header with totals, the rows wait in a temporary file.
[[nodiscard]] std::unique_ptr<TableSink> open_with_controls(
    const Mapping& mapping, std::vector<TableLayout> layouts, const RunOptions& options,
    const std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)>& open);

/// Reading throws a data error if a control record is missing or disagrees with its lines. It decodes on one thread.
[[nodiscard]] std::vector<OpenTables> open_checking_controls(
    const Mapping& mapping, std::span<const TableLayout> layouts, const RunOptions& options,
    const std::function<std::vector<OpenTables>(std::span<const TableLayout>)>& open);

}  // namespace xmlmap
