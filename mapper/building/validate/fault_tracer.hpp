#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "mapper/building/validate/blamed_rows.hpp"
#include "mapper/building/validate/fault_log.hpp"

namespace xmlmap::building {

/// Finds the row behind each fault, in the traces of the same output written again, and rejects it. Throws for a fault
/// that is no row's. If there are only warnings, it finds their rows and gives the job its notes on them.
class FaultTracer {
 public:
  struct Output {
    std::string name;                   ///< for a fault that no row caused
    bool has_lines = false;             ///< the faults' lines are those of that file
    bool may_reject_documents = false;  ///< else a fault in the root's own content ends the run
  };

  /// `faults` has a fault or a warning.
  FaultTracer(Job& job, FaultLog& faults, Output output);

  /// For each chunk in order, with the offset that the faults give its start.
  void follow(const XmlChunk& written, std::uint64_t offset);
  /// Never with only warnings: that pass is the last, and counts the rows that are published.
  [[nodiscard]] bool is_done() const { return !fault_ && !faults_.empty() && !rows_.awaits_origin(); }
  /// At the end: takes the rejected rows out of the job's records.
  void finish();

 private:
  /// An element or an unnamed row, and the record that it was written for.
  struct Source {
    Trace trace;
    std::string path;
  };
  /// The row that is at fault, and the item whose value is.
  struct Culprit {
    const Source* source = nullptr;
    const Item* item = nullptr;
  };

  void add(const Trace& trace, std::string_view path);
  void blame_before(std::uint64_t offset);
  [[nodiscard]] const Source* source_at(std::uint64_t offset) const;
  [[nodiscard]] const Item& item_of(const Source& source) const { return job_.plan.items[source.trace.item]; }
  [[nodiscard]] Culprit culprit_of(const validating::Fault& fault) const;
  [[nodiscard]] Culprit lacking_row(const validating::Fault& fault, const Source& parent) const;
  [[nodiscard]] std::optional<FieldId> column_of(const Item* item) const;
  [[nodiscard]] const Source* owner_of(FieldId column, const Source* source) const;
  [[nodiscard]] Place place_in_output(const validating::Fault& fault) const;
  void blame(const validating::Fault& fault);
  [[nodiscard]] std::pair<const Source*, std::optional<FieldId>> row_of_rule(const validating::Fault& fault) const;
  [[nodiscard]] Trace row_trace_of(const Source& source) const;
  void blame_for_rule(const validating::Fault& fault);
  void refuse_constant(const validating::Fault& fault, const Item& item) const;

  Job& job_;
  FaultLog& faults_;
  Output output_;
  std::optional<validating::Fault> fault_;                  ///< the next one
  std::vector<validating::WarningLog::Example*> warnings_;  ///< those that have no place yet, the next one last
  BlamedRows rows_;
  std::vector<validating::Fault> of_no_row_;  ///< the first of the broken rules that no row can answer for
  Place first_of_no_row_;

  std::vector<Source> open_;  ///< the traces of the latest record and of those around it
  /// By level: the last two rows of each `$sequence` or `$choice`, the latest first.
  std::vector<std::array<std::optional<Source>, 2>> unnamed_rows_;
};

}  // namespace xmlmap::building
