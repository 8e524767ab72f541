#pragma once

#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "io/rows.hpp"
#include "model/layout.hpp"

namespace xmlmap::flattening {

/// Notices an input that starts with the same `$key` as an earlier one, as a document that was sent twice does. In
/// files, nothing would tell whose child rows are whose. Memory: one key for each input and outermost table.
class ResentInputs {
 public:
  explicit ResentInputs(std::span<const TableLayout> layouts);

  /// Batches come in order, after `tally_inputs`.
  void add(const RowBatch& batch);
  [[nodiscard]] std::vector<std::string> notes() const;

 private:
  struct Parent {
    const TableLayout* layout = nullptr;
    std::size_t table = 0;
    bool awaits_first_row = true;
    std::unordered_map<std::string, std::string> sources;  ///< by the key that each started with
    std::uint64_t repeats = 0;
    std::string first_repeat;
  };

  static void add_first_row(Parent& parent, std::span<const Cell> row, const std::string& source);

  std::vector<Parent> parents_;
};

}  // namespace xmlmap::flattening
