#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "importer/script/rows.hpp"

namespace xmlmap::importing {

/// A mapping that writes XML, and where its rows come from.
struct Build {
  MappingDraft mapping;
  std::shared_ptr<Source> source;
  /// True if the mapping reads the source's text file itself. Else it takes the tables of the source's mapping.
  bool is_direct = false;
  std::vector<NamedValue> kept;  ///< columns to stand beside each document in a table of documents

  /// A build or a convert with no output. Adds the commands that must come before it.
  [[nodiscard]] Run start_run(Script& script) const;
};

/// The rows of a table with each document of `build` in `column`, and then the values that it keeps.
[[nodiscard]] Rows rows_of_documents(Script& script, const std::string& label, const Build& build,
                                     const FlowColumn& column);

/// The build that writes the documents in a column.
[[nodiscard]] Build documents_in(Script& script, const Rows& rows, const FlowColumn& column);

}  // namespace xmlmap::importing
