#pragma once

#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// Merges the job's rows into the document at `output`, or makes it. The document is read twice: once to find where
/// the rows go, and once to copy it with the edits.
[[nodiscard]] Summary append(Job& job, const BuildOutput& output);

}  // namespace xmlmap::building
