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

/// The columns of the tables ROOT, GROUP and LOOP.
inline const std::string tree_columns = "PATH|COLUMN|ATTRIBUTE|ORDER";

/// A node of a mapper's tree, a flat column of one of its tables, and the column `doc` with that root.
[[nodiscard]] std::string node(const std::string& name, Pairs settings = {}, const std::string& inside = "");
[[nodiscard]] std::string column(const std::string& name, const std::string& expression = "");
[[nodiscard]] std::string document(const std::string& root);
/// A tFileInputXML that gives a whole file as the column `doc`.
[[nodiscard]] std::string document_input(const std::string& name, const std::string& file, Pairs options = {});
/// A tXMLMap on in.xml, whose root d has the attribute `at` and the loops a and b, with the ids A and B.
[[nodiscard]] std::string mapper(const std::string& tables, const Pairs& reader_options = {});
/// A list of input loops, with the id "of LOOPS".
[[nodiscard]] std::string follows(const std::string& loops);

/// A folder with a job in it. The job has the context variable `folder`.
struct JobFolder : Scratch {
  Outcome import(const std::string& parts) const;
  /// Imports the job and runs it; fails the test if either fails.
  Outcome import_and_run(const std::string& parts, const std::string& arguments = "") const;
  /// A file's XML with no declarations and no indentation.
  [[nodiscard]] std::string compact(const std::string& name) const;
  /// The names of the mappings that the import wrote, with a space after each.
  [[nodiscard]] std::string mappings() const;
};

}  // namespace xmlmap::test::talend
