#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/tally.hpp"
#include "io/xml/repair/repairs.hpp"
#include "model/error.hpp"
#include "model/limits.hpp"

namespace xmlmap {

/// Lets another thread watch a run, and end it with `ErrorCode::cancelled`.
struct RunControl {
  ReadProgress progress;
  std::atomic<bool> cancel = false;
};

struct Summary {
  using TableCount = TableTally;
  /// Data in the documents that the mapping has no place for.
  struct LeftBehind {
    std::string path;  ///< from the root, as in a/b, a/@c or a/text(); "…" stands for those that are too many to list
    std::uint64_t count = 0;
    Place first;
    std::string remark;  ///< empty unless the mapping has this name: says what differs
    std::string hint;    ///< how to map it
  };
  std::vector<TableCount> tables;
  std::uint64_t documents = 0;  ///< read by flatten, written by build
  std::uint64_t rejects = 0;
  std::vector<std::string> notes;       ///< what was passed over, and what never matched
  std::vector<LeftBehind> left_behind;  ///< the most frequent first
  std::vector<RepairCount> repairs;     ///< made to the XML that was read; each is among the notes too
  std::vector<InputTally> inputs;       ///< of flatten, in their order
  std::vector<RowChanges> changes;      ///< for each table that flatten stores in a database
};

/// What flatten, build and infer have in common. The result never depends on threads or memory.
struct RunOptions {
  std::vector<std::string> tables;  ///< only these; empty: all
  std::optional<std::uint64_t> limit;
  std::optional<std::string> rejects;  ///< a CSV file for bad rows; "-" is standard error
  std::optional<std::uint64_t> max_rejects;
  /// If set, it gets each bad row in place of the file, and throws to end the run. `rejects` still says whether the run
  /// expects to go on.
  std::function<void(const BadRow&)> take_bad_row;

  /// If set, each value of a `binary` column is a file in this folder, and the table has its name. It holds for tables
  /// at a location, and not for the caller's own sink or source.
  std::filesystem::path attachments;

  std::size_t threads = 0;  ///< 0: all cores
  std::size_t memory = std::size_t{256} << 20;
  std::filesystem::path temp_dir;
  Limits limits;
  RunControl* control = nullptr;

  // For XML inputs.
  std::optional<Repair> repair;      ///< unset: as the mapping says, or none where the input is validated
  std::string xml_encoding;          ///< the real one, whatever the documents declare
  bool recursive = false;            ///< as in `InputOptions`
  std::vector<std::string> include;  ///< likewise

  /// Files that the caller writes, which must be none that the run reads or writes.
  std::vector<std::string> other_outputs;
  /// If set, it is called once the outputs of flatten or build are complete, and calls `publish` to make them appear.
  /// So its own can appear with them or not at all.
  std::function<void(const Summary&, const std::function<void()>& publish)> around_publishing;

  [[nodiscard]] const std::atomic<bool>* cancel() const { return control ? &control->cancel : nullptr; }
  [[nodiscard]] InputOptions input_options(bool is_strict = false) const {
    return {.limits = limits,
            .progress = control ? &control->progress : nullptr,
            .temp_dir = temp_dir,
            .cancel = cancel(),
            .recursive = recursive,
            .include = include,
            .strict = is_strict};
  }
};

}  // namespace xmlmap
