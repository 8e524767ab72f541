#pragma once

#include <cstddef>

#include "mapper/flattening/read/work_item.hpp"

namespace xmlmap::flattening {

/// Keeps loads small where a few bytes of input make a row of many cells, as in a wide table that is mostly null,
/// or many rows, as in a join.
class LoadSizer {
 public:
  /// Starts with a size that is safe for the shortest rows that a document can have.
  /// `fan_out` is the most rows that joins make of one.
  LoadSizer(const Plan& plan, std::size_t piece_bytes, std::size_t fan_out, std::size_t memory);

  /// Learns from a work item that is through.
  void note(const WorkItem& item);
  [[nodiscard]] std::size_t load_bytes() const { return load_bytes_; }

 private:
  std::size_t piece_bytes_;
  std::size_t fan_out_;
  std::size_t cells_in_a_load_;
  std::size_t load_bytes_;
};

}  // namespace xmlmap::flattening
