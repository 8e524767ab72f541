#pragma once

#include <span>

#include "io/arrow/abi.hpp"
#include "io/tables.hpp"

// Tables as Arrow record batches, through the C interface, so that no Arrow library is needed.
//
// Arrow's types keep a value but not all of its spelling: they drop an offset, digits past the microsecond, and
// trailing zeros. As in a database, a second column NAME$written can hold the values that would come back otherwise.

namespace xmlmap {

/// Takes tables, by their place among the layouts. One thread at a time.
class ArrowReceiver {
 public:
  virtual ~ArrowReceiver() = default;
  /// Once for each table, before its batches.
  virtual void begin(std::size_t table, const std::string& name, ArrowOwner<ArrowSchema> schema) = 0;
  virtual void take(std::size_t table, ArrowOwner<ArrowArray> batch) = 0;
  virtual void finish() {}
};

struct ArrowOptions {
  enum class Schema {
    /// Fits the values, with NAME$written where it is needed. A table with a date, a time or a decimal of no stated
    /// scale waits until `commit`.
    fitted,
    /// Follows from the layout alone, so batches leave at once. A value that it cannot hold is a bad row.
    fixed,
    fixed_with_spellings,  ///< the same, with NAME$written for each such column
  };
  Schema schema = Schema::fitted;
  bool times_as_text = false;  ///< for a receiver that has no type for a time of day
  /// Where tables wait (empty: the system's folder); unset: in memory.
  std::optional<std::filesystem::path> temp_dir;
  const std::atomic<bool>* cancel = nullptr;
};

[[nodiscard]] std::unique_ptr<TableSink> arrow_sink(std::vector<TableLayout> layouts,
                                                    std::unique_ptr<ArrowReceiver> receiver, ArrowOptions options = {});

/// Fields name the columns as headings do, and may have any flat type. `name` stands for the stream in messages, where
/// rows count from 1. Memory: the batches that threads are working on.
[[nodiscard]] std::unique_ptr<TableSource> arrow_source(ArrowOwner<ArrowArrayStream> stream, std::string name,
                                                        TableLayout layout);

/// True if a field of the stream is a list of structs.
[[nodiscard]] bool has_nested_rows(ArrowArrayStream& stream);

/// For a `BuildSource` that `nests`: the stream has the rows of `layouts[table]`, and a field that is named after an
/// inner table has the rows of that, as a list of structs or as one struct.
[[nodiscard]] OpenTables nested_arrow_source(ArrowOwner<ArrowArrayStream> stream, std::string name,
                                             std::span<const TableLayout> layouts, std::size_t table);

/// Reads every flat field, as text. `wanted` must be among them.
[[nodiscard]] FoundTable find_arrow_table(ArrowOwner<ArrowArrayStream> stream, std::string name,
                                          std::span<const std::string> wanted);

}  // namespace xmlmap
