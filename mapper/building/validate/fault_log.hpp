#pragma once

#include <optional>
#include <vector>

#include "mapper/building/job.hpp"
#include "mapper/validating/check.hpp"
#include "mapper/validating/warning_log.hpp"

namespace xmlmap::building {

/// Keeps the faults of one pass over the output, within the job's memory, and gives them back in document order.
class FaultLog {
 public:
  explicit FaultLog(Job& job) : job_(job), of_content_(job.workspace), of_keys_(job.workspace) { job.warnings.clear(); }

  /// Empties `faults`. A child that a later append will bring is no fault, but a note in the job's summary.
  void take(std::vector<validating::Fault>& faults);
  /// Warnings do not count.
  [[nodiscard]] bool empty() const { return of_content_.empty() && of_keys_.empty(); }
  [[nodiscard]] bool has_only_warnings() const { return empty() && !warnings_.empty(); }
  [[nodiscard]] validating::WarningLog& warnings() { return warnings_; }
  /// True if more faults would change nothing, since the run has nowhere to reject the first to.
  [[nodiscard]] bool ends_run() const { return !empty() && !job_.plan.options.rejects; }

  /// Nothing at the end. Keys are judged only if all else is right: a row that is rejected for another reason must
  /// not count as the first with its key.
  [[nodiscard]] std::optional<validating::Fault> next();

 private:
  [[nodiscard]] bool awaits_other_table(const validating::Fault& fault);

  Job& job_;
  RecordStore of_content_;
  RecordStore of_keys_;
  validating::WarningLog warnings_;
  std::uint64_t count_ = 0;
  std::optional<RecordCursor> cursor_;
};

/// The first child element or attribute ("@name") of `parent` with one of these local names, also inside a `$sequence`
/// or `$choice`, which then goes into `unnamed_loop`. Null if the tree has none.
[[nodiscard]] const Item* child_named(const Item& parent, std::span<const std::string> names,
                                      const Item** unnamed_loop = nullptr);

}  // namespace xmlmap::building
