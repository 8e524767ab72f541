#pragma once

#include <optional>
#include <span>
#include <vector>

#include "mapper/building/append/conflicts.hpp"
#include "mapper/building/bad_rows.hpp"
#include "mapper/building/link/routes.hpp"
#include "mapper/building/settle/frame.hpp"
#include "mapper/rows/groups/group_evaluator.hpp"

namespace xmlmap::building {

/// The part of `settle` that works on values. Each function is about the innermost open frame, and may change its fate.
class FrameValues {
 public:
  /// With no `bad_rows`, a bad row only gets its fate.
  FrameValues(const Plan& plan, const Routes& routes, BadRows* bad_rows);

  /// Makes this a pass that only gathers the rows for table joins. `lines` says where they come from.
  void collect_into(JoinedRows& rows, const BadRows& lines);
  void join_with(const JoinedRows* rows) { evaluator_.join_with(rows); }

  void open(Frame& frame);
  void amend(std::span<Frame> frames, Record amendment);
  /// Once the records inside it are through: makes the next record of a summary in it, all but its key. False after the
  /// last. A bad one makes its parent bad, whose totals would be wrong without it.
  [[nodiscard]] bool next_summary_row(Frame& parent, Frame& row);
  /// After that, for a record that is written or changed.
  void complete(std::span<Frame> frames);
  /// Instead, for an existing element that stays as it is.
  void pass_over(Frame& frame);
  /// `counts`: the document will have it.
  void close(const Frame& frame, bool counts);

  /// All of that for a new record of a level that `is_plain`.
  void add_plain(const Level& level, std::string_view payload);
  /// True if its records only go into totals, and nothing inside them does.
  [[nodiscard]] bool is_plain(const Level& level) const { return levels_[level.id].is_plain; }
  /// True for an existing element that shows a number which new rows before it have changed.
  [[nodiscard]] bool is_renumbered(const Frame& frame) const;

 private:
  using Verdict = GroupEvaluator::Verdict;
  struct LevelWork {
    const ScopePlan* plan = nullptr;  ///< null for a part
    ValueRules rules;                 ///< of the columns that are computed late
    bool is_plain = false;
    bool fills_slots = false;    ///< its records hold something that is worked out here
    bool shows_numbers = false;  ///< that, or its table's work, depends on numbers
    std::uint64_t new_rows = 0;  ///< so far, if they change the numbers of later ones
  };

  void apply(Frame& frame, Verdict verdict);
  void begin_work(Frame& frame);
  void run_table(Frame& frame);
  [[nodiscard]] bool take_amendment(std::span<Frame> frames);
  void repack(Frame& frame);
  void reject(Frame& frame, BadRow row);

  // settle_existing.cpp
  void renew(std::span<Frame> frames);
  [[nodiscard]] static Error fault_in_document(const Frame& frame, const BadRow& fault);
  void check_conditions(std::span<Frame> frames, std::string_view outline);
  void check_renewable(const Frame& frame) const;
  [[nodiscard]] bool keeps_old_summary(const Frame& parent, const Level& summary) const;

  const Plan& plan_;
  BadRows* bad_rows_;
  const BadRows* lines_ = nullptr;
  GroupEvaluator evaluator_;
  Needs known_ = Needs::everything;
  std::span<Cell> values_;              ///< by slot; the evaluator's
  std::vector<Cell> found_;             ///< likewise, what the document has
  std::optional<Conflicts> conflicts_;  ///< for an append
  std::vector<LevelWork> levels_;
  const GroupEvaluator::Frame* summaries_parent_ = nullptr;
};

}  // namespace xmlmap::building
