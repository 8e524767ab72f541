#pragma once

#include <functional>
#include <memory>
#include <string>

#include "mapper/rows/groups/accumulator.hpp"
#include "mapper/rows/groups/key_set.hpp"

namespace xmlmap {

/// The distinct values of one aggregate, each as it was first spelt. Memory: a share of `--memory`; the rest are sorted
/// on disk. Those of `string_agg` all stay, in order, since they are its result.
class DistinctValues {
 public:
  DistinctValues();
  ~DistinctValues();

  void add(const TypedAggregate& aggregate, Cell value);
  void for_each(const std::function<void(Cell)>& visit);
  void clear();

 private:
  struct Spill;

  KeySet held_;
  std::size_t memory_ = 0;
  std::unique_ptr<Spill> spill_;  ///< has none of the values in `held_`, but may have others many times
};

}  // namespace xmlmap
