#pragma once

#include <string>
#include <vector>

#include "mapper/run.hpp"
#include "model/mapping.hpp"
#include "studio/server/files/loaded_schema.hpp"
#include "studio/server/files/sample_head.hpp"
#include "studio/server/files/table_inputs.hpp"
#include "studio/server/json.hpp"

// A preview comes in two steps. The first reads only the start of a large input, and says that it is partial. The
// second is the run that the command makes, and only that one gives counts, notes and a verdict.

namespace xmlmap::studio {

struct PreviewOptions {
  std::uint64_t rows = 0;  ///< to show, of each table
  bool is_whole = false;   ///< the second step
  RunControl* control = nullptr;
};

/// The first rows of each table, with the bad ones and what the mapping's rules find.
[[nodiscard]] Json preview_flatten(const Mapping& mapping, const std::vector<std::string>& samples,
                                   const SampleHead& head, const PreviewOptions& options);

/// The start of the XML, with the bad rows and what the schema, which may be null, and the rules find.
[[nodiscard]] Json preview_build(const Mapping& mapping, const LoadedSchema* schema,
                                 const std::vector<TableInput>& inputs, const std::vector<TableShape>& shapes,
                                 const PreviewOptions& options);

}  // namespace xmlmap::studio
