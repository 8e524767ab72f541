#pragma once

#include <memory>
#include <span>
#include <string>

#include "mapper/flatten.hpp"
#include "mapper/flattening/read/feed.hpp"

namespace xmlmap::flattening {

/// The documents of a mapping with `embedded`: in a column of files or of a query, or between separators.
/// The arguments must outlive the feed.
[[nodiscard]] std::unique_ptr<Feed> embedded_feed(const Mapping& mapping, std::span<const std::string> inputs,
                                                  const FlattenOptions& options);

}  // namespace xmlmap::flattening
