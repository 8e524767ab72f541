#pragma once

#include <string>
#include <vector>

#include "io/database/loading/deleter.hpp"
#include "io/database/matching/matcher.hpp"
#include "io/database/planning/load_plan.hpp"

namespace xmlmap {

/// Puts the rows of a load into tables that exist by now, a step at a time. A step first deletes the rows that its
/// inputs delete, and finds those that are there already; only then does it write, parents first.
class Loader {
 public:
  Loader(Connection& connection, LoadPlan& plan, Incoming& incoming, const Destination& destination);

  /// No key is in two of these inputs.
  void load(Stretch inputs);

  /// By layout.
  [[nodiscard]] const std::vector<RowChanges>& changes() const { return changes_; }
  /// For the summary: the rows that were there already, and those that were deleted.
  [[nodiscard]] std::vector<std::string> notes();

 private:
  /// What the notes say of a table.
  struct Findings {
    std::uint64_t updated = 0;  ///< or would have been, had their values differed
    std::uint64_t kept = 0;
    std::uint64_t outdated = 0;
    std::uint64_t deleted = 0;  ///< by their keys; for a table that deletes, the keys that it has
    std::uint64_t differing = 0;
    std::string first_difference;
    std::vector<std::string> replaced;  ///< the tables of its children
  };

  bool match_all(Stretch inputs, std::vector<bool>& has_deleted);
  void delete_by(const LoadTarget& keys, Stretch inputs);
  void write(const LoadTarget& target);
  void note_kept_rows(const LoadTarget& target, const MatchedTable& staged);
  void update_matches(const LoadTarget& target, const MatchedTable& staged);
  void check_computed_columns(const LoadTarget& target, const MatchedTable& staged) const;
  void add_notes(const LoadTarget& target, std::vector<std::string>& notes);

  Connection& connection_;
  const SqlDialect& dialect_;
  LoadPlan& plan_;
  Incoming& incoming_;
  const Destination& destination_;
  std::vector<LoadTarget*> order_;
  std::vector<RowChanges> changes_;
  std::vector<Findings> findings_;
  Matcher matcher_;
  Deleter deleter_;
};

}  // namespace xmlmap
