#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/database/matching/staging.hpp"
#include "io/database/waiting/incoming.hpp"

namespace xmlmap {

/// Deletes rows together with all that lies inside them, in the tables of a load. It refuses to leave a row of another
/// table without the one that it refers to.
class Deleter {
 public:
  /// `stored` are all targets but those that delete. `changes` has an entry for each layout, and gets the counts.
  Deleter(Connection& connection, std::span<LoadTarget* const> stored, std::span<RowChanges> changes)
      : connection_(connection), dialect_(connection.dialect()), stored_(stored), changes_(changes) {}

  /// The rows of `keys` are marked where `target` has them.
  void delete_rows(const LoadTarget& target, const LoadTarget& keys, const StagingTable& staging);
  /// Those of the rows that are marked in `staging`. Returns the names of the tables.
  std::vector<std::string> delete_children(const LoadTarget& target, const StagingTable& staging);

  /// The foreign keys to `target` from tables that are no part of this load.
  [[nodiscard]] std::vector<ForeignKey> outside_keys_to(const LoadTarget& target);

 private:
  /// The marked rows of a temporary table.
  struct Keys {
    std::string table;
    JoinSide side;
    const char* action = "";  ///< for a message
  };

  /// `carried` are the columns of `parent` that hold the keys.
  void delete_inside(const LoadTarget& parent, const Keys& keys, const std::vector<std::size_t>& carried,
                     std::vector<std::string>& emptied);
  void delete_from(const LoadTarget& target, const Keys& keys, const std::vector<std::size_t>& carried);
  void refuse_stranded_rows(const LoadTarget& target, const Keys& keys, const std::string& is_deleted);

  Connection& connection_;
  const SqlDialect& dialect_;
  std::span<LoadTarget* const> stored_;
  std::span<RowChanges> changes_;
  std::optional<std::vector<ForeignKey>> foreign_keys_;
};

}  // namespace xmlmap
