#pragma once

#include <span>
#include <string>

#include "io/database/planning/target.hpp"
#include "io/tables/cell_reader.hpp"

namespace xmlmap {

/// Compares the values of a load with what a table holds, by reading that as build would. Both become keys that are
/// equal exactly for equal values. Text that goes into a typed column counts as a value of that type, so "1.5" equals
/// 1.50, but "007" does not equal 7. One thread.
class ValueComparer {
 public:
  /// The target has been described.
  explicit ValueComparer(const LoadTarget& target);

  void append_incoming(std::string& key, std::size_t column, Cell cell);
  void append_stored(std::string& key, std::size_t column, Cell value, Cell written);
  [[nodiscard]] bool is_same(std::size_t column, Cell incoming, Cell value, Cell written);

 private:
  void append_read(std::string& key, std::size_t column, Cell cell);

  const LoadTarget& target_;
  CellReader reader_;
  RowBatch batch_;  ///< has one row
  std::string incoming_key_;
  std::string stored_key_;
};

}  // namespace xmlmap
