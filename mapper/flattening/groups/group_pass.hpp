#pragma once

#include <map>
#include <memory>
#include <vector>

#include "mapper/flattening/finish/finisher.hpp"
#include "mapper/rows/groups/group_evaluator.hpp"

namespace xmlmap::flattening {

/// Shows the rows of one block after another to a `GroupEvaluator`, and leaves its results in them for the finisher:
/// totals and numbers in their cells, failed checks among their faults, and the rows of summaries at their end.
/// Blocks come in order, with all that their rows carry. One thread at a time.
class GroupPass {
 public:
  enum class Purpose {
    index,  ///< only gathers the rows that table joins find, so it comes first and passes over those joins
    total,
  };

  /// `last_numbers` has, by level, the generated key to go on from.
  GroupPass(const Outputs& outputs, Purpose purpose, const TableSink& sink, std::vector<std::uint64_t> last_numbers);

  void run(RowBlock& block);

 private:
  /// Where a field stands in the rows of its level.
  struct Placed {
    FieldId field = 0;
    std::uint32_t slot = 0;
  };
  struct LevelWork {
    const ScopePlan* plan = nullptr;  ///< null for a condition, and if its rows are not involved
    std::vector<Placed> loads;
    std::vector<Placed> numbers;
    std::vector<Placed> totals;  ///< and the keys of a summary
    bool runs_table = false;     ///< its table's late work decides or computes something that the pass needs
    bool is_leaf = false;
    std::uint64_t kept = 0;  ///< for `--limit`
  };
  /// What the pass knows of an open row.
  struct OpenRow {
    bool is_live = true;
    bool has_bad_row = false;
    std::unique_ptr<GroupEvaluator::Frame> frame;  ///< while it is between two blocks
  };

  void plan_level(const RowLevel& level, const std::vector<bool>& is_read);
  void prepare(RowBlock& block);
  void visit_children(std::uint32_t row, OpenRow& open);
  void visit(std::uint32_t row, OpenRow& parent);
  void visit_leaf(std::uint32_t row, LevelWork& work, const OpenRow& parent);
  void begin(std::uint32_t row, LevelWork& work, SharedRow* shared, OpenRow& open, const OpenRow& parent);
  void end(std::uint32_t row, LevelWork& work, SharedRow* shared, OpenRow& open, OpenRow& parent);
  void add_summary_rows(std::uint32_t parent, OpenRow& open);
  void load(std::uint32_t row, const LevelWork& work);
  void store(std::uint32_t row, const std::vector<Placed>& results, SharedRow* shared);
  void complete(std::uint32_t row, const LevelWork& work, SharedRow* shared, OpenRow& open, OpenRow& parent);
  [[nodiscard]] bool is_past_limit(std::uint32_t row, const LevelWork& work) const;
  [[nodiscard]] GroupEvaluator::Outcome outcome_of(std::uint32_t row, bool is_live) const;

  const Outputs& outputs_;
  const GroupPlan& plan_;
  const bool is_final_;
  const Needs known_;  ///< to a row that has ended
  GroupEvaluator evaluator_;
  Finisher rehearser_;
  std::vector<LevelWork> levels_;
  std::vector<std::uint64_t> last_numbers_;
  bool must_rehearse_ = false;  ///< even a block with no faults or marks has values or fates to work out first

  std::map<const SharedRow*, OpenRow> suspended_;
  std::shared_ptr<JoinedRows> collected_;

  RowBlock* block_ = nullptr;
  RowBlock copy_;
  RowBlock* rehearsed_ = nullptr;  ///< the block with its early work done: the copy, or the block itself
  struct Relatives {
    std::uint32_t first_child = Row::none;
    std::uint32_t next_sibling = Row::none;
    const RowBlock::Link* link = nullptr;
    bool has_fault = false;
  };
  std::vector<Relatives> relatives_;  ///< by row
};

}  // namespace xmlmap::flattening
