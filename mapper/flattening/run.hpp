#pragma once

#include "mapper/flatten.hpp"
#include "mapper/flattening/read/feed.hpp"
#include "mapper/matching/bookmark.hpp"

namespace xmlmap::flattening {

[[nodiscard]] XmlOptions xml_options_for(const Mapping& mapping, const FlattenOptions& options);

/// Takes all of `feed` through four stages on all threads:
///
///     speculative reader (any order) → ordered reader (in order) → finish (any order) → write (in order)
Summary run(const Plan& plan, Feed& feed, const XmlOptions& xml, const FlattenTarget& target,
            const FlattenOptions& options, const Part* only = nullptr);
/// `flatten`, with the reader's options spelt out.
Summary run(const Mapping& mapping, DocumentSource& documents, const XmlOptions& xml, const FlattenTarget& target,
            const FlattenOptions& options);

/// Takes one document through the first two, and sets a bookmark at the first chance after every so many bytes.
[[nodiscard]] std::vector<std::shared_ptr<Bookmark>> set_bookmarks(const Plan& plan, Feed& feed, const XmlOptions& xml,
                                                                   std::uint64_t every, FlattenOptions options);

}  // namespace xmlmap::flattening
