#pragma once

#include <cstddef>
#include <optional>

#include "io/rows.hpp"
#include "io/text/file_format.hpp"
#include "io/text/reading/record_scanner.hpp"

namespace xmlmap {

/// Turns records into the rows of one batch. One thread.
class RowReader {
 public:
  RowReader(const FileFormat& format, RowBatch& batch) : format_(format), batch_(batch) {}

  /// Adds the record's row and those that repeat within it. `known` is a fault that the caller found.
  void add(const RecordType& type, const TextRecord& record, std::optional<RowFault> known = std::nullopt);
  /// Adds the flaw of a record that has no type.
  void add_unknown(const TextRecord& record);

  /// How many lines had values after their last column, which `ragged: any` passes over.
  [[nodiscard]] std::size_t long_lines() const { return long_lines_; }

 private:
  template <class Fields>
  Cell* read_row(const RecordType& type, Fields& fields);
  template <class Fields>
  void read_repeats(const RecordType& parent, Fields& fields);
  void add_delimited(const RecordType& type);
  void add_fixed(const RecordType& type);
  bool passes_over_end(const RecordType& type);
  void note_misfit(const RecordType& type, std::size_t column, Cell& cell);
  void note(RowFault fault);
  void add_flaw(std::size_t table, std::size_t row);

  const FileFormat& format_;
  RowBatch& batch_;
  std::size_t long_lines_ = 0;
  const TextRecord* record_ = nullptr;
  std::optional<RowFault> fault_;  ///< of the record under way
};

}  // namespace xmlmap
