#pragma once

#include <functional>
#include <span>
#include <string>

#include "mapper/flatten.hpp"
#include "mapper/infer.hpp"
#include "model/load/load.hpp"

namespace xmlmap {

/// Flatten with no mapping: reads the inputs once to infer one, and again for the rows. What comes through a pipe is
/// kept in a temporary file in between. `target_for` is given the mapping, which holds no values of the input.
/// If `earlier` is the location of tables that have a mapping, that one serves, and must cover the input.
Summary infer_and_flatten(std::span<const std::string> inputs, InferOptions inference, MappingOverrides overrides,
                          const std::function<FlattenTarget(const Mapping&)>& target_for, const FlattenOptions& options,
                          const std::string& earlier = {});

}  // namespace xmlmap
