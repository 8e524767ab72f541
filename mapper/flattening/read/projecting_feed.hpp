#pragma once

#include <memory>

#include "mapper/flattening/read/feed.hpp"
#include "mapper/run.hpp"

namespace xmlmap::flattening {

/// Gives the loads of `feed`, each piece with the projections that its XPath needs. A value may follow the records that
/// use it, so a piece is held back until the elements that its outer paths start at have ended.
/// Memory: the projections, and an eighth of `options.memory`; further pieces wait on disk.
/// The arguments must outlive it.
[[nodiscard]] std::unique_ptr<Feed> projecting_feed(Feed& feed, const Plan& plan, const RunOptions& options);

}  // namespace xmlmap::flattening
