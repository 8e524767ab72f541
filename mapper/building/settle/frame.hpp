#pragma once

#include <map>
#include <optional>

#include "mapper/building/plan/plan.hpp"
#include "mapper/building/store/record.hpp"

namespace xmlmap::building {

/// A record that `settle` has begun and not yet ended.
struct Frame {
  enum class Fate {
    open,
    rejected,
    taken_along,  ///< a `$whole` with a bad row inside
    filtered,
    lost,  ///< inside a record that is not open
  };

  Record::Head head;
  const Level* level = nullptr;
  ByteBuffer key;
  ByteBuffer split_key;  ///< with the number of its document
  ByteBuffer payload;
  ByteBuffer completed;  ///< its new payload, if it has one
  ByteBuffer amendment;  ///< the record of the row that matches an existing one

  Fate fate = Fate::open;
  bool is_evaluated = false;  ///< it is open in the `GroupEvaluator`
  /// An existing element whose changes an earlier pass has left out, or one inside it. It takes no new rows.
  bool is_frozen = false;
  bool has_bad_row = false;
  bool has_content = false;
  bool has_blank = false;
  bool must_wait = false;  ///< its totals are wrong until the next pass
  std::uint64_t rows = 0;  ///< inside it
  Origin cause = 0;        ///< its own origin or, for an existing element, that of the first new row inside

  /// The `Level::place` of the first and the last record that it writes directly inside it.
  std::optional<ItemId> first_place;
  std::optional<ItemId> last_place;
  /// By level of a `$sequence` in it: the order of the last element that its new rows have written.
  std::map<std::uint16_t, std::size_t> sequence_ends;

  [[nodiscard]] bool is_open() const { return fate == Fate::open; }
  [[nodiscard]] bool is(unsigned flags) const { return (head.flags & flags) != 0; }
  [[nodiscard]] std::string_view latest_payload() const { return (completed.empty() ? payload : completed).view(); }
};

}  // namespace xmlmap::building
