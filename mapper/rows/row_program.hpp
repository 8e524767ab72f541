#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapper/rows/groups/joined_rows.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"
#include "model/value/cell.hpp"

namespace xmlmap {

/// The `join`, `compute` and `where` of a mapping's tables in one direction, with their lookups loaded and indexed,
/// and the work of its scopes.
/// Threads share it. Memory: the columns of the lookups that expressions use.
class RowPrograms {
 public:
  RowPrograms(const Mapping& mapping, Direction direction, const RunOptions& options);
  ~RowPrograms();

  /// The fields that a table's program reads: its loops', those of the scopes around them, the computed fields of the
  /// own tables of the loops around them, and its totals and numbers; and under build, fields of the role `input`.
  [[nodiscard]] std::span<const FieldId> inputs(TableId table) const;

  /// What all of a table's program needs, and what one computed field does. Flatten always has `outer_rows`.
  [[nodiscard]] Needs needs(TableId table) const;
  [[nodiscard]] Needs field_needs(FieldId computed) const;
  [[nodiscard]] std::span<const TableJoin> table_joins() const;
  /// The most rows that `match: all` on lookups can make of one row of any table.
  [[nodiscard]] std::size_t fan_out() const;

  /// Lines for the summary, once all is run: the joins that missed a key.
  [[nodiscard]] std::vector<std::string> notes() const;

  /// What became of the rows given to `Runner::run`.
  struct Result {
    /// For each resulting row, the row that it came from, in order. A row that `where` or a join left out, or that is
    /// bad, is absent; with `match: all` one may stand several times.
    std::vector<std::uint32_t> rows;
    /// For each resulting row, a cell for each entry of the table's `compute`, in plain form.
    std::vector<Cell> computed;
    struct Flaw {
      std::uint32_t row = 0;
      BadRow bad;  ///< without a place
    };
    std::vector<Flaw> flaws;
  };

  /// The scratch state of one thread.
  class Runner {
   public:
    explicit Runner(const RowPrograms& programs);
    ~Runner();

    /// `cells` holds `count` rows, one after the other, each with a cell for each of `inputs(table)`. The computed
    /// cells lie in `arena`, in `cells`, or in the programs. A join, computation or `where` that needs more than is
    /// `known` is passed over: it gives nulls, and keeps the row.
    void run(TableId table, std::span<const Cell> cells, std::size_t count, Arena& arena, Result& result,
             Needs known = Needs::everything);
    /// The same for one occurrence of a scope, with a cell for each field that its work reads.
    void run_scope(ScopeId scope, std::span<const Cell> cells, Arena& arena, Result& result, Needs known);
    /// The rows that table joins find from now on, unless they are passed over.
    void join_with(const JoinedRows* rows);

   private:
    struct State;
    std::unique_ptr<State> state_;
  };

 private:
  struct Compiled;
  std::unique_ptr<Compiled> compiled_;
};

}  // namespace xmlmap
