#pragma once

#include <vector>

#include "mapper/rows/lookup.hpp"
#include "mapper/rows/missed_keys.hpp"
#include "mapper/rows/row_program.hpp"
#include "model/expression/evaluator.hpp"

namespace xmlmap {

/// One table's program, ready to run.
struct TableProgram {
  using Known = RowPrograms::Known;

  TableProgram(const Mapping& mapping, TableId id, Direction direction, const RunOptions& options);

  const Table& table;
  const RowWork& work;
  Program program;
  std::vector<LoadedLookup> lookups;       ///< one for each join
  mutable std::vector<MissedKeys> missed;  ///< likewise
  std::vector<std::string> computed_names;

  std::vector<Known> join_needs;
  std::vector<Known> computed_needs;
  Known where_needs = Known::own_row;
  Known all_needs = Known::own_row;
};

/// Runs a table's program on one thread.
class TableRunner {
 public:
  explicit TableRunner(const TableProgram& table);

  void run(std::span<const Cell> cells, std::size_t count, Arena& arena, RowPrograms::Result& result,
           RowPrograms::Known known);

 private:
  /// Rows on their way through the joins.
  struct Rows {
    std::vector<std::uint32_t> origins;
    std::vector<const LookupIndex::Row*> matches;  ///< for each row, one for each join so far
  };

  void fill_sources(Evaluator& evaluator, std::size_t first, std::size_t count, std::size_t joins);
  void join(std::size_t index);
  void add_matches(std::size_t index, std::size_t row, const LookupIndex::Row* found, std::span<const Cell> key);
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
  RowPrograms::Known known_ = RowPrograms::Known::totals;
};

}  // namespace xmlmap
