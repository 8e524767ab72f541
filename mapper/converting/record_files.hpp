#pragma once

#include <span>
#include <string>

#include "mapper/build.hpp"
#include "mapper/flatten.hpp"

// Multi-record files as the two ends of convert. relay.hpp says how.

namespace xmlmap::converting {

/// For `BuildOutput::open`: writes the documents as the multi-record file that `output` names, or for a pattern as one
/// file each. What flatten has to say about them is added to `written`, which must outlive the build.
[[nodiscard]] std::unique_ptr<building::DocumentSink> open_record_files(building::Job& job, const BuildOutput& output,
                                                                        Summary& written);

/// Flattens multi-record files as if they were the mapping's XML. Before the first row, `real_place` is set to a
/// function that turns the place which the target gets for a row into its place in the files.
Summary flatten_record_files(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                             const FlattenOptions& options, std::function<Place(Place)>& real_place);

}  // namespace xmlmap::converting
