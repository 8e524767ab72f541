#pragma once

#include <string>
#include <vector>

#include "mapper/building/link/doubtful_groups.hpp"
#include "mapper/building/rejected/rejected_rows.hpp"
#include "mapper/building/store/record_store.hpp"
#include "mapper/run/rejects.hpp"

namespace xmlmap::building {

/// Numbers the lines of all inputs through, so that a record can say where it came from in one number.
class Origins {
 public:
  /// The origin of line 0 of the next input.
  [[nodiscard]] Origin next_base() const { return end_; }
  /// Notes that the input whose lines count from `base` has this name, and reaches `last` at least.
  void extend(Origin base, const std::string& name, Origin last, const TableSource& source);
  [[nodiscard]] Place place_of(Origin origin) const;

 private:
  struct Entry {
    Origin base = 0;
    std::string name;
    const TableSource* source = nullptr;  ///< set if its lines only count its rows; then it must outlive this
  };
  std::vector<Entry> inputs_;
  Origin end_ = 1;
};

/// Writes all of a bad row but its place.
void append_bad_row(ByteBuffer& out, const BadRow& row);
[[nodiscard]] BadRow read_bad_row(const char* bytes);

/// Gathers the bad rows of a run. They are found in several passes, and are passed on in the order of the input.
class BadRows {
 public:
  /// The last two may be null.
  BadRows(const RunOptions& options, Workspace& workspace, const Origins& origins, InputRows* input_rows,
          RejectedRows* rejected_rows);

  /// Throws if the run may not go on.
  void add(Origin origin, const BadRow& row);
  [[nodiscard]] Place place_of(Origin origin) const { return origins_.place_of(origin); }
  /// Once all are found: the rejects, with every row passed on.
  [[nodiscard]] Rejects& complete();

  /// Null unless the bad rows, and those that go with them, are to be written.
  [[nodiscard]] RejectedRows* rejected_rows() const { return rejected_rows_; }

  /// Rows that are not bad themselves, but are left out.
  std::uint64_t taken_along = 0;
  std::uint64_t filtered = 0;
  DoubtfulGroups doubtful_groups;

 private:
  void pass_on();

  const Origins& origins_;
  InputRows* input_rows_;
  RejectedRows* rejected_rows_;
  Rejects rejects_;
  std::uint64_t most_;
  RecordStore store_;
  std::uint64_t count_ = 0;
};

}  // namespace xmlmap::building
