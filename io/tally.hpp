#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "model/error.hpp"

// What a run counts of its inputs and tables.

namespace xmlmap {

/// One file, member of an archive or stream that flatten was given.
struct InputTally {
  enum class Status {
    loaded,    ///< though some of its rows may be rejected
    skipped,   ///< the ledger has it
    rejected,  ///< it gave only rejects
  };
  std::string source;
  Status status = Status::loaded;
  std::uint64_t rows = 0;
  std::uint64_t rejects = 0;
  bool has_bad_document = false;  ///< a document in it was rejected as a whole
  std::string sha256;             ///< of its content, in hex; only for a load with a ledger

  [[nodiscard]] std::string_view status_name() const {
    return status == Status::loaded ? "loaded" : status == Status::skipped ? "skipped" : "rejected";
  }
};

/// What a load did to a database's table.
struct RowChanges {
  std::string table;
  std::uint64_t inserted = 0;
  std::uint64_t updated = 0;
  std::uint64_t unchanged = 0;  ///< rows of the input that left the table as it was
  std::uint64_t deleted = 0;
};

struct TableTally {
  std::string table;
  std::uint64_t rows = 0;
};

/// A run's counts once all rows are written, for a sink that has the last word on them.
struct RunTally {
  std::vector<InputTally>& inputs;
  std::vector<TableTally>& tables;  ///< one for each layout
  std::vector<RowChanges>& changes;
  /// Throws unless the run goes on past a bad row.
  std::function<void(const BadRow&)> reject;
};

}  // namespace xmlmap
