#pragma once

#include <string>
#include <vector>

#include "mapper/building/job.hpp"
#include "mapper/validating/broken_rules.hpp"

namespace xmlmap::building {

/// Gathers what one pass over the output holds against each row, so that a row gets one reject for all of it. Rows are
/// given in document order, each by a trace of it and its record's path.
class BlamedRows {
 public:
  explicit BlamedRows(Job& job) : job_(job), rejections_(job.workspace) {}

  /// Only a row's first fault counts.
  void blame_for_schema(const Trace& trace, const std::string& path, BadRow fault);
  /// The row goes, but is no reject unless it is blamed too.
  void take_along(const Trace& trace, const std::string& path);
  /// A row that only breaks rules stays for the next pass if rows inside it go, since that may cure it; but not if a
  /// `$whole` takes it along anyway.
  void blame_for_rule(const Trace& trace, const std::string& path, const std::string& column,
                      const validating::Fault& fault);

  /// A document that no row wrote is listed under the first row inside it, which the caller must go on to find.
  [[nodiscard]] bool awaits_origin() const { return !open_.empty() && open_.front().trace.origin == 0; }
  /// For each trace.
  void offer_origin(Origin origin, std::string_view path);

  /// At the end: takes the rows out of the job's records. False if there are none.
  [[nodiscard]] bool reject();

 private:
  struct Row {
    Trace trace;
    std::string path;
    bool breaks_schema = false;
    bool has_blamed_rows = false;  ///< inside it
    BadRow reject;
    validating::BrokenRules rules;
  };

  Row& row_at(const Trace& trace, const std::string& path);
  void close_last();

  Job& job_;
  RecordStore rejections_;
  std::vector<Row> open_;  ///< each before those inside it
  std::string last_closed_;
};

}  // namespace xmlmap::building
