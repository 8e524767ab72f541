#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "io/tables/spool.hpp"
#include "model/layout.hpp"

namespace xmlmap::converting {

/// The rows that pass from flatten to build, packed as they are, each with its place in the input. Build can read the
/// tables by turns, and again, however the input interleaves them. Memory: a block for each table.
class PassedRows {
 public:
  /// `real_place` turns the place that flatten gave a row into the one that messages name.
  PassedRows(const std::filesystem::path& temp_dir, std::function<Place(Place)> real_place)
      : file_(temp_dir), real_place_(std::move(real_place)) {}

  /// Call it once. Neither sink nor sources may outlive this object.
  [[nodiscard]] std::unique_ptr<TableSink> sink(std::vector<TableLayout> layouts);
  /// Once the sink is done. `wanted` has the same columns, whose values are converted where their types differ.
  [[nodiscard]] std::unique_ptr<TableSource> source(std::size_t table, TableLayout wanted,
                                                    std::vector<bool> has_column) const;

 private:
  class Sink;
  class Source;

  SpillFile file_;
  std::function<Place(Place)> real_place_;
  std::vector<TableLayout> layouts_;
  std::deque<RowSpool> tables_;
};

}  // namespace xmlmap::converting
