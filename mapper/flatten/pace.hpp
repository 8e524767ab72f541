#pragma once

#include <cstddef>

#include "mapper/flatten/parcel.hpp"

namespace xmlmap::flattening {

/// Keeps loads small where a few bytes of input make a row of many cells, as in a wide table that is mostly null.
class Pace {
 public:
  /// Starts with a size that is safe for the shortest rows that a document can have.
  Pace(const Plan& plan, std::size_t piece_bytes);

  /// Learns from a parcel that is through.
  void note(const Parcel& parcel);
  [[nodiscard]] std::size_t load_bytes() const { return load_bytes_; }

 private:
  std::size_t piece_bytes_;
  std::size_t load_bytes_;
};

}  // namespace xmlmap::flattening
