#pragma once

#include <memory>

#include "mapper/inference/shape.hpp"
#include "model/mapping.hpp"

namespace xmlmap::studio {

/// What the samples have, with the versions of one format as one tree.
struct MergedSamples {
  std::shared_ptr<const inference::Shape> top;
  Namespaces versions;  ///< only its lists: those that the mapping must declare, and has not yet
};

/// Versions stay apart if `mapping` has bound just one of their URIs. `schema` may be null; its version comes first.
[[nodiscard]] MergedSamples merge_sample_versions(std::shared_ptr<const inference::Shape> top, const Mapping& mapping,
                                                  const Schema* schema);

}  // namespace xmlmap::studio
