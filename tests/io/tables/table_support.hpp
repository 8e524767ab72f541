#pragma once

#include <string>
#include <vector>

#include "io/tables.hpp"
#include "tests/support/scratch.hpp"

namespace xmlmap::test {

struct TableRead {
  /// A line for each row that fits: cells between `|`, and null as `~`.
  std::string shown;
  /// A line for each that does not: "3: column: reason".
  std::string flaws;
  std::string notes;
};
[[nodiscard]] TableRead read_all(TableSource& source);
/// Reads the one table `r`, with columns such as "a, b integer". `more` is the rest of the mapping.
[[nodiscard]] TableRead read_table(const std::string& location, std::string_view columns, const std::string& more = {});

/// The standard output of a command that must succeed.
std::string output_of(const Scratch& scratch, const std::string& command);
/// The standard error of a command that must end with `status`.
std::string failure_of(const Scratch& scratch, const std::string& command, int status = 1);

/// A mapping with a column of each type, and a compact document with the values that are hardest to keep.
extern const char* const every_type_mapping;
extern const char* const awkward_document;

}  // namespace xmlmap::test
