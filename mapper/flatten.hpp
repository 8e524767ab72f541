#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/files/input.hpp"
#include "io/tables.hpp"
#include "mapper/run.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

struct FlattenOptions : RunOptions {
  bool strict = false;                 ///< data that the mapping leaves behind is a bad row
  bool validate = false;               ///< against the mapping's schema
  std::string query;                   ///< with `embedded`, for a database
  std::uint64_t first_row_number = 0;  ///< added to every generated key, to keep those of several runs apart

  std::size_t piece_bytes = 256 << 10;  ///< how much input a thread takes at a time
};

/// Where the rows go: `open` is called once, with the layouts of the chosen tables.
struct FlattenTarget {
  Medium medium = Medium::files;
  std::function<std::unique_ptr<TableSink>(std::vector<TableLayout>)> open;
  std::vector<WrittenFile> files;  ///< what the sink writes, which must be nothing that the run reads
  /// With `Medium::records`: the sink nests the rows, so it takes every output, and the keys of recursive loops.
  bool nests = false;
  /// If set, it may change the columns of the chosen tables before `open` gets their layouts.
  std::function<void(std::vector<TableShape>&)> reshape;
  bool needs_order = false;  ///< the sink reads `RowBatch::order`
  std::string ledger;        ///< a database; the documents that its ledger has are skipped
  /// If set, it completes the list of inputs before the sink settles it.
  std::function<void(std::vector<InputTally>&)> complete_inputs;
};

/// Writes to a folder, file or database.
[[nodiscard]] FlattenTarget target_at(Destination destination, const Mapping& mapping, const RunOptions& options);

/// XML to tables. Memory: `options.memory`, the largest value, and what `check` says that XPath holds.
Summary flatten(const Mapping& mapping, std::span<const std::string> inputs, const Destination& destination,
                const FlattenOptions& options = {});
Summary flatten(const Mapping& mapping, std::span<const std::string> inputs, const FlattenTarget& target,
                const FlattenOptions& options = {});
Summary flatten(const Mapping& mapping, DocumentSource& documents, const FlattenTarget& target,
                const FlattenOptions& options = {});

/// What flatten must hold in memory with this mapping, beyond `RunOptions::memory`, and why.
[[nodiscard]] std::vector<std::string> held_in_memory(const Mapping& mapping);

}  // namespace xmlmap
