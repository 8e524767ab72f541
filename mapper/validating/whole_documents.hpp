#pragma once

#include <memory>

#include "mapper/flattening/read/feed.hpp"

namespace xmlmap::validating {

/// A feed for a check that holds documents: each is read by one thread from start to end, whatever its size, so that
/// several are checked at once. One from an archive or a pipe waits in memory. `documents` must outlive the feed.
[[nodiscard]] std::unique_ptr<flattening::Feed> whole_documents(DocumentSource& documents);

}  // namespace xmlmap::validating
