#pragma once

#include <optional>
#include <span>
#include <string>

#include "mapper/building/job.hpp"

namespace xmlmap::building {

/// True if the output is not seen before it is published.
[[nodiscard]] bool can_be_discarded(const BuildOutput& output);

/// True if a run could start again: its inputs can be read twice, and its output is not seen before it is whole.
[[nodiscard]] bool can_start_again(const Plan& plan, std::span<const std::string> inputs, const BuildOutput& output);

/// Writes the documents as the rows are read, keeping none of them. Nothing, with nothing published, if `Merger`
/// gives up or the documents fail the job's check.
[[nodiscard]] std::optional<Summary> stream_documents(Job& job, const BuildOutput& output);

}  // namespace xmlmap::building
