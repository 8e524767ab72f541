#pragma once

#include "mapper/flatten.hpp"
#include "mapper/flatten/feed.hpp"

namespace xmlmap::flattening {

[[nodiscard]] XmlOptions xml_options_for(const Mapping& mapping, const FlattenOptions& options);

/// Takes all of `feed` through four stages on all threads:
///
///     scout (any order) → spine (in order) → finish (any order) → write (in order)
Summary run(const Mapping& mapping, Feed& feed, const XmlOptions& xml, const FlattenTarget& target,
            const FlattenOptions& options);

}  // namespace xmlmap::flattening
