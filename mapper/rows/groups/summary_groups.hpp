#pragma once

#include <span>
#include <vector>

#include "mapper/rows/groups/accumulator.hpp"
#include "mapper/rows/groups/key_set.hpp"

namespace xmlmap {

/// The rows that one summary has so far in one parent, in order of first appearance. Memory: all of them.
class SummaryGroups {
 public:
  /// The accumulators of the row with this key, one for each of `width` aggregates. They last until the next call.
  /// `cells` are the values of the key, and `line` is where they were found.
  std::span<Accumulator> find_or_add(std::string_view key, std::span<const Cell> cells, std::uint64_t line,
                                     std::size_t width) {
    const auto [index, is_new] = keys_.add(key, cells);
    if (accumulators_.size() < keys_.size() * width) accumulators_.resize(keys_.size() * width);
    const std::span<Accumulator> found = std::span(accumulators_).subspan(index * width, width);
    if (!is_new) return found;
    lines_.push_back(line);
    for (Accumulator& accumulator : found) accumulator.clear();
    return found;
  }

  void merge(std::span<const TypedAggregate* const> aggregates, const SummaryGroups& later) {
    has_new_rows |= later.has_new_rows;
    const std::size_t width = aggregates.size();
    for (std::size_t row = 0; row < later.size(); ++row) {
      const std::span<Accumulator> own = find_or_add(later.keys_.key(row), later.key(row), later.line(row), width);
      for (std::size_t i = 0; i < width; ++i) own[i].merge(*aggregates[i], later.accumulators(row, width)[i]);
    }
  }

  void clear() {
    has_new_rows = false;
    keys_.clear();
    lines_.clear();
  }

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::span<const Cell> key(std::size_t row) const { return keys_.cells(row); }
  [[nodiscard]] std::uint64_t line(std::size_t row) const { return lines_[row]; }
  [[nodiscard]] std::span<const Accumulator> accumulators(std::size_t row, std::size_t width) const {
    return std::span(accumulators_).subspan(row * width, width);
  }

  bool has_new_rows = false;  ///< as in `Accumulator`

 private:
  KeySet keys_;
  std::vector<std::uint64_t> lines_;
  std::vector<Accumulator> accumulators_;  ///< those past the last row wait to be used again
};

}  // namespace xmlmap
