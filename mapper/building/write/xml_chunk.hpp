#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mapper/building/plan/plan.hpp"
#include "mapper/building/store/record.hpp"

namespace xmlmap::building {

struct DocumentStart {
  std::size_t offset = 0;
  Origin origin = 0;
  std::vector<std::optional<std::string>> values;  ///< those that the output asked for
};

/// Says which record an element, a `$sequence` row or a `$choice` row was written for, so that a fault can be traced.
struct Trace {
  std::uint64_t offset = 0;  ///< of the start tag
  Origin origin = 0;
  ItemId item = 0;
  std::uint16_t level = 0;
  std::uint16_t path_size = 0;  ///< the record's path follows
  bool has_lost_rows = false;   ///< as `Record::lost_rows`
  bool ends_markup = false;     ///< `offset` is where the markup of a column ends, whose elements have no traces
};

/// Appends `traces` to `out`, for a text that lies `shift` bytes further on.
inline void copy_traces(std::string_view traces, std::int64_t shift, ByteBuffer& out) {
  std::size_t at = out.size();
  out.append(traces);
  while (at < out.size()) {
    auto trace = RawReader(out.data() + at).raw<Trace>();
    trace.offset += shift;
    std::memcpy(out.data() + at, &trace, sizeof trace);
    at += sizeof trace + trace.path_size;
  }
}

/// For append: what is written from `offset` on replaces `erased` bytes of the document at `at`.
struct Edit {
  std::size_t offset = 0;
  std::uint64_t at = 0;
  std::uint64_t erased = 0;
  std::size_t first_trace = 0;
  /// Unless 0: the edit is to the text of the `$escaped` element whose content begins here; see `EscapedCursor`.
  std::uint64_t escaped_from = 0;
};

/// A stretch of the output, as UTF-8. Offsets are into `xml`.
struct XmlChunk {
  std::uint64_t number = 0;  ///< as `Job::render` counts them
  std::string_view xml;
  std::vector<DocumentStart> starts;
  ByteBuffer traces;
  std::vector<Edit> edits;
  ByteBuffer storage;
};

}  // namespace xmlmap::building
