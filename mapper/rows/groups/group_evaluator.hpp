#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "mapper/rows/groups/group_plan.hpp"
#include "mapper/rows/groups/summary_groups.hpp"

namespace xmlmap {

/// Works out all that depends on more than one row, for flatten and for build. It is shown the occurrences of scopes
/// in document order, and for each one the caller does this:
///
///     open, fill in the values, number, run_table without totals      (then come the occurrences inside)
///     for each open_summary_row: the same, down to close
///     total, run_table, run_scope, close
///
/// Each function is about the innermost open occurrence. One thread at a time.
class GroupEvaluator {
 public:
  enum class Verdict { kept, filtered, bad };
  enum class Outcome {
    written,
    unchanged,  ///< it counts as written, but is in the document that is appended to already
    left_out,
    unreadable,  ///< left out, with values that may not fit their types
  };

  /// What an open occurrence has gathered.
  struct Frame {
    const ScopePlan* plan = nullptr;
    std::uint64_t line = 0;
    std::vector<Accumulator> accumulators;  ///< by aggregate
    std::vector<SummaryGroups> summaries;
    std::vector<std::uint64_t> children;  ///< by counter: the rows directly inside it
    std::vector<std::uint64_t> rows;      ///< likewise, all inside it, and itself
    ByteBuffer joined;                    ///< see `JoinedRows::pack`
    Arena arena;
    std::vector<Cell> shadowed;  ///< the values of the occurrence of the same scope around it

    std::size_t next_summary = 0;  ///< in `owned_summaries`
    std::size_t next_summary_row = 0;
    const Accumulator* summary_row = nullptr;  ///< if it is one: its accumulators, in the order of `owned`
  };

  /// `more_slots`: room after its own values, for the caller's.
  explicit GroupEvaluator(const GroupPlan& plan, std::size_t more_slots = 0);

  /// Gathers the rows for table joins into `rows`, as each document ends; null ends that.
  void collect_into(JoinedRows* rows) { collected_ = rows; }
  /// The rows that table joins find.
  void join_with(const JoinedRows* rows) { runner_.join_with(rows); }

  /// The values of all open occurrences, by field and then by `GroupPlan::input_slot`. The caller's cells must last
  /// until their occurrence is closed or suspended.
  [[nodiscard]] std::span<Cell> values() { return values_; }

  /// `line` is where it comes from, in the caller's terms.
  void open(ScopeId scope, std::uint64_t line);
  void number();
  /// Runs the work of the loop's own table, as far as `known` allows.
  [[nodiscard]] Verdict run_table(Needs known);
  /// Opens the next row of a summary whose parent this is, and fills in its key. False after the last.
  [[nodiscard]] bool open_summary_row();
  [[nodiscard]] Verdict total();
  /// Runs the scope's own work. `only_stated`: an `$assert` that is false does not count.
  [[nodiscard]] Verdict run_scope(Needs known, bool only_stated = false);
  void close(Outcome outcome);
  /// All of the above for an occurrence that has nothing inside it, no work and no number; its values are filled in.
  void add_leaf(const ScopePlan& plan, std::uint64_t line, Outcome outcome);

  /// Sets the occurrence aside. After `resume` the caller fills in its values again, numbers included.
  [[nodiscard]] std::unique_ptr<Frame> suspend();
  void resume(std::unique_ptr<Frame> frame);

  [[nodiscard]] const Frame& top() const { return *frames_[depth_]; }
  /// After a bad verdict; it has no place.
  [[nodiscard]] BadRow& fault() { return fault_; }

 private:
  /// Where a program's inputs and results stand among the values.
  struct Slots {
    std::vector<FieldId> inputs;
    std::vector<FieldId> results;
    std::vector<FieldId> replaced;  ///< under build, the fields that first had the results' names
  };

  void shadow(Frame& frame);
  void unshadow(const Frame& frame);
  void gather_inputs(const Slots& slots);
  [[nodiscard]] Verdict take_results(const Slots& slots);
  [[nodiscard]] Verdict fail(const Assertion& assertion);
  void add_row(const ScopePlan& plan, const Frame* frame, std::uint64_t line, Frame& parent, Outcome outcome);
  void add_to_summary(const ScopePlan::Summarized& share, const ScopePlan& plan, const Frame* frame, std::uint64_t line,
                      Frame& parent, bool is_new);
  void pass_on(const Frame& frame, Frame& parent, bool is_kept);
  [[nodiscard]] Cell operand_of(const Aggregate& aggregate) const {
    return aggregate.operand ? values_[*aggregate.operand] : Cell::empty();
  }

  const GroupPlan& plan_;
  RowPrograms::Runner runner_;
  std::vector<Slots> table_slots_;  ///< by scope
  std::vector<Slots> scope_slots_;
  std::vector<Cell> values_;

  ScopePlan outside_;                           ///< of the first frame, which is around all documents
  std::vector<std::unique_ptr<Frame>> frames_;  ///< those past `depth_` wait to be used again, or are null
  std::size_t depth_ = 0;
  std::uint64_t documents_begun_ = 0;
  std::uint64_t documents_written_ = 0;
  std::vector<std::uint64_t> rows_in_run_;  ///< by scope
  JoinedRows* collected_ = nullptr;

  std::vector<Cell> cells_;
  std::string key_;
  RowPrograms::Result result_;
  BadRow fault_;
};

}  // namespace xmlmap
