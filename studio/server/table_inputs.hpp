#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/mapping.hpp"
#include "studio/server/json.hpp"

namespace xmlmap::studio {

/// A table that an open file holds, as its first lines show it.
struct TableInput {
  std::string file;
  std::optional<std::string> code;  ///< of a record type
  std::string delimiter;
  std::vector<std::string> headings;  ///< empty if only the mapping can tell
  std::vector<std::string> examples;
  std::optional<Error> problem;

  std::optional<std::size_t> shape;                 ///< the table that reads it
  std::vector<std::optional<std::size_t>> columns;  ///< that table's column for each heading
  /// The file is a workbook, a database or a multi-record file, so it is not named as TABLE=FILE.
  bool holds_several = false;
};

/// `as_records` says whether lines start with a code, where the mapping does not; unset, their look decides.
[[nodiscard]] std::vector<TableInput> find_table_inputs(const std::vector<std::string>& files, const Mapping& mapping,
                                                        const std::vector<TableShape>& shapes,
                                                        std::optional<bool> as_records);

[[nodiscard]] Json input_view(const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes);

}  // namespace xmlmap::studio
