#pragma once

#include <bitset>
#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/database/load_rules.hpp"
#include "io/database/waiting/waiting_rows.hpp"
#include "io/tables.hpp"

namespace xmlmap {

/// All rows of a load, and which of them are left out after they were read. Inputs count from 0, as the batches have
/// them. A row is left out in two steps: its element is marked, and `spread` finds all rows in and inside it.
class Incoming {
 public:
  /// Why a row's key keeps it out.
  struct Conflict {
    std::size_t table = 0;
    std::uint64_t row = 0;
    std::span<const std::size_t> key;  ///< the columns to show
    std::string cause;                 ///< goes on from "the key id = 1"
    std::string hint;
    std::optional<std::size_t> parent;  ///< set if the row's parent in that table is what is rejected
  };

  /// The arguments must outlive it.
  Incoming(std::span<const TableLayout> layouts, const LoadRules& rules, SpillFile& file);

  void add(const RowBatch& batch);
  /// Once all are added. Without it, the first bad row ends the load.
  void reject_with(std::function<void(const BadRow&)> reject) { reject_ = std::move(reject); }

  [[nodiscard]] std::span<const TableLayout> layouts() const { return layouts_; }
  [[nodiscard]] const TableRules& rules(std::size_t table) const { return rules_.tables[table]; }
  [[nodiscard]] const std::deque<WaitingRows>& tables() const { return tables_; }
  [[nodiscard]] Stretch all_inputs() const { return {0, std::max<std::uint64_t>(inputs_, 1)}; }
  /// How many bad rows `reject` was given of an input.
  [[nodiscard]] std::uint64_t rejects_in(std::uint64_t input) const;

  void reject(const Conflict& conflict);
  void leave_out(std::size_t table, std::uint64_t row, RowFate fate);
  /// Leaves out the rows of these inputs that were marked since the last call. False if none were.
  bool spread(Stretch inputs);

 private:
  class NumberSet {
   public:
    void insert(std::uint64_t number) { pages_[number / page_size].set(number % page_size); }
    [[nodiscard]] bool contains(std::uint64_t number) const;

   private:
    static constexpr std::size_t page_size = 1'024;
    std::map<std::uint64_t, std::bitset<page_size>> pages_;
  };
  using Marks = std::map<std::size_t, NumberSet>;  ///< by loop

  void mark(std::size_t table, std::span<const Cell> row, std::size_t loop, RowFate fate);
  void spread_in(std::size_t table, Stretch inputs, Marks& marks, RowFate fate);

  std::span<const TableLayout> layouts_;
  const LoadRules& rules_;
  std::deque<WaitingRows> tables_;
  std::deque<WaitingRows::Finder> finders_;
  std::uint64_t inputs_ = 0;
  Arena scratch_;
  std::function<void(const BadRow&)> reject_;
  std::map<RowFate, Marks> marks_;
  std::map<std::uint64_t, std::uint64_t> rejects_;  ///< by input
};

}  // namespace xmlmap
