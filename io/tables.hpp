#pragma once

#include <atomic>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/rows.hpp"
#include "model/layout.hpp"

// Where tables are written to and read from.

namespace xmlmap {

/// What to do with a row whose key exists already and whose other values differ.
enum class OnConflict { refuse, keep, update };

struct LoadRules;

/// Where flatten writes.
struct Destination {
  enum class Existing { refuse, replace, append };

  std::string location;                  ///< "" or "-" for standard output, a folder, a file or a database
  std::string format;                    ///< as for --format, in a folder or on standard output; "" is csv
  Existing existing = Existing::refuse;  ///< about a database's tables
  OnConflict on_conflict = OnConflict::refuse;
  std::string newer;    ///< with `update`: a row is updated only from a later value in this column
  bool once = false;    ///< with `append`: a ledger in the database keeps a document from being loaded twice
  bool evolve = false;  ///< with `append`: the tables get the columns and the wider types that the mapping needs
  bool nested = false;  ///< JSON Lines: the rows of child tables are arrays within their parent's
  /// False if values are computed from generated keys, so that a load cannot move those past another load's.
  bool may_renumber = true;
  /// To be kept with the tables where the location has room for it; a different one that is there is an error.
  std::optional<std::string> mapping;
  std::optional<std::string> earlier_mapping;  ///< the one that `mapping` extends, and may replace with `evolve`
  std::shared_ptr<const LoadRules> rules;      ///< for a database; `target_at` sets it

  std::filesystem::path temp_dir;  ///< where the rows for a database or workbook wait; empty: the system's
  /// Set by another thread, it ends a long `commit` with `ErrorCode::cancelled`.
  const std::atomic<bool>* cancel = nullptr;
  std::size_t threads = 1;  ///< for a format that cannot be encoded batch by batch

  /// Sets `on_conflict` and `newer` from keep, update or newer:COLUMN. False for any other word.
  [[nodiscard]] bool set_conflict_rule(std::string_view word) {
    constexpr std::string_view by_version = "newer:";
    newer = word.starts_with(by_version) ? word.substr(by_version.size()) : "";
    on_conflict = word == "keep" ? OnConflict::keep : OnConflict::update;
    return word == "keep" || word == "update" || !newer.empty();
  }
};

/// A file that a run writes.
struct WrittenFile {
  enum class Use {
    replaced,
    streamed,  ///< standard output or error, which the shell may have sent to a file
    shared,    ///< it keeps what it has, so the run may read it too: a database, or a mapping that is kept
  };
  std::string path;
  Use use = Use::replaced;

  /// For a location that is no folder or database.
  [[nodiscard]] static WrittenFile at(const std::string& location);
};

/// One source, and which of the layouts its batches hold, in their order.
struct OpenTables {
  std::vector<std::size_t> tables;
  std::unique_ptr<TableSource> source;
  std::string location;            ///< the file or database that it reads, if any
  std::optional<FileStatus> file;  ///< of that, just before it was opened
};

/// A table whose columns are not known beforehand, as for a lookup.
struct FoundTable {
  TableLayout layout;  ///< a text file's columns are all text
  std::unique_ptr<TableSource> source;
};

}  // namespace xmlmap
