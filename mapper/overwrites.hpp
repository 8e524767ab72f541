#pragma once

#include <span>
#include <string>
#include <vector>

#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// Throws a usage error if one of `outputs`, or the rejects file, is also another of them, or is something that the run
/// reads: one of `inputs` (which may be TABLE=FILE), the mapping, a lookup or a schema.
void refuse_overwrites(const Mapping& mapping, std::span<const std::string> inputs, std::vector<std::string> outputs,
                       const RunOptions& options);

/// The files that flatten would replace at `destination`.
[[nodiscard]] std::vector<std::string> files_replaced_at(const Destination& destination, const Mapping& mapping);

}  // namespace xmlmap
