#pragma once

#include <string>

#include "io/tables/open.hpp"
#include "mapper/inference/samples.hpp"
#include "model/load/load.hpp"

namespace xmlmap::loading {

/// A stored mapping, changed so that it keeps all that some samples have.
struct CoveringMapping {
  std::string yaml;
  std::string gap;  ///< the first thing that the stored one would lose or change; empty if `yaml` is the same
};

/// Adds keys, loops and `$present`, and widens types. Throws if that is not enough.
[[nodiscard]] CoveringMapping cover(const StoredMapping& stored, MappingOverrides overrides,
                                    const inference::Rereadable& from_start, const InferOptions& options);

}  // namespace xmlmap::loading
