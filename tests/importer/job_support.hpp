#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/support/scratch.hpp"

/// Writes small Talend jobs.
namespace xmlmap::test::talend {

using Pairs = std::vector<std::pair<std::string, std::string>>;

[[nodiscard]] std::string tag(const std::string& name, const Pairs& attributes, const std::string& inside = "");
/// Each column is NAME, NAME:TYPE or NAME:Date:PATTERN.
[[nodiscard]] std::string schema(const std::vector<std::string>& columns, const std::string& name = "",
                                 const std::string& connector = "FLOW");
/// `columns` and each row have commas or bars between their cells.
[[nodiscard]] std::string table(const std::string& name, const std::string& columns,
                                const std::vector<std::string>& rows);
/// The type is the name up to its last underscore.
[[nodiscard]] std::string component(const std::string& name, const Pairs& options, const std::string& inside = "");
[[nodiscard]] std::string flow(const std::string& label, const std::string& source, const std::string& target,
                               const std::string& connector = "FLOW");
[[nodiscard]] std::string then(const std::string& source, const std::string& target);

[[nodiscard]] std::string csv_input(const std::string& name, const std::string& file,
                                    const std::vector<std::string>& columns);
/// A tFileOutputDelimited that writes the flow `label` to LABEL.csv.
[[nodiscard]] std::string csv_output(const std::string& label, const std::string& source,
                                     const std::string& connector = "FLOW");

/// A folder with a job in it. The job has the context variable `folder`.
struct JobFolder : Scratch {
  Outcome import(const std::string& parts) const;
  /// Imports the job and runs it; fails the test if either fails.
  Outcome import_and_run(const std::string& parts, const std::string& arguments = "") const;
  /// A file's XML with no declarations and no indentation.
  [[nodiscard]] std::string compact(const std::string& name) const;
};

}  // namespace xmlmap::test::talend
