#pragma once

#include <map>
#include <vector>

#include "io/database/matching/staging.hpp"
#include "io/database/waiting/incoming.hpp"

namespace xmlmap {

/// How a row is found to be there already.
enum class Match {
  never,
  by_key,       ///< its `$key` exists
  by_parent,    ///< it has no `$key`, and the table has rows of its parent
  with_parent,  ///< its parent's row was matched in one of the last two ways, and left out
};

struct MatchedTable {
  Match match = Match::never;
  StagingTable table;
  std::uint64_t matched = 0;
};

/// Finds which rows of a step are in their tables already, and changes none of these. The rows go into a temporary
/// table, and the database matches them, so memory stays flat.
class Matcher {
 public:
  Matcher(Connection& connection, Incoming& incoming, const Destination& destination)
      : connection_(connection), dialect_(connection.dialect()), incoming_(incoming), destination_(destination) {}

  /// Parents first. It marks the rows that conflict or are outdated; after those have been left out, all must be
  /// matched again.
  void match(const LoadTarget& target);
  void clear() { tables_.clear(); }
  /// Null if the rows can go straight into the table.
  [[nodiscard]] const MatchedTable* find(const LoadTarget* target) const;
  /// With `newer`, a table that neither has the column nor lies inside one that does keeps its rows.
  [[nodiscard]] OnConflict policy_for(const LoadTarget& target) const;

 private:
  [[nodiscard]] Match match_for(const LoadTarget& target) const;
  std::uint64_t mark_matches(const LoadTarget& target, const MatchedTable& staged);
  void reject_conflicts(const LoadTarget& target, const MatchedTable& staged);
  void leave_out_old_versions(const LoadTarget& target, const StagingTable& staging, std::size_t column);

  Connection& connection_;
  const SqlDialect& dialect_;
  Incoming& incoming_;
  const Destination& destination_;
  std::map<const LoadTarget*, MatchedTable> tables_;
};

/// Two keys that differ only in what NAME$written keeps are two rows, and the table's key has room for one. Rejects the
/// rows whose match is such a key; false if there are none.
bool reject_lookalike_keys(const Connection& connection, Incoming& incoming, const LoadTarget& target,
                           const StagingTable& staging);

/// The column of a table with a key that `--on-conflict newer:` names.
[[nodiscard]] std::optional<std::size_t> version_column(const TableLayout& layout, const std::string& name);
/// The columns in which two rows with the same `key` may differ. Generated numbers do not count.
[[nodiscard]] std::vector<std::size_t> value_columns(const LoadTarget& target, std::span<const std::size_t> key);
/// Those that the database computes.
[[nodiscard]] std::vector<std::size_t> computed_columns(const LoadTarget& target);
/// The columns by which a row that was just added is found again.
[[nodiscard]] std::vector<std::size_t> identifying_columns(const LoadTarget& target);

}  // namespace xmlmap
