#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "mapper/flatten.hpp"
#include "mapper/matching/plan/plan.hpp"
#include "mapper/rows/groups/group_plan.hpp"

namespace xmlmap::flattening {

/// Where each cell of a list comes from, seen from a row or a combination of rows.
struct Columns {
  struct Source {
    std::uint32_t owner = 0;  ///< in `owners`; one past them is the table's computed cells
    std::uint32_t slot = 0;
  };
  std::vector<const RowLevel*> owners;  ///< null for a column that is always null
  std::vector<Source> sources;
};

/// A table of the mapping whose rows this run works out.
struct TablePlan {
  TableId id = 0;
  const Table* table = nullptr;
  std::vector<const RowLevel*> loops;
  const RowLevel* common_parent = nullptr;  ///< of a combination
  bool is_own = false;                      ///< its loop's own table

  bool has_dependants =
      false;  ///< other rows, the limit or the count of rejects need its program's verdicts and computed cells

  Columns inputs;  ///< of its program
  std::vector<std::uint32_t> computed_slots;
  std::optional<std::size_t> output;  ///< its place in the batch, if it is written
  Columns columns;
};

/// How a run treats the rows of one level.
struct LevelUse {
  bool matters = false;  ///< some table that is written depends on its rows
  std::optional<std::uint32_t> number_slot;
  std::optional<std::uint32_t> enclosing_slot;
  std::vector<std::uint32_t> carried;  ///< the slots that the rows inside it need
  bool is_undivided = false;           ///< the parent of a combination or of folded rows, which must be in one block
  bool counts_toward_limit = false;
  bool waits_for_totals = false;  ///< the blocks that one of its rows is open in need the totals from its end
  bool is_totalled = false;       ///< some result needs all the rows inside one of its rows, so no part may end there
};

/// The tables of one run, and what that means for the rows of each level. Immutable; threads share it.
struct Outputs {
  /// `is_part`: only a part of a document is read, which must give the rows that start in it.
  Outputs(const Plan& the_plan, const FlattenOptions& options, const FlattenTarget& target, bool is_part);

  const Plan& plan;
  std::vector<TableLayout> layouts;  ///< of the tables that are written
  std::vector<TablePlan> tables;     ///< in the order in which they must be worked out
  std::vector<LevelUse> levels;
  /// By level: a row that is open across blocks comes out with the first of them, and holds them back until it ends.
  /// Otherwise it comes out with the last, and the others wait only for what they carry.
  std::vector<bool> output_at_start;
  std::unique_ptr<RowPrograms> programs;
  std::unique_ptr<GroupPlan> groups;  ///< null if no row depends on other rows
  std::optional<std::uint64_t> limit;
  bool is_one_file = false;  ///< the sink takes rows in document order, as for a multi-record file
  bool has_rejects = false;
};

}  // namespace xmlmap::flattening
