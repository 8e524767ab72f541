#pragma once

#include <functional>

#include "mapper/run.hpp"
#include "mapper/run/rejects.hpp"

namespace xmlmap {

/// The last step of a run whose outputs are complete: they all appear, or none does. The rejects go first, so that not
/// even a killed run leaves a row out unrecorded. `publish_data` does the tables or documents.
void publish_run(const RunOptions& options, const Summary& summary, Rejects& rejects,
                 const std::function<void()>& publish_data);

}  // namespace xmlmap
