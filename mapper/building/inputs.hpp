#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "mapper/building/plan/plan.hpp"

namespace xmlmap::building {

/// An open source, and the tables in its batches.
struct Input {
  Medium medium = Medium::files;
  std::vector<TableShape> shapes;
  std::unique_ptr<TableSource> source;
  std::string location;  ///< this and `file` as in `OpenTables`
  std::optional<FileStatus> file;
  std::vector<std::size_t> places;  ///< of its tables among those that `TableLayout::parent` indexes
  bool copies_cells = false;        ///< the source is the caller's, and may know nothing of padding

  /// The source's second step, after which all cells are padded.
  void decode(RowBatch& batch) const;

  /// Gives a new batch the tables that the source fills.
  void prepare(RowBatch& batch) const {
    while (batch.tables.size() < shapes.size())
      batch.tables.push_back({.width = shapes[batch.tables.size()].fields.size()});
  }
};

/// The tables that `--table` picks, or all.
[[nodiscard]] std::vector<TableId> picked_tables(const Plan& plan);

/// The names of the picked tables that none of `inputs` has.
[[nodiscard]] std::vector<std::string> tables_without_input(const Plan& plan, std::span<const Input> inputs);

/// Opens the inputs, those of outer tables first. Throws a usage error if a table that is needed has none.
[[nodiscard]] std::vector<Input> open_inputs(const Plan& plan, std::span<const std::string> locations);
[[nodiscard]] std::vector<Input> open_inputs(const Plan& plan, const BuildSource& source);

}  // namespace xmlmap::building
