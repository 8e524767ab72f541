#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/database/loading/staging.hpp"
#include "io/database/planning/target.hpp"
#include "io/tables.hpp"

namespace xmlmap {

/// Puts the rows of a load into tables that exist by now, parents first. Rows that may be there already go through a
/// temporary table, and the database matches them, so memory stays flat.
class Loader {
 public:
  /// `targets` are in the order of loading.
  Loader(Connection& connection, std::span<LoadTarget* const> targets, const Destination& destination);

  void load(const LoadTarget& target);
  /// For the summary: the rows that were there already.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// How a row is found to be there already.
  enum class Match {
    never,
    by_key,       ///< its `$key` exists
    by_parent,    ///< it has no `$key`, and the table has rows of its parent
    with_parent,  ///< its parent's row was matched in one of the last two ways, and left out
  };
  struct Staging {
    Match match = Match::never;
    StagingTable table;
    std::uint64_t matched = 0;
  };

  [[nodiscard]] Match match_for(const LoadTarget& target) const;
  std::uint64_t mark_matches(const LoadTarget& target, const Staging& staging);
  void refuse_lookalike_keys(const LoadTarget& target, const StagingTable& staging) const;
  void refuse_conflicts(const LoadTarget& target, const Staging& staging) const;
  void note_kept_rows(const LoadTarget& target, const Staging& staging);
  void update_matches(const LoadTarget& target, const Staging& staging);
  void delete_children(const LoadTarget& top, const LoadTarget& parent, const std::vector<std::size_t>& key,
                       std::vector<std::string>& emptied);
  void refuse_stranded_rows(const LoadTarget& child, const std::string& is_deleted);
  void check_computed_columns(const LoadTarget& target, const StagingTable& staging) const;

  /// The foreign keys to `target` from tables that are no part of this load.
  [[nodiscard]] std::vector<ForeignKey> outside_keys_to(const LoadTarget& target);
  [[nodiscard]] std::string assignment(std::string_view alias, const std::string& column,
                                       const std::string& value) const;

  Connection& connection_;
  const SqlDialect& dialect_;
  std::span<LoadTarget* const> targets_;
  const Destination& destination_;
  std::map<const LoadTarget*, Staging> stagings_;
  std::optional<std::vector<ForeignKey>> foreign_keys_;
  std::vector<std::string> notes_;
};

}  // namespace xmlmap
