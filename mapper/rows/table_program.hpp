#pragma once

#include <vector>

#include "mapper/rows/lookup.hpp"
#include "mapper/rows/missed_keys.hpp"
#include "mapper/rows/row_program.hpp"
#include "model/expression/evaluator.hpp"

namespace xmlmap {

/// The work of one table or scope, ready to run.
struct TableProgram {
  TableProgram(const Mapping& mapping, std::string the_name, const RowWork& the_work, const RunOptions& options);

  std::string name;
  const RowWork& work;
  Program program;
  std::vector<LoadedLookup> lookups;       ///< one for each join; that of a table join has no rows
  std::vector<std::size_t> table_joins;    ///< likewise, its place in `JoinedRows`
  mutable std::vector<MissedKeys> missed;  ///< likewise
  std::vector<std::string> computed_names;

  std::vector<Needs> join_needs;
  std::vector<Needs> computed_needs;
  Needs where_needs = Needs::nothing;
};

/// Runs a table's program on one thread.
class TableRunner {
 public:
  explicit TableRunner(const TableProgram& table);

  void run(std::span<const Cell> cells, std::size_t count, Arena& arena, RowPrograms::Result& result, Needs known,
           const JoinedRows* joined_rows);

 private:
  /// Rows on their way through the joins.
  struct Rows {
    std::vector<std::uint32_t> origins;
    std::vector<const LookupIndex::Row*> matches;  ///< for each row, one for each join so far
  };

  void fill_sources(Evaluator& evaluator, std::size_t first, std::size_t count, std::size_t joins);
  void join(std::size_t index);
  void add_matches(std::size_t index, const LookupIndex& rows, std::size_t row, const LookupIndex::Row* found,
                   std::span<const Cell> key);
  void compute(std::size_t first, std::size_t count);
  void add_flaw(std::size_t row, std::size_t joins, const std::string& column, const Value& fault,
                const Place& expression);
  void settle_flaws();

  const TableProgram& table_;
  std::vector<Evaluator> key_evaluators_;
  Evaluator evaluator_;
  std::vector<std::size_t> input_columns_;  ///< for each operation that is a field
  Rows rows_;
  Rows joined_;
  std::vector<Cell> key_cells_;
  std::vector<std::vector<std::string>> least_missed_;

  // Of the present run.
  std::span<const Cell> cells_;
  Arena* arena_ = nullptr;
  RowPrograms::Result* result_ = nullptr;
  Needs known_ = Needs::everything;
  const JoinedRows* joined_rows_ = nullptr;
};

}  // namespace xmlmap
