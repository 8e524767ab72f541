#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "io/database/planning/target.hpp"
#include "io/database/waiting/incoming.hpp"
#include "io/tables.hpp"

namespace xmlmap {

/// What a load would do with the database as it is now: which tables it makes, replaces or appends to, and which of
/// their columns it fills. Making a plan changes nothing, and throws if the load is not allowed. A load makes one
/// before it reads its input, and another once it holds its locks, since the database may have changed in between.
struct LoadPlan {
  /// `incoming` may still be empty.
  LoadPlan(Connection& connection, const Destination& destination, const Incoming& incoming);
  LoadPlan(const LoadPlan&) = delete;
  LoadPlan& operator=(const LoadPlan&) = delete;

  /// The rows were numbered by `earlier`. Moves them past the numbers that other loads have taken since; false if
  /// there are none.
  bool renumber_after(const LoadPlan& earlier);
  /// All targets but those whose rows delete.
  [[nodiscard]] std::vector<LoadTarget*> parents_first();
  /// Brings those whose rows delete up to date with the tables that they delete from.
  void aim_deletions();

  std::deque<LoadTarget> targets;    ///< one for each layout
  std::vector<NewTable> new_tables;  ///< in the order of `targets`
  bool has_ledger = false;
  bool saves_mapping = false;
  bool has_mapping_table = false;
  bool extends_mapping = false;    ///< the database has `Destination::earlier_mapping`
  std::vector<std::string> notes;  ///< for the summary
};

/// True if a value that fits the one fits the other.
[[nodiscard]] bool takes_same_values(const LoadTarget& one, const LoadTarget& other);

}  // namespace xmlmap
