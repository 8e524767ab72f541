#pragma once

#include <span>

#include "mapper/flatten.hpp"
#include "mapper/infer.hpp"
#include "model/load/load.hpp"

namespace xmlmap {

/// Loads a database with no mapping. The first load infers one and keeps it there, and later ones use that. It must
/// cover their input, unless `destination.evolve` lets it be extended. With `destination.once`, only the documents that
/// are new count for all this.
Summary infer_and_load(std::span<const DocumentInput> inputs, const Destination& destination,
                       const FlattenOptions& options = {}, InferOptions inference = {},
                       MappingOverrides overrides = {});

}  // namespace xmlmap
