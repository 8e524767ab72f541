#pragma once

#include <string>
#include <vector>

#include "io/database/connection.hpp"

namespace xmlmap {

/// Who may do what with a PostgreSQL table: its owner, the grants on it and its columns, and its row security. They go
/// with a table that is dropped, so they are noted before, and given to the one that takes its place.
class PostgresRights {
 public:
  /// Locks the table, so that the rights stay as they were noted.
  PostgresRights(Connection& connection, const std::string& table);

  /// Quoted, with its schema.
  [[nodiscard]] const std::string& table() const { return table_; }
  /// Also takes back what the new table was granted by default.
  void restore(Connection& connection) const;

 private:
  struct Statement {
    std::string column;  ///< the one that it needs, if any
    std::string text;
  };
  std::string table_;
  std::vector<Statement> statements_;
};

}  // namespace xmlmap
