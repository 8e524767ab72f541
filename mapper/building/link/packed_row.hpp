#pragma once

#include <cstdint>
#include <string_view>

#include "mapper/building/store/record.hpp"

// A row between `RowPacker` and `Linker`: a head, the values of its steps, and for a bad row the reason.

namespace xmlmap::building {

enum class RowState : std::uint8_t {
  live,
  blank,     ///< see `Record::blank`
  bad,       ///< and not yet reported
  filtered,  ///< left out by `where` or --limit, or with such a row
  dropped,   ///< left out with a rejected row, or rejected without a place
  no_row,    ///< a bad line of no table
};

struct PackedRowHead {
  Origin origin = 0;
  std::uint32_t size = 0;
  std::uint32_t hint = 0;  ///< the hash of a key that it will look up, or 0
  std::uint16_t route = 0;
  RowState state = RowState::live;
  bool has_lead = true;  ///< false: the values of the leading steps are those of the row before
  bool may_join_previous =
      false;  ///< a row of a `$sequence` that lacks its first element, which only `settle` can decide
};

/// What a row brings to one step.
struct StepValues {
  struct Head {
    std::uint32_t key_size = 0;
    std::uint32_t cells_size = 0;
    std::uint16_t position_size = 0;
    bool is_void = false;  ///< the row has nothing for this part
  };

  std::string_view bytes;  ///< all of it
  std::string_view key;
  std::string_view position;  ///< as it stands in a path
  std::string_view cells;     ///< of the record; for a step that makes none, of the key
  bool is_void = false;

  [[nodiscard]] static StepValues read(RawReader& reader) {
    const char* const start = reader.at();
    const auto head = reader.raw<Head>();
    StepValues values{.is_void = head.is_void};
    values.key = reader.bytes(head.key_size);
    values.position = reader.bytes(head.position_size);
    values.cells = reader.bytes(head.cells_size);
    values.bytes = {start, reader.at()};
    return values;
  }
};

}  // namespace xmlmap::building
