#pragma once

#include <string>
#include <vector>

#include "io/database/planning/load_plan.hpp"

namespace xmlmap {

/// Writes the statements for one `ValueMove`. Until now each of the elements stood once in a row of the old table, so
/// its own row takes that row's number. Where the values were carried, the old rows that have the same ones share an
/// element, with the number of the first.
class ValueMover {
 public:
  /// Gives the new tables their names, and their columns the types of the old ones. `offset` is added to the numbers.
  ValueMover(Connection& connection, LoadPlan& plan, const ValueMove& move, std::uint64_t offset);

  /// They fill the new tables, link the old rows to these, and empty the old columns.
  void add_statements(std::vector<std::string>& statements) const;

 private:
  /// A column of the old table, and the one that keeps its spellings; as many of the two as it has.
  [[nodiscard]] std::vector<std::string> old_names(const std::string& column) const;
  [[nodiscard]] std::vector<std::string> moved_names() const;
  [[nodiscard]] std::string was_there(const ValueMove::NewTable& into) const;
  [[nodiscard]] std::string insertion(const ValueMove::NewTable& into) const;
  [[nodiscard]] std::string same_old_row() const;
  void add_links(const LoadTarget& into, std::vector<std::string>& statements) const;

  const SqlDialect& dialect_;
  const LoadPlan& plan_;
  const ValueMove& move_;
  const LoadTarget& from_;
  TableColumns old_;
  std::string old_number_;  ///< the name of the old table's TABLE_row
  std::string number_;      ///< SQL for that of a new row, where the old table is s
};

}  // namespace xmlmap
