#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mapper/rows/lookup_index.hpp"
#include "mapper/run.hpp"
#include "model/expression/program.hpp"
#include "model/mapping.hpp"

namespace xmlmap {

/// Makes the bytes by which one side of a join is matched with the other. Threads share it.
class KeyMaker {
 public:
  /// Each reader gives its column the type that both sides are compared in.
  explicit KeyMaker(std::vector<ValueReader> readers = {}, bool nulls_match = false)
      : readers_(std::move(readers)), nulls_match_(nulls_match) {}

  /// Null if it can match nothing; if a cell does not fit, `misfit` is its column. It lies in `cells` or `arena`.
  [[nodiscard]] Cell make(std::span<const Cell> cells, Arena& arena, std::optional<std::size_t>& misfit) const {
    return cells.size() == 1 && !nulls_match_ && readers_[0].type().is_verbatim() ? cells[0]
                                                                                  : encode(cells, arena, misfit);
  }
  [[nodiscard]] const ValueReader& reader(std::size_t column) const { return readers_[column]; }

 private:
  [[nodiscard]] Cell encode(std::span<const Cell> cells, Arena& arena, std::optional<std::size_t>& misfit) const;

  std::vector<ValueReader> readers_;
  bool nulls_match_;
};

/// The part of a lookup that one join uses.
struct LoadedLookup {
  std::string source;
  LookupIndex index;
  KeyMaker our_keys;
  std::vector<Spelling> spellings;  ///< of the columns that expressions use
};

[[nodiscard]] LoadedLookup load_lookup(const Mapping& mapping, const Join& join, const Program::Join& use,
                                       const RunOptions& options);

/// Throws if the lookup's file cannot be read or lacks a column, without reading its rows. A database is not asked.
void check_lookup(const Mapping& mapping, const Join& join, const Program::Join& use);

}  // namespace xmlmap
