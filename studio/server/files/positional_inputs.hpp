#pragma once

#include "studio/server/files/table_inputs.hpp"

// Inputs whose fields have no names: record types, fixed-width lines, and delimited ones with no header.

namespace xmlmap::studio {

/// One for each record code that leads a line of `file`, whose `layout` has codes.
[[nodiscard]] std::vector<TableInput> record_types(const TableInput& file, RecordScans& scans);
/// All the lines of `file`, whose `layout` has neither codes nor a header.
[[nodiscard]] TableInput plain_input(TableInput file, const TextInput& input);

/// As the engine reads `file` for the table `shape`.
[[nodiscard]] TableInput input_of_table(const TableInput& file, const std::vector<TableShape>& shapes,
                                        std::size_t shape);

/// The record types of a mapping that has codes, and where codes simply lead their lines, those that it lacks.
[[nodiscard]] std::vector<TableInput> record_inputs(TableInput file, const std::vector<TableShape>& shapes,
                                                    RecordScans& scans);

}  // namespace xmlmap::studio
