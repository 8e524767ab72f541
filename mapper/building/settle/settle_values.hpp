#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mapper/building/append/conflicts.hpp"
#include "mapper/building/bad_rows.hpp"
#include "mapper/building/link/routes.hpp"
#include "model/value/decimal.hpp"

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
  ByteBuffer amendment;  ///< the record of the row that matches an existing one

  Fate fate = Fate::open;
  bool has_bad_row = false;
  bool has_content = false;
  bool has_blank = false;
  std::uint64_t rows = 0;      ///< inside it
  std::vector<Decimal> added;  ///< for each measure, by the new rows inside it

  [[nodiscard]] bool is_open() const { return fate == Fate::open; }
  [[nodiscard]] bool is(unsigned flags) const { return (head.flags & flags) != 0; }
};

/// The part of `settle` that works on values. Each function is about the last of the open `frames`, and may change
/// its payload or its fate.
class FrameValues {
 public:
  FrameValues(const Plan& plan, const Routes& routes, BadRows& bad_rows);

  void compute_from_outer_rows(std::span<Frame> frames);
  void amend(std::span<Frame> frames, Record amendment);
  /// Once the records inside it are through.
  void complete(std::span<Frame> frames);
  /// Passes its own share of each measure, and that of the records inside it, on to its parent.
  void add_up(const Frame& frame, Frame& parent);

 private:
  static void unpack(const Level& level, std::string_view cells, std::vector<Cell>& values);
  void unpack_all(std::span<const Frame> frames);
  void repack(Frame& frame);
  void set_totals(const Frame& frame);
  void compute(Frame& frame, RowPrograms::Known known);
  void compare_with_document(Frame& frame);
  void reject(Frame& frame, const BadRow& row);
  [[nodiscard]] Decimal sum(const Decimal& total, Cell more, const Frame& frame) const;
  [[nodiscard]] Decimal checked(const std::optional<Decimal>& total, const Frame& frame) const;

  const Plan& plan_;
  BadRows& bad_rows_;
  std::vector<Cell> values_;            ///< by slot
  std::vector<Cell> found_;             ///< likewise, what the document has
  std::optional<Conflicts> conflicts_;  ///< for an append
  Arena arena_;
  ByteBuffer repacked_;

  struct LateWork {
    std::vector<FieldId> origins;  ///< of the computed fields
    ValueRules rules;
  };
  std::vector<LateWork> late_;  ///< by level
  std::optional<RowPrograms::Runner> runner_;
  std::vector<Cell> inputs_;
  RowPrograms::Result result_;
};

}  // namespace xmlmap::building
