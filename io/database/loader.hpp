#pragma once

#include <map>
#include <string>
#include <vector>

#include "io/database/target.hpp"
#include "io/tables.hpp"

namespace xmlmap {

/// Puts the rows of a load into tables that exist by now, parents first. Rows that may be there already go through a
/// temporary table, and the database matches them, so memory stays flat.
class Loader {
 public:
  /// `targets` are in the order of loading. Makes the temporary tables; in MySQL that must come before the first row of
  /// any table.
  Loader(Connection& connection, std::span<LoadTarget* const> targets, const Destination& destination);

  void load(const LoadTarget& target);
  /// For the summary: the rows that were there already.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  /// How a row is found to be there already.
  enum class Match {
    by_key,       ///< its `$key` exists
    by_parent,    ///< it has no `$key`, and the table has rows of its parent
    with_parent,  ///< its parent's row was matched in one of the last two ways, and left out
  };
  struct Staging {
    Match match = Match::by_key;
    std::string table;
    std::uint64_t matched = 0;
  };
  /// Some columns of a table, under the name that a statement has for it.
  struct Side {
    std::string alias;
    const LoadTarget& target;
    std::span<const std::size_t> columns;
  };

  [[nodiscard]] std::optional<Match> match_for(const LoadTarget& target) const;
  void create_staging(const LoadTarget& target, const Staging& staging);
  void fill_staging(const LoadTarget& target, const Staging& staging);
  std::uint64_t mark_matches(const LoadTarget& target, const Staging& staging);
  void refuse_conflicts(const LoadTarget& target, const Staging& staging);
  void update_matches(const LoadTarget& target, const Staging& staging);
  void delete_children(const LoadTarget& top, const LoadTarget& parent, const std::vector<std::size_t>& key);

  /// `incoming` is a temporary table.
  [[nodiscard]] std::string same_key(const Side& incoming, const Side& other) const;
  [[nodiscard]] std::string value(const Side& side, std::size_t column) const;
  [[nodiscard]] std::string first_difference(const LoadTarget& target, std::span<const std::size_t> key) const;
  [[nodiscard]] std::string assignment(std::string_view alias, const std::string& column,
                                       const std::string& value) const;

  Connection& connection_;
  const SqlDialect& dialect_;
  std::span<LoadTarget* const> targets_;
  const Destination& destination_;
  std::map<const LoadTarget*, Staging> stagings_;
  std::vector<std::string> notes_;
};

}  // namespace xmlmap
