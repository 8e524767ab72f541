#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/inference/wide/field_survey.hpp"
#include "mapper/inference/wide/row_path.hpp"

namespace xmlmap::inference {

struct WideTable {
  Branch top;
  std::vector<std::string> notes;  ///< on what it leaves out
};

/// Puts into `survey` what must be learnt before the table can be outlined, and gives the tree to learn it with.
[[nodiscard]] Branch outline_questions(const Survey& samples, const RowPath& rows, Prefixes& prefixes,
                                       FieldSurvey& survey);
/// One table, not yet named, with a row for each element at the end of `rows`, and the values in and around it.
[[nodiscard]] WideTable outline_wide_table(const Survey& samples, const RowPath& rows, Prefixes& prefixes,
                                           const FieldSurvey& survey);

/// The first thing that the wide table of `wanted` has, and `stored` would lose or change.
[[nodiscard]] std::optional<std::string> first_difference(const Mapping& wanted, const Mapping& stored);

}  // namespace xmlmap::inference
