#pragma once

#include <string>
#include <vector>

#include "io/tables/open.hpp"
#include "mapper/inference/samples.hpp"
#include "model/load/load.hpp"

namespace xmlmap {

/// The mapping that is stored at `earlier` if it covers the samples, or else a new one if there is none.
[[nodiscard]] StoredMapping choose_mapping(const std::string& earlier, const inference::Rereadable& samples,
                                           const InferOptions& options, MappingOverrides& overrides,
                                           std::vector<std::string>& notes);

}  // namespace xmlmap
