#pragma once

#include "studio/server/files/table_inputs.hpp"

// Inputs whose fields have no names: record types, fixed-width lines, and delimited ones with no header.

namespace xmlmap::studio {

/// One for each record code in the head of `file`, or one for all its lines, as its `layout` says.
[[nodiscard]] std::vector<TableInput> inputs_by_position(const TableInput& file, const TextInput& input,
                                                         const TextFormat& text);

/// As the engine reads `file` for the table `shape`.
[[nodiscard]] TableInput input_of_table(const TableInput& file, const std::vector<TableShape>& shapes,
                                        std::size_t shape);

/// The record types of a mapping that has codes, and where codes simply lead their lines, those that it lacks.
[[nodiscard]] std::vector<TableInput> record_inputs(TableInput file, const TextInput& input, const Mapping& mapping,
                                                    const std::vector<TableShape>& shapes);

}  // namespace xmlmap::studio
